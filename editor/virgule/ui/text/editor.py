"""The page as a reviewer works on it: stepping and deciding, by key and by mouse."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QToolTip

from virgule.session.session import Session
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.marks import Mark, mark_in, with_mark
from virgule.transcript.suggestion import FOLLOWER_REACH, Aspect, Decision, Placed
from virgule.transcript.word import Word
from virgule.ui.text.chips import Chip, headline, odds
from virgule.ui.text.editable_page import EditablePage
from virgule.ui.text.shading import ghost_width
from virgule.ui.theme import Theme
from virgule.ui.wait import off_thread, paced

_WORDS_A_TURN = 300
_TYPED_MARKS = {text: mark_in(text) for text in ",.?!:;—…，。？！、；："}


def _order(placed: Placed) -> tuple[int, bool, str]:
    aspect = placed.suggestion.aspect
    return placed.position, aspect is not Aspect.WORDING, aspect


def _marks_and_case(found: Sequence[Placed]) -> list[Placed]:
    chosen = {each for each in found if each.suggestion.aspect is not Aspect.WORDING}
    return sorted(chosen, key=_order)


class Editor(EditablePage):
    """The suggestion at the caret is the current one, unless typing took the caret there."""

    current_changed = Signal()
    stepped = Signal()
    """The user has stepped to the current suggestion."""
    word_clicked = Signal(int)

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.mirror.typed.connect(session.worker.pause)
        self.explainers: list[Callable[[Word], str]] = []
        """Each may give a line of plain text for a word's tooltip."""
        self.bound = {"Tab": "accept", "Del": "reject", "Backspace": "reject"}
        """The command of each key that the editor handles itself, as Qt spells the key."""
        self._stepped_to: int | None = None
        self._aim: tuple[int, Aspect] | None = None
        """Which suggestion the caret was taken to, as a mark and a quotation can end together."""
        self._told: Placed | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.cursorPositionChanged.connect(self._find_current)
        self.selectionChanged.connect(self._find_current)

    def catch_up(self) -> None:
        super().catch_up()
        self._find_current()

    def _find_current(self) -> None:
        if not self.mirror.in_step:
            return
        cursor, current = self.textCursor(), None
        if self.review and not (self.typing or cursor.hasSelection()):
            # With no space between them, the caret is at one word's end and the next one's start.
            near = range((word := self.caret_word()) - 1, word + 1)
            chips = (self.chips_for([placed])[0] for placed in self.review.suggestions(near))
            here = [chip.placed for chip in chips if chip.holds_caret(cursor.position())]
            wanted = (
                each for each in here if (cursor.position(), each.suggestion.aspect) == self._aim
            )
            current = next(wanted, here[0] if here else None)
        if cursor.position() != self._stepped_to:
            self._stepped_to = None
        self.show_current(current)
        if not self.typing or self._told is not None:
            self._told = current
            self.current_changed.emit()

    @property
    def is_stepping(self) -> bool:
        """Whether a step took the caret to where it is."""
        return self._stepped_to is not None

    def _anchor(self, placed: Placed) -> int:
        chip = self.chips_for([placed])[0]
        return chip.start if chip.letters or chip.rewords else chip.end

    def _go_to(self, placed: Placed) -> None:
        self._aim = self._anchor(placed), placed.suggestion.aspect
        self.move_caret(self._aim[0])

    def suggestions(self, span: range, backward: bool = False) -> Iterator[Placed]:
        """Yield those of a span of any length. The window paints while many words are decoded."""
        firsts = span[::_WORDS_A_TURN]
        for first in paced(firsts[::-1] if backward else firsts):
            part = range(first, min(first + _WORDS_A_TURN, span.stop))
            yield from self.review.suggestions(part, backward) if self.review else ()

    def step(self, backward: bool = False, doubtful: bool = False) -> Placed | None:
        """Go to the next or previous suggestion, round the end of the document if need be."""
        if not self.review:
            return None
        caret, word = self.textCursor().position(), self.caret_word()
        count = len(self.transcript.words)
        ahead = range(word + 1) if backward else range(word - 1, count)
        current = self.current
        for span, wrapped in ((ahead, False), (range(count), True)):
            for placed in self.suggestions(span, backward):
                if doubtful and not placed.suggestion.is_doubt:
                    continue
                anchor = self._anchor(placed)
                onward = anchor <= caret if backward else anchor >= caret
                if anchor == caret and current:
                    onward = (_order(placed) < _order(current)) == backward
                if wrapped or (onward and placed != current):
                    self.step_to(placed)
                    return placed
        return None

    def step_to(self, placed: Placed) -> None:
        self._go_to(placed)
        self._stepped_to = self._anchor(placed)
        self.stepped.emit()

    def accept(self) -> None:
        if current := self.current:
            self._apply([Decision(*current, current.suggestion.value)], Origin.DECISION)
        self._go_on(current)

    def _go_on(self, decided: Placed | None) -> None:
        """A decision may leave the caret at the next suggestion already."""
        after_wording = decided and decided.suggestion.aspect is Aspect.WORDING
        current = self.current
        if decided and current and (after_wording or current.suggestion.aspect is Aspect.QUOTE):
            self._stepped_to = self.textCursor().position()
            self.stepped.emit()
        else:
            self.step()

    def choose(self, value: Mark | str | None) -> None:
        """Decide the current suggestion: for a value, or with None for the text as it is.

        Someone who is stepping through goes on to the next; someone who came to edit stays.
        """
        if current := self.current:
            stepping = self.is_stepping
            self._apply([Decision(*current, value)], Origin.DECISION)
            if stepping:
                self._go_on(current)

    def reject(self) -> None:
        self.choose(None)

    def accept_many(self, suggestions: Sequence[Placed]) -> None:
        if suggestions:
            self._apply(off_thread(accepted, suggestions), Origin.BULK)

    def accept_with(self, others: Sequence[Placed]) -> None:
        """Accept the current wording and others, as one step.

        The current one is a decision of its own, as nothing is learned from those in bulk.
        """
        if not (current := self.current):
            return
        at, count = current.position, len(self.transcript.words)
        with self.history.one_step():
            self._apply([Decision(*current, current.suggestion.value)], Origin.DECISION)
            grown = len(self.transcript.words) - count
            self.accept_many([Placed(n + grown, each) for n, each in others if n > at])
            count = len(self.transcript.words)
            self.accept_many([each for each in others if each.position < at])
        self.move_caret(self.mirror.position_of(at + len(self.transcript.words) - count))
        self._go_on(current)

    def rest(self) -> tuple[list[Placed], int]:
        """Return the marks and case in the selection or the paragraph's rest, and its last word."""
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        if not cursor.hasSelection():
            end = cursor.block().position() + cursor.block().length() - 1
        first, last = self.mirror.word_at(start), self.mirror.word_at(end)
        found = list(self.suggestions(range(first - FOLLOWER_REACH, last + 1)))
        chips = self.chips_for([each for each in found if not first < each.position < last])
        inside = [each for each in found if first < each.position < last]
        inside += [c.placed for c in chips if start <= c.start and c.end <= end]
        chosen = off_thread(_marks_and_case, [*inside, *filter(None, [self.current])])
        return chosen, self.mirror.word_at(end - cursor.hasSelection())

    def _apply(self, decisions: Sequence[Decision], origin: Origin) -> None:
        assert self.review
        word, scrolled = self.caret_word(), self.verticalScrollBar().value()
        caret = self.textCursor().position()
        offset = None if caret >= self.end_of(word) else caret - self.mirror.position_of(word)
        if origin is Origin.DECISION:
            edit = self.session.decide(decisions[0])
        else:
            edit = off_thread(decide, self.transcript, decisions, origin)
            self.history.apply(edit)
        if any(decision.suggestion.aspect is Aspect.WORDING for decision in decisions):
            word = decisions[0].position if origin is Origin.DECISION else word
            kept, earlier = {each.id for each in edit.new}, edit.old[: max(word - edit.start, 0)]
            word -= sum(each.id not in kept for each in earlier)
            word, offset = max(min(word, len(self.transcript.words) - 1), 0), 0
        cursor = self.textCursor()
        cursor.setPosition(
            self.end_of(word) if offset is None else self.mirror.position_of(max(word, 0)) + offset
        )
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)
        self.catch_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        QToolTip.hideText()
        key, current, mark = event.key(), self.current, _TYPED_MARKS.get(event.text())
        command = self.bound.get(
            QKeySequence(event.keyCombination()).toString().replace("Num+", "")
        )
        # A key that also types does so wherever there is nothing to decide.
        if command == "accept" and (current or key == Qt.Key.Key_Tab or not event.text()):
            self.accept()
        elif command == "reject" and current and not self._erases_letter(key, current):
            self.reject()
        elif key == Qt.Key.Key_Tab:
            self.focusNextChild()
        elif key == Qt.Key.Key_Backtab:
            self.step(backward=True)
        elif current and mark and current.suggestion.aspect is Aspect.MARK:
            self.choose(mark)
        elif current and mark and current.suggestion.aspect is Aspect.QUOTE:
            super().keyPressEvent(event)
        elif current and mark and current.position and self.is_stepping:
            self._mark_word(current.position - 1, mark)
        elif current and current.suggestion.is_finding and self._types_over(event):
            chip = self.chips_for([current])[0]
            self.select(chip.start, chip.end)
            super().keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _erases_letter(self, key: int, current: Placed) -> bool:
        """Someone who has put the caret inside suggested words came to correct them."""
        inside = self.textCursor().position() > self._anchor(current)
        is_wording = current.suggestion.aspect is Aspect.WORDING
        return key == Qt.Key.Key_Backspace and is_wording and inside

    def _types_over(self, event: QKeyEvent) -> bool:
        """Someone who has stepped to doubted words types what was said in their place."""
        return event.text().isalnum() and self.is_stepping

    def _mark_word(self, index: int, mark: Mark) -> None:
        """A mark typed on a suggested capital is meant for the word before it."""
        text = with_mark(self.transcript.words[index].text, mark)
        self.type_over(self.mirror.position_of(index), self.end_of(index), text)
        self.move_caret(self.end_of(index))
        self.step()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        chip = self.chip_at(event.position().toPoint())
        self.end_typing()
        super().mousePressEvent(event)
        if chip and self._snaps(chip, event) and not self.textCursor().hasSelection():
            self._go_to(chip.placed)

    def _snaps(self, chip: Chip, event: QMouseEvent) -> bool:
        """Among the letters of a long chip, a left click places the caret as anywhere else."""
        if event.button() == Qt.MouseButton.RightButton:
            return True
        if not chip.rewords:
            return len(chip.letters) <= 1
        ghost = self.chip_boxes(chip)[-1].adjusted(0, -2, 2, 2)
        ghost.setLeft(ghost.right() - 2 - ghost_width(self.font(), chip.ghost))
        return chip.end - chip.start == 1 or (bool(chip.ghost) and ghost.contains(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        clicked = (
            event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        )
        if clicked and (index := self._word_under(event.position().toPoint())) is not None:
            self.word_clicked.emit(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        chip = self.chip_at(event.position().toPoint())
        if chip and chip.ghost and not chip.rewords:  # A double click on a word selects it.
            self._go_to(chip.placed)
            self.choose(chip.placed.suggestion.value)
        else:
            super().mouseDoubleClickEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return super().viewportEvent(event)
        if chip := self.chip_at(event.pos()):
            title = escape(headline(chip.placed, self.transcript.words))
            likely, runner_up = map(escape, odds(chip.placed))
            text = f"<p style='white-space:pre'><b>{title}</b><br>{likely}<br>{runner_up}</p>"
            QToolTip.showText(event.globalPos(), text, self)
        elif (index := self._word_under(event.pos())) is not None and (said := self._about(index)):
            QToolTip.showText(
                event.globalPos(), f"<p style='white-space:pre-wrap'>{said}</p>", self
            )
        else:
            QToolTip.hideText()
        return True

    def _about(self, index: int) -> str:
        word = self.transcript.words[index]
        lines = [explain(word) for explain in self.explainers]
        if word.is_unsure:
            lines.append(f"The recogniser was {word.confidence:.0%} sure of this word")
        return "<br>".join(map(escape, filter(None, lines)))

    def _word_under(self, point: QPoint) -> int | None:
        if not self.transcript.words:
            return None
        index = self.mirror.word_at(self.cursorForPosition(point).position())
        return index if self.word_box(index).adjusted(-2, -4, 2, 4).contains(point) else None
