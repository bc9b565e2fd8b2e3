"""A reviewer who knows the reference, and works the real editor until its text is that."""

from collections import Counter
from types import SimpleNamespace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from virgule.session.events import Event
from virgule.session.session import Session
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.suggestion import FOLLOWER_REACH, Aspect, Decision
from virgule.transcript.tokens import split_word
from virgule.ui.text.editor import Editor
from virgule.ui.theme import load_theme

MOVES = "moves"


class FixedSession:
    """What the editor needs of a session, with a review that the reviewer keeps up to date."""

    decide = Session.decide

    def __init__(self, transcript, review):
        self.transcript, self.history, self.review = transcript, History(transcript), review
        self.worker = SimpleNamespace(
            pause=lambda: None, changed=Event(), review=review, busy=False
        )


class Reviewer:
    """Without a `review` there are no suggestions, so everything is typed."""

    def __init__(self, transcript, review, wanted):
        self.editor = Editor(FixedSession(transcript, review), load_theme("light"))
        self.review = review
        self.transcript, self.wanted, self.keys = transcript, wanted, Counter()

    def text(self, at):
        return self.transcript.words[at].text

    def pending(self, start, stop):
        if not self.review:
            return []
        for job in iter(self.review.next_job, None):
            self.review.finish(job, job.run())
        # The goal has no quotation marks, so each pair costs a move and a rejection.
        for placed in list(self.review.suggestions(range(start, stop))):
            if placed.suggestion.aspect is Aspect.QUOTE:
                self.keys.update([MOVES, "rejections"])
                edit = decide(self.transcript, [Decision(*placed, None)], Origin.DECISION)
                self.editor.history.apply(edit)
        return list(self.review.suggestions(range(start, stop)))

    def first_wrong(self, start, stop):
        """Return the first word that looks wrong with its suggestions, and how it looks."""
        shown = {}
        if pending := self.pending(start - FOLLOWER_REACH, stop):
            edit = decide(self.transcript, accepted(pending), Origin.BULK)
            shown = {at: word.text for at, word in enumerate(edit.new, edit.start)}
        looks = ((at, shown.get(at, self.text(at))) for at in range(start, stop))
        return next(((at, look) for at, look in looks if look != self.wanted[at]), None)

    def accept_above(self, threshold):
        """Ctrl+Shift+A, and Enter to confirm."""
        self.keys["bulk"] += 2
        self.pending(0, len(self.wanted))
        self.editor.accept_many(self.review.at_least(threshold))

    def accept_paragraph(self, span):
        """Ctrl+Enter, from the first suggestion that is left."""
        if pending := self.pending(span.start, span.stop):
            self._reach(pending[0])
            self.keys["bulk"] += 1
            self.editor.accept_many(self.editor.rest()[0])
            self.editor.step()

    def settle(self, at):
        """Decide each of the word's suggestions, and type what is still wrong."""
        for aspect in (Aspect.CASE, Aspect.MARK):
            self.put_right(at, aspect)

    def put_right(self, at, aspect):
        for placed in self.pending(at, at + 1):
            if placed.suggestion.aspect is aspect:
                self._decide(placed)
        (self._type_case if aspect is Aspect.CASE else self._type_mark)(at)

    def correct(self, at, look):
        """Touch only what looks wrong, and leave the right suggestions pending."""
        if split_word(look).core == split_word(self.wanted[at]).core:
            self.put_right(at, Aspect.MARK)
            return
        for position, suggestion in self.pending(at - FOLLOWER_REACH, at):
            leads = suggestion.follower and position + suggestion.follower.distance == at
            if leads and mark_after(self.wanted[position]).ends_sentence:
                self.put_right(position, Aspect.MARK)
        self.put_right(at, Aspect.CASE)

    def _decide(self, placed):
        at, suggestion = placed
        core, mark = split_word(self.wanted[at]).core, mark_after(self.wanted[at])
        self._reach(placed)
        if suggestion.value == (core if suggestion.aspect is Aspect.CASE else mark):
            self._press("accepts", Qt.Key.Key_Tab)
        elif suggestion.aspect is Aspect.MARK and mark not in (
            Mark.NONE,
            mark_after(self.text(at)),
        ):
            self._type("rejections", mark.text)
        else:
            self._press("rejections", Qt.Key.Key_Delete)

    def _reach(self, placed):
        """F7 if that gets there, else a click."""
        if self.editor.current != placed:
            self.keys[MOVES] += 1
            if self.editor.step() != placed:
                chip = self.editor.chips_for([placed])[0]
                self.editor.move_caret(chip.start if chip.letters else chip.end)
        assert self.editor.current == placed

    def _go(self, position):
        if self.editor.textCursor().position() != position:
            self.keys[MOVES] += 1
            self.editor.move_caret(position)

    def _type_case(self, at):
        core, wanted = split_word(self.text(at)).core, split_word(self.wanted[at]).core
        for offset, (letter, right) in enumerate(zip(core, wanted, strict=False)):
            if letter != right:
                self._go(self.editor.mirror.position_of(at) + offset)
                self._press("letters", Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
                self._type("letters", right)

    def _type_mark(self, at):
        wanted = self.wanted[at].lower()
        while (text := self.text(at).lower()) != wanted:
            assert text, wanted
            self._go(self.editor.end_of(at))
            if wanted.startswith(text):
                self._type("marks", wanted[len(text)])
            else:
                self._press("marks", Qt.Key.Key_Backspace)

    def _press(self, kind, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.keys[kind] += 1
        QTest.keyClick(self.editor, key, modifier)

    def _type(self, kind, character):
        self.keys[kind] += 1
        event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
        QApplication.sendEvent(self.editor, event)
