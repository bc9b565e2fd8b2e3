"""One undo history for typing and decisions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar

from virgule.errors import call_each
from virgule.transcript.checked import with_checks_undone
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.first_wording import with_first_wording
from virgule.transcript.pieces import is_long, pieces
from virgule.transcript.secret_gaps import guarded
from virgule.transcript.transcript import Cueing, Transcript
from virgule.transcript.word import Word

_Result = TypeVar("_Result")


class Pacer(Protocol):
    """Keeps a window painting through a long edit, and lets nothing else change the text."""

    def off_thread(self, work: Callable[[], _Result], /) -> _Result: ...

    def in_turns(self, steps: Iterable[Callable[[], object]]) -> None: ...


class History:
    """Applies a transcript's edits, and undoes and redoes them."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.listeners: list[Callable[[Edit, bool], None]] = []
        """Called with an edit and whether it now stands. Typing repeats an id as it grows."""
        self.pacer: Pacer | None = None
        """With one, a long edit is made in pieces."""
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

    def apply(self, edit: Edit, at_once: bool = False) -> None:
        """`at_once` makes one splice however long the edit is, for a view that shows it already."""
        pacer, typed = None if at_once else self._pacer_for(edit), edit.origin is Origin.TYPING
        edit = pacer.off_thread(partial(self._completed, edit)) if pacer else self._completed(edit)
        merges = typed and self._typing and self._done[-1].touches(edit)
        # Noted first, so that undo still fits the words if a listener fails.
        self._done.append(step := self._done.pop().merged(edit) if merges else edit)
        self._undone.clear()
        self._typing = typed
        with self._telling(step, stands=True):
            self._splice(edit.start, edit.old, edit.new, edit.new_cueing, pacer)

    def undo(self) -> Edit | None:
        if not self._done:
            return None
        self.end_typing()
        edit = self._done.pop()
        self._undone.append(edit)
        with self._telling(edit, stands=False):
            self._splice(edit.start, edit.new, edit.old, edit.old_cueing, self._pacer_for(edit))
        return self.undo() if edit.id in self._joined else edit

    def redo(self) -> Edit | None:
        if not self._undone:
            return None
        edit = self._undone.pop()
        self._done.append(edit)
        with self._telling(edit, stands=True):
            self._splice(edit.start, edit.old, edit.new, edit.new_cueing, self._pacer_for(edit))
        return self.redo() if self._undone and self._undone[-1].id in self._joined else edit

    def _completed(self, edit: Edit) -> Edit:
        edit = with_first_wording(guarded(edit, self.transcript), self.transcript)
        return with_checks_undone(edit, self.transcript)

    def _pacer_for(self, edit: Edit) -> Pacer | None:
        return self.pacer if is_long(edit.old, edit.new) else None

    def _splice(
        self,
        start: int,
        old: Sequence[Word],
        new: Sequence[Word],
        cueing: Cueing,
        pacer: Pacer | None,
    ) -> None:
        splice = self.transcript.splice
        if pacer is None:
            splice(start, len(old), new, cueing)
            return
        parts = pacer.off_thread(partial(pieces, start, old, new, cueing))
        pacer.in_turns(partial(splice, *each, each is not parts[-1]) for each in parts)

    @contextmanager
    def _telling(self, edit: Edit, stands: bool) -> Iterator[None]:
        """The words change even if a listener of theirs fails, so ours are told in any case."""
        try:
            yield
        finally:
            call_each(self.listeners, edit, stands)
