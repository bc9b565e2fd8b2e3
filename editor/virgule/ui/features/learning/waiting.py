"""Does a slow job on a thread, behind a progress dialog that can cancel it."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from virgule.errors import VirguleError
from virgule.learning.attempt import Progress
from virgule.ui.widgets import tell

_Result = TypeVar("_Result")
_UNNOTICED_S, _POLL_MS = 0.05, 30


def wait_for(parent: QWidget, text: str, job: Callable[[Progress], _Result]) -> _Result | None:
    """Return None if the user cancelled it, or was told why it failed."""
    state = {"done": 0, "total": 0, "cancelled": 0}

    def progress(done: int, total: int) -> None:
        if state["cancelled"]:
            raise CancelledError
        state.update(done=done, total=total)

    with ThreadPoolExecutor(1, "correction-data") as pool:
        future = pool.submit(job, progress)
        if not wait([future], _UNNOTICED_S).done:
            dialog = QProgressDialog(text, "Cancel", 0, 0, parent)
            dialog.setWindowModality(Qt.WindowModality.WindowModal)
            dialog.setAutoReset(False)

            def poll() -> None:
                dialog.setMaximum(state["total"])
                dialog.setValue(state["done"])
                if future.done():
                    dialog.accept()

            timer = QTimer(dialog, interval=_POLL_MS)
            timer.timeout.connect(poll)
            timer.start()
            state["cancelled"] = not dialog.exec()
            timer.stop()
            dialog.deleteLater()
    try:
        return future.result()
    except VirguleError as error:
        tell(parent, f"{error}.")
    except CancelledError:
        pass
    return None
