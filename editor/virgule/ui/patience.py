"""Keeps the window painting and the playhead moving through work that the user must wait for.

Keys and clicks are held until the work is done, so nothing can change under it. A timer that
would change the transcript must ask `is_waiting` first.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication

_BREATH_S = 0.03
_UNNOTICED_S = 0.05
_Result = TypeVar("_Result")

_depth, _last_breath = 0, 0.0


def is_waiting() -> bool:
    return _depth > 0


def breathe() -> None:
    """Call this between the pieces of a long job on the window's thread."""
    global _depth, _last_breath
    if time.monotonic() - _last_breath >= _BREATH_S:
        _depth += 1
        try:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        finally:
            _depth, _last_breath = _depth - 1, time.monotonic()


def off_thread(work: Callable[[], _Result]) -> _Result:
    """Do work that touches no widget, and return its result or raise its error."""
    with ThreadPoolExecutor(1, "patience") as thread:
        future = thread.submit(work)
        if not wait([future], _UNNOTICED_S).done:
            QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                while not wait([future], _BREATH_S).done:
                    breathe()
            finally:
                QApplication.restoreOverrideCursor()
        return future.result()
