"""One undo history for typing and decisions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from virgule.transcript.checked import with_checks_undone
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.first_wording import with_first_wording
from virgule.transcript.secret_gaps import guarded
from virgule.transcript.transcript import Transcript


class History:
    """Applies a transcript's edits, and undoes and redoes them."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.listeners: list[Callable[[Edit, bool], None]] = []
        """Called with an edit and whether it now stands. Typing repeats an id as it grows."""
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self._joined: set[str] = set()
        """The ids of edits that are one step with the edit before them."""
        self._saved: str | None = ""
        self._typing = False

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def modified(self) -> bool:
        return self._saved != self._state

    @property
    def _state(self) -> str:
        return self._done[-1].id if self._done else ""

    def mark_saved(self) -> None:
        self.end_typing()
        self._saved = self._state

    def mark_unsaved(self) -> None:
        self._saved = None

    def end_typing(self) -> None:
        """Make the next keystroke a step of its own."""
        self._typing = False

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Have the edits that are made meanwhile undone and redone together."""
        self.end_typing()
        first = len(self._done)
        yield
        self._joined.update(edit.id for edit in self._done[first + 1 :])
        self.end_typing()

    def apply(self, edit: Edit) -> None:
        edit, typed = guarded(edit, self.transcript), edit.origin is Origin.TYPING
        edit = with_checks_undone(with_first_wording(edit, self.transcript), self.transcript)
        self.transcript.splice(edit.start, len(edit.old), edit.new, edit.new_cueing)
        if typed and self._typing and self._done[-1].touches(edit):
            edit = self._done.pop().merged(edit)
        self._done.append(edit)
        self._undone.clear()
        self._typing = typed
        self._tell(edit, stands=True)

    def undo(self) -> Edit | None:
        if not self._done:
            return None
        self.end_typing()
        edit = self._done.pop()
        self._undone.append(edit)
        self.transcript.splice(edit.start, len(edit.new), edit.old, edit.old_cueing)
        self._tell(edit, stands=False)
        return self.undo() if edit.id in self._joined else edit

    def redo(self) -> Edit | None:
        if not self._undone:
            return None
        edit = self._undone.pop()
        self._done.append(edit)
        self.transcript.splice(edit.start, len(edit.old), edit.new, edit.new_cueing)
        self._tell(edit, stands=True)
        return self.redo() if self._undone and self._undone[-1].id in self._joined else edit

    def _tell(self, edit: Edit, stands: bool) -> None:
        for listener in self.listeners:
            listener(edit, stands)
