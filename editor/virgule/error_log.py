"""Describes an unexpected error by its kinds and places alone.

Its message, its variables and the folders of its files could all hold someone's words or name.
"""

import platform
import traceback
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import virgule
from virgule.errors import VirguleError
from virgule.storage import user_folder, write_atomically

_MOST_BYTES = 200_000
_MOST_PLACES = 60


def describe(error: BaseException) -> str:
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    return "\n".join([f"Virgule {virgule.__version__}, {system}", *_lines(error, set())])


def _lines(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    yield f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_MOST_PLACES:]:
        yield f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_name}"
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for cause in (error.__cause__ or error.__context__, *members):
        if cause is not None and id(cause) not in seen:
            yield "Caused by"
            yield from _lines(cause, seen)


def record(description: str) -> Path | None:
    """Add to the log, which keeps its newest entries. Return its place, if it can be written."""
    with suppress(OSError, VirguleError):
        path = user_folder() / "errors.log"
        earlier = path.read_bytes() if path.exists() else b""
        entry = f"{datetime.now():%Y-%m-%d %H:%M:%S} {description}\n\n"
        write_atomically(path, (earlier + entry.encode())[-_MOST_BYTES:])
        return path
    return None
