"""Documents that stay open, with their undo history, while another is shown."""

from pathlib import Path
from typing import NamedTuple

from virgule.project.document import Document


class EditorPlace(NamedTuple):
    """Where the user was in a text, as positions in the editor."""

    anchor: int
    caret: int
    top: int
    """The first position in view."""


class Parked(NamedTuple):
    """A document that is open but not shown."""

    document: Document
    place: EditorPlace
    left: int | None
    """How many suggestions were undecided, if all had been found."""


class ParkedDocuments:
    """The parked documents of one window, by their files."""

    def __init__(self) -> None:
        self.by_path: dict[Path, Parked] = {}

    def add(self, parked: Parked) -> None:
        """Take a document whose session has ended. Only its autosave goes on following it."""
        document = parked.document
        assert document.path
        listeners = document.transcript.listeners
        listeners[:] = [f for f in listeners if getattr(f, "__self__", None) is document.autosave]
        document.history.listeners.clear()
        document.history.end_typing()
        self.by_path[document.path.resolve()] = parked

    def take(self, path: Path) -> Parked | None:
        """Hand a document back, unless another program has changed it and it has no edits."""
        parked = self.by_path.pop(path.resolve(), None)
        if parked and not parked.document.history.modified and parked.document.changed_on_disk():
            parked.document.close()
            return None
        return parked

    def close_saved(self) -> list[Path]:
        """Close those that have no unsaved work, and return the files of the others."""
        for path, parked in list(self.by_path.items()):
            if not parked.document.history.modified:
                self.by_path.pop(path).document.close()
        return list(self.by_path)
