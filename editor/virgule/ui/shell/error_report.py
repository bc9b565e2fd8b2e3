"""What happens on an error that nothing expected: the work is stored, and the user is told."""

import sys
import threading
import time
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from virgule import error_log
from virgule.project.document import Document
from virgule.ui.context import Context
from virgule.ui.wait import when_free
from virgule.ui.widgets import ask

_SAFE = "Your work is safe: it is in the autosave, and comes back if Virgule closes."
_UNSAFE = "The autosave could not store your latest changes. Save your work now."


class ErrorReporter(QObject):
    """Catches what nothing else did, stores the work and tells the user."""

    _happened = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._seen: set[str] = set()
        self._asking = False
        # The error may come from another thread, or from the midst of painting.
        self._happened.connect(self._tell_when_free, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        """Python's own hooks would print the message, and a desktop keeps what is printed."""
        sys.excepthook = lambda _kind, error, _traceback: self._catch(error)
        threading.excepthook = lambda failure: self._catch(failure.exc_value)
        sys.unraisablehook = lambda failure: self._catch(failure.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        """Tell of each fault once, as one in a timer would recur for ever."""
        if error is None or isinstance(error, SystemExit):
            return
        description = error_log.describe(error)
        if description not in self._seen:
            self._seen.add(description)
            if sys.stderr:
                print(description, file=sys.stderr)
            self._happened.emit(description)

    def _tell_when_free(self, description: str) -> None:
        when_free(self, partial(self._tell, description))

    def _tell(self, description: str) -> None:
        log = error_log.record(description)
        workspace = self._context.workspace
        unsaved = workspace is not None and workspace.document.history.modified
        safe = not (workspace and unsaved) or _stored(workspace.document)
        if self._asking:
            return
        work = (_SAFE if safe else _UNSAFE) if unsaved else "Your work is safe: nothing is unsaved."
        text = (
            f"Something went wrong in Virgule.\n\n{work}\n\n"
            "The details hold none of your text, and have not been sent anywhere."
            + (f" They are also in {log}." if log else "")
        )
        answers = ["Save As…"] * unsaved + ["Copy Details"]
        self._asking = True
        try:
            answer = ask(
                self._context.window, text, *answers, cancel="Carry On", details=description
            )
        finally:
            self._asking = False
        if answer == "Save As…":
            self._context.commands["save_as"].trigger()
        elif answer:
            QApplication.clipboard().setText(description)


def _stored(document: Document) -> bool:
    """Store the whole text, as the error may have cut an edit short, and see that it is there."""
    autosave, began = document.autosave, time.time()
    try:
        autosave.keep_version("After an error", unsaved=True)
        newest = autosave.versions()[:1]
    except Exception:
        return False
    on_disk = autosave.is_on_disk
    return on_disk and not autosave.problem and any(v.time >= began for v in newest)
