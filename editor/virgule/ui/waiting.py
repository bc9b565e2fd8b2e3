"""Keeps the window painting and the playhead moving through work that the user must wait for.

Keys and clicks are held until the work is done, so nothing can change under it. A timer that
would change the transcript must ask `is_waiting` first.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

_BREATH_S = 0.03
_UNNOTICED_S, _POLL_MS = 0.06, 40
_Result = TypeVar("_Result")

_depth, _last_breath = 0, 0.0


def is_waiting() -> bool:
    return _depth > 0


@contextmanager
def _held() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


def breathe() -> None:
    """Call this between the pieces of a long job on the window's thread."""
    global _last_breath
    if time.monotonic() - _last_breath >= _BREATH_S:
        with _held():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        _last_breath = time.monotonic()


def off_thread(work: Callable[[], _Result]) -> _Result:
    """Do work that touches no widget, and return its result or raise its error."""
    with ThreadPoolExecutor(1, "waited for") as thread:
        future = thread.submit(work)
        if not wait([future], _UNNOTICED_S).done:
            QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                while not wait([future], _BREATH_S).done:
                    breathe()
            finally:
                QApplication.restoreOverrideCursor()
        return future.result()


def wait_for(
    parent: QWidget,
    doing: str,
    work: Callable[[], _Result],
    progress: Callable[[], float],
    cancelled: threading.Event,
) -> _Result | None:
    """Do work on a thread, behind a dialog. Return None if the user sets `cancelled`."""
    with ThreadPoolExecutor(1, "waited for") as pool:
        running = pool.submit(work)
        if wait([running], _UNNOTICED_S).not_done:
            dialog = QProgressDialog(doing, "Cancel", 0, 100, parent.window())
            dialog.setWindowModality(Qt.WindowModality.WindowModal)
            dialog.setAutoReset(False)
            poll = QTimer(dialog, interval=_POLL_MS)
            poll.timeout.connect(
                lambda: (
                    dialog.accept() if running.done() else dialog.setValue(int(100 * progress()))
                )
            )
            poll.start()
            with _held():
                dialog.exec()
            poll.stop()
            dialog.deleteLater()
            if not running.done():
                cancelled.set()
                return None
    return running.result()
