"""Accepts many suggestions at once, waiting for the tagger where that is needed."""

from collections.abc import Callable

from virgule.transcript.suggestion import Aspect, Placed
from virgule.ui.settings import Settings
from virgule.ui.text.editor import Editor
from virgule.ui.wait import wait_until
from virgule.ui.widgets import ask, counted

_MOST_REWORDINGS = 3


class BulkAccept:
    """The commands that accept more than one suggestion."""

    def __init__(self, editor: Editor, settings: Settings) -> None:
        self._editor, self._worker, self._settings = editor, editor.session.worker, settings

    def finish_tagging(self) -> bool:
        """Wait for the tagger, with progress. Return False if the user cancels."""
        worker = self._worker

        def done() -> bool:
            worker.advance()
            return not worker.busy

        doing = "Finding the remaining suggestions…"
        return not worker.busy or wait_until(self._editor, doing, done, lambda: worker.progress)

    def above(self, least_confidence: float) -> bool:
        """Return False if the user cancels the wait for the tagger."""

        def pending() -> list[Placed]:
            return self._worker.review.at_least(least_confidence) if self._worker.review else []

        return self.finish_tagging() and self._in_turn(pending(), pending)

    def above_threshold(self, confirm: bool = True) -> None:
        if not self.finish_tagging():
            return
        percent = self._settings.threshold
        count = self._worker.count(percent / 100)
        question = f"Accept {counted(count, 'suggestion')} at least {percent}% likely?"
        if not count:
            self._editor.refused.emit(f"No suggestion is at least {percent}% likely.")
        elif not confirm or ask(self._editor.window(), question, "Accept"):
            self.above(percent / 100)

    def rest(self) -> None:
        """Accept what is in the selection, or else in the paragraph from the caret on."""
        editor, transcript = self._editor, self._editor.transcript
        if not ((review := self._worker.review) and transcript.words):
            return
        moves_on = not editor.textCursor().hasSelection()
        rest, last = editor.rest()
        following = len(transcript.words) - last - 1

        def left() -> list[Placed]:
            span = range(rest[0].position, len(transcript.words) - following)
            return list(review.suggestions(span))

        self._in_turn(rest, left)
        if moves_on and transcript.words:
            editor.move_caret(editor.end_of(max(len(transcript.words) - following - 1, 0)))
            editor.step()

    def _in_turn(self, pending: list[Placed], left: Callable[[], list[Placed]]) -> bool:
        """Wordings go first, as the marks and capitals of their words wait on them."""
        for _ in range(_MOST_REWORDINGS):
            if not (wordings := [p for p in pending if p.suggestion.aspect is Aspect.WORDING]):
                break
            self._editor.accept_many(wordings)
            if not self.finish_tagging():
                return False
            pending = left()
        self._editor.accept_many(pending)
        return True
