"""Lets the window, or a script, follow what a session does."""

from collections.abc import Callable
from typing import Generic, ParamSpec

_Arguments = ParamSpec("_Arguments")


class Event(Generic[_Arguments]):
    """Calls its listeners in turn, on the thread that emits it."""

    def __init__(self) -> None:
        self._listeners: list[Callable[_Arguments, object]] = []

    def connect(self, listener: Callable[_Arguments, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[_Arguments, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> None:
        for listener in list(self._listeners):
            listener(*arguments, **named)
