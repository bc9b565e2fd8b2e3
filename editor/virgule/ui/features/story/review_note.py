"""Notes how far a saved file is reviewed, for the story's list and the welcome page."""

from virgule.project import catalogue
from virgule.story.progress import count_decisions
from virgule.tasks import Task
from virgule.ui.context import Context, Feature
from virgule.ui.workspace.workspace import Workspace


class ReviewNote(Feature):
    """Stores the counts of decisions and of suggestions whenever the text is as its file has it."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._noted: object = None
        self._writing: Task[None] | None = None
        workspace.changed.connect(self._note)

    def close(self) -> None:
        if self._writing:
            self._writing.wait()

    def _note(self) -> None:
        document, left = self.session.document, self.session.worker.final_count
        if document.history.modified:
            self._noted = None
        elif document.path and left is not None and self._noted != (document.path, left):
            self._noted, path, copy = (
                (document.path, left),
                document.path,
                document.transcript.copy(),
            )

            def write(_: object) -> None:
                # Nothing is stored of a document that the user has only looked at.
                if (decided := count_decisions(copy.words)) and not document.changed_on_disk():
                    catalogue.note_review(copy.identity, path, decided, left)

            self._writing = Task(write)
