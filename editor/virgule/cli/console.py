"""Results go to standard output; messages and progress to standard error."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from virgule.errors import VirguleError, without_excerpts
from virgule.tasks import Progress, unwatched

# Not `str.isprintable`, which refuses the joiners and spaces that words are spelled with.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def use_utf_8_for_pipes() -> None:
    """Windows would use its old code page, which lacks most letters and which no reader expects."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def terminal_line(text: str) -> str:
    """Make one line of it. Control characters from a file must not reach the terminal."""
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    if not sys.stderr.isatty():  # It may be going to a log.
        message = without_excerpts(message)
    print(f"virgule: {terminal_line(message)}", file=sys.stderr)


def about(name: str) -> Callable[[str], None]:
    """Return a `say` for messages about one file."""
    return lambda message: say(f"{name}: {message}")


def emit(content: str | bytes) -> None:
    """Write text as UTF-8 whatever the locale."""
    if isinstance(content, bytes) and sys.stdout.isatty():
        raise VirguleError("this format is not text; name a file with -o")
    try:
        rest = memoryview(content if isinstance(content, bytes) else content.encode())
        while rest:  # An unbuffered stream may take only a part, and fail at the next.
            rest = rest[sys.stdout.buffer.write(rest) or 0 :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise VirguleError(f"standard output: {error.strerror}") from error


@contextmanager
def progress_bar(name: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(name), total=None)
        shown = bar.tasks[0]  # Work that only waits reports 0, which must not move the bar back.
        yield lambda share: bar.update(task, completed=max(share, shown.completed), total=1)
