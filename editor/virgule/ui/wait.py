"""Keeps the window painting and the playhead moving through work that the user must wait for.

Keys and clicks are held until the work is done, so nothing can change under it. A timer that
would change the transcript must ask `is_waiting` first, and an event that Qt does not hold, such
as a drop, goes through `when_free`.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import ParamSpec, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from virgule.errors import VirguleError, call_each
from virgule.tasks import WINDOW_TURN, Cancelled, Progress, Task, Tasks
from virgule.ui.widgets import tell

_UNNOTICED_S, _BEFORE_A_DIALOG_S, _POLL_S = 0.015, 0.4, 0.005
_DELIVERY_MS = 20
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")

_depth = 0


def is_waiting() -> bool:
    return _depth > 0


def when_free(owner: QObject, work: Callable[[], object]) -> None:
    """Do the work at once, or if the user is waiting, afterwards."""
    if is_waiting():
        QTimer.singleShot(_DELIVERY_MS, owner, lambda: when_free(owner, work))
    else:
        work()


@contextmanager
def _held() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


@contextmanager
def _busy_pointer() -> Iterator[None]:
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()


def paint() -> None:
    WINDOW_TURN.end()
    WINDOW_TURN.begin()
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def paint_until(done: Callable[[], bool], seconds: float = float("inf")) -> bool:
    """Return False if the time runs out first."""
    deadline = time.monotonic() + seconds
    with _held(), _busy_pointer():
        while not (finished := done()) and time.monotonic() < deadline:
            paint()
            WINDOW_TURN.end()
            time.sleep(_POLL_S)
            WINDOW_TURN.begin()
    return finished


def _outcome(task: Task[_Result]) -> _Result:
    if not task.wait(_UNNOTICED_S):
        paint_until(lambda: task.wait(0))
    return task.result()


def off_thread(
    work: Callable[_Arguments, _Result], /, *arguments: _Arguments.args, **named: _Arguments.kwargs
) -> _Result:
    """Do work that touches no widget, and return its result or raise its error."""
    return _outcome(Task(lambda _: work(*arguments, **named)))


def in_turns(steps: Iterable[Callable[[], object]]) -> None:
    """Do short steps that must run on the window's thread, and paint between them."""
    with _held(), _busy_pointer():
        paint()
        call_each(call for step in steps for call in (step, paint))


def paced(items: Iterable[_Result]) -> Iterator[_Result]:
    """Paint now and then in a loop that must run on the window's thread, if it takes long."""
    due = time.monotonic() + _UNNOTICED_S
    for item in items:
        if time.monotonic() > due:
            with _held():
                paint()
            due = time.monotonic() + _UNNOTICED_S
        yield item


class WindowTasks(Tasks):
    """Tasks that belong to no document, and which a timer delivers."""

    def __init__(self, owner: QObject) -> None:
        self._timer = QTimer(owner, interval=_DELIVERY_MS)
        self._timer.timeout.connect(self._advance)
        super().__init__(self._timer.start)

    def _advance(self) -> None:
        if not is_waiting():
            self.deliver()
        if not self.busy:
            self._timer.stop()

    def stop(self) -> None:
        """Cancel them, and wait until their threads have let go of what they work on."""
        self.cancel()
        paint_until(lambda: all(task.wait(0) for task in self._tasks))


def wait_for(parent: QWidget, doing: str, work: Callable[[Progress], _Result]) -> _Result | None:
    """Do work behind a dialog. Return None if the user cancelled it, or was told why it failed."""
    task = Task(work)
    if not (
        task.wait(_UNNOTICED_S)
        or wait_until(parent, doing, lambda: task.wait(0), lambda: task.share)
    ):
        task.cancel()
    try:
        with suppress(Cancelled):
            return _outcome(task)
    except VirguleError as error:
        tell(parent, f"{str(error).rstrip('.')}.")
    return None


def wait_until(
    parent: QWidget, doing: str, done: Callable[[], bool], share: Callable[[], float]
) -> bool:
    """Show the progress of a long wait. Return False if the user cancels it."""
    if paint_until(done, _BEFORE_A_DIALOG_S):
        return True
    dialog = QProgressDialog(doing, "Cancel", 0, 0, parent.window())
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setAutoReset(False)

    def follow() -> None:
        if done():
            dialog.accept()
        elif share():  # Until then, the bar only shows that something is going on.
            dialog.setMaximum(100)
            dialog.setValue(int(100 * share()))

    poll = QTimer(dialog, interval=int(1000 * _POLL_S))
    poll.timeout.connect(follow)
    poll.start()
    with _held():
        finished = bool(dialog.exec())
    poll.stop()
    dialog.deleteLater()
    return finished
