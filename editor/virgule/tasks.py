"""Work on another thread, with progress, cancelling, partial results and completion."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar, cast

from virgule.errors import VirguleError

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1. It cancels the work by raising."""

_Result = TypeVar("_Result")


class Turn:
    """The time in which the window's thread answers an event, and the others give way to it.

    Threads share the interpreter equally, so three busy ones would make it four times as slow.
    """

    _LONGEST_S = 0.15
    """The window's thread may be waiting for one of the others."""

    def __init__(self) -> None:
        self._ended, self._deadline = threading.Event(), 0.0

    def begin(self) -> None:
        if not self._deadline:
            self._ended.clear()
            self._deadline = time.monotonic() + self._LONGEST_S

    def end(self) -> None:
        self._deadline = 0.0
        self._ended.set()

    def give_way(self) -> None:
        left = self._deadline - time.monotonic()
        if left > 0 and threading.current_thread() is not threading.main_thread():
            self._ended.wait(left)


WINDOW_TURN = Turn()
give_way = WINDOW_TURN.give_way
"""Long work in Python calls this every few milliseconds. A task's `Progress` does so too."""


def unwatched(_share: float) -> None:
    """The `Progress` of work that nobody watches."""


def part(progress: Progress, first: float, last: float) -> Progress:
    """Make one stage of the work fill only its part of the bar."""
    return lambda share: progress(first + share * (last - first))


class Cancelled(BaseException):
    """Stops cancelled work. It is no Exception, so that libraries let it through."""


class Task(Generic[_Result]):
    """One piece of work that runs on another thread, and whose results are collected on this one.

    `work` is given a `Progress`. `then` gets its result, and `failed` any `VirguleError` that it
    raises. With `each`, the work returns an iterable, whose items are handed over as they come.
    The three are only ever called by `deliver`, and never after `cancel`.
    """

    def __init__(
        self,
        work: Callable[[Progress], _Result],
        then: Callable[[_Result], object] | None = None,
        *,
        each: Callable[[Any], object] | None = None,
        failed: Callable[[VirguleError], object] | None = None,
    ) -> None:
        self.share = 0.0
        self.cancelled = self._delivered = False
        self._then, self._each, self._failed = then, each, failed
        self._items: deque[object] = deque()
        thread = ThreadPoolExecutor(1, "task")
        self._future = thread.submit(self._run, work)
        thread.shutdown(wait=False)

    @property
    def active(self) -> bool:
        """Whether anything is still to be delivered."""
        return not (self.cancelled or self._delivered)

    def cancel(self) -> None:
        """Stop the work at its next report or item, and drop its results."""
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        """Return whether the work has ended."""
        if seconds != 0:
            WINDOW_TURN.end()
        return not wait([self._future], seconds).not_done

    def result(self) -> _Result:
        """Wait for the result, or raise what the work raised."""
        return self._future.result()

    def deliver(self) -> None:
        """Call the callbacks that are due."""
        ended = self._future.done()
        while self._each and self._items and self.active:
            self._each(self._items.popleft())
        if not (ended and self.active):
            return
        self._delivered = True
        error = self._future.exception()
        if self._failed and isinstance(error, VirguleError):
            self._failed(error)
        elif error:
            raise error
        elif self._then:
            self._then(self.result())

    def _run(self, work: Callable[[Progress], _Result]) -> _Result:
        result = work(self._report)
        for item in cast(Iterable[object], result) if self._each else ():
            self._items.append(item)
            self._report(self.share)
        return result

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
        give_way()


class Tasks:
    """The active tasks of one owner, which are delivered and cancelled together."""

    def __init__(self, started: Callable[[], object] = int) -> None:
        self._tasks: list[Task[Any]] = []
        self._started = started

    def __len__(self) -> int:
        return sum(task.active for task in self._tasks)

    @property
    def busy(self) -> bool:
        return len(self) > 0

    def start(
        self,
        work: Callable[[Progress], _Result],
        then: Callable[[_Result], object] | None = None,
        *,
        each: Callable[[Any], object] | None = None,
        failed: Callable[[VirguleError], object] | None = None,
    ) -> Task[_Result]:
        self._tasks.append(task := Task(work, then, each=each, failed=failed))
        self._started()
        return task

    def deliver(self) -> bool:
        """Return whether any task has ended."""
        before = self._tasks = [task for task in self._tasks if task.active]
        for task in list(before):
            task.deliver()
        return not all(task.active for task in before)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
