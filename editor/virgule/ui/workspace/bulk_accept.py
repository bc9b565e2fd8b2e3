"""Accepts many suggestions at once, waiting for the tagger where that is needed."""

from virgule.errors import counted
from virgule.ui.settings import Settings
from virgule.ui.text.editor import Editor
from virgule.ui.wait import wait_until
from virgule.ui.widgets import ask


class BulkAccept:
    """The commands that accept more than one suggestion. They never change a word."""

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
        if not self.finish_tagging():
            return False
        if review := self._worker.review:
            self._editor.accept_many(review.at_least(least_confidence))
        return True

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
        if not (self._worker.review and transcript.words):
            return
        moves_on = not editor.textCursor().hasSelection()
        rest, last = editor.rest()
        editor.accept_many(rest)
        if moves_on:
            editor.move_caret(editor.end_of(last))
            editor.step()
