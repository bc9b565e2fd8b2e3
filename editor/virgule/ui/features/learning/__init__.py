"""Queues the user's corrections."""

from typing import TYPE_CHECKING

from virgule.learning.queue import CorrectionQueue
from virgule.transcript.edit import Edit
from virgule.ui.feature import Feature
from virgule.ui.widgets import counted
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow


class Learning(Feature):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.queue = CorrectionQueue()

    def opened(self, workspace: Workspace) -> None:
        workspace.document.history.listeners.append(self._edited)

    def closing(self, workspace: Workspace) -> None:
        workspace.editor.history.listeners.remove(self._edited)

    def shut_down(self) -> None:
        self.queue.close()

    def status(self) -> str:
        if self.window.workspace:
            self.window.workspace.report("The correction queue", self.queue.problem)
        return f"{counted(self.queue.size, 'correction')} queued"

    def _edited(self, edit: Edit, stands: bool) -> None:
        assert self.window.workspace
        review, document = self.window.workspace.worker.review, self.window.workspace.document
        if stands:
            name = str(document.path.resolve() if document.path else document.name)
            self.queue.record(
                edit, document.transcript.words, name, review.pack.id if review else None
            )
        else:
            self.queue.withdraw(edit)


FEATURE = Learning
