"""Waits for slow work behind a dialog that shows its progress and can cancel it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

_UNNOTICED_S, _POLL_MS = 0.1, 40
_Result = TypeVar("_Result")


def wait_for(
    parent: QWidget,
    doing: str,
    work: Callable[[], _Result],
    progress: Callable[[], float],
    cancelled: threading.Event,
) -> _Result | None:
    """Run `work` on a thread. Return its result, or None if the user sets `cancelled`."""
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
            dialog.exec()
            poll.stop()
            dialog.deleteLater()
            if not running.done():
                cancelled.set()
                return None
    return running.result()
