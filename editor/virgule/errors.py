"""The root of every error that is the user's to read."""

import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack


class VirguleError(Exception):
    """A problem with the input or the machine. The message is one line that names the cause."""


def call_each(functions: Iterable[Callable[..., object]], *arguments: object) -> None:
    """Call all of them in order. One that fails does not stop the rest, and raises at the end."""
    with ExitStack() as stack:
        for function in reversed(list(functions)):
            stack.callback(function, *arguments)


def excerpt(text: str, most: int = 40) -> str:
    """Quote a file's content in a message, in the one way that `without_excerpts` finds."""
    return "“" + re.sub("[“”]", '"', text[:most]) + "”"


def without_excerpts(message: str) -> str:
    return re.sub("“[^”]*”", "“…”", message)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
