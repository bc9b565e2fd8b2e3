"""The side panel: the current suggestion with its choices, the legend and the main keys."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from virgule.suggest.focus import Focus
from virgule.suggest.review import Review
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import DOUBTFUL_BELOW, SURE_FROM, Aspect, Certainty, Rewording
from virgule.ui.text import shading
from virgule.ui.text.chips import headline, odds
from virgule.ui.text.editor import Editor
from virgule.ui.widgets import Panel, button, label

REPLACEMENTS = (Mark.COMMA, Mark.STOP, Mark.QUESTION, Mark.EXCLAMATION)
_LEGEND = {
    Certainty.SURE: f"Sure: {SURE_FROM:.0%} or more",
    Certainty.LIKELY: f"Likely: {DOUBTFUL_BELOW:.0%} or more",
    Certainty.DOUBTFUL: f"Doubtful: under {DOUBTFUL_BELOW:.0%}",
    None: "Words that may be misheard",
}
_KEYS = {
    "accept": "Accept, then next",
    "reject": "Reject",
    "next": "Next suggestion",
    "next_doubt": "Next doubtful one, with sound",
    "accept_rest": "Accept the paragraph",
    "play": "Play or pause",
}


class ReviewPanel(Panel):
    """The Review tab."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("review")
        self._editor = editor
        self.keys = {name: label() for name in _KEYS}
        """By command. They are filled in with the keys that the user has chosen."""
        self.title = label(scale=1.25, wrap=True)
        self.odds = label(muted=True, wrap=True)
        self.odds.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.odds.setFixedHeight(2 * self.odds.fontMetrics().lineSpacing() + 6)
        self.accept = button("Accept", editor.accept, primary=True)
        self.reject = button("Reject", editor.reject)
        self.replacements = [
            button(mark.text, partial(editor.choose, mark)) for mark in REPLACEMENTS
        ]
        for mark, each in zip(REPLACEMENTS, self.replacements, strict=True):
            each.setToolTip(f"Use this {mark.label} instead")
            each.setAccessibleName(each.toolTip())
            each.setFont(shading.ghost_font(each.font()))
            each.setMinimumWidth(1)

        column = QVBoxLayout(self)
        column.setContentsMargins(18, 20, 18, 12)
        column.addWidget(self.title)
        column.addWidget(self.odds)
        column.addLayout(_row(self.accept, self.reject))
        # Its room is kept, so that the buttons below do not move from one suggestion to the next.
        column.addWidget(alternatives := QWidget())
        alternatives.setLayout(offers := QVBoxLayout())
        offers.setContentsMargins(0, 0, 0, 0)
        offers.setSpacing(0)
        offers.addLayout(marks := _row(*self.replacements))
        marks.setSpacing(column.spacing())
        offers.addLayout(features := QVBoxLayout())
        self._alternatives, self.add_offers = alternatives, features.addWidget
        """Adds a feature's own buttons for the current suggestion."""
        column.addLayout(choices := QVBoxLayout())
        self.add_choices = choices.addWidget
        """Adds a feature's own buttons for the whole document."""
        legend = [(_Swatch(editor, certainty), text) for certainty, text in _LEGEND.items()]
        _add_section(column, "Confidence", legend)
        _add_section(column, "Keys", [(self.keys[name], text) for name, text in _KEYS.items()])
        column.addStretch()
        column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        editor.current_changed.connect(self._show_current)
        editor.stepped.connect(self._show_current)
        self._show_current()

    def _how_to_begin(self) -> str:
        key = self.keys["accept"].text()
        return f"Press {key}, or click a shaded" if key else "Click a shaded"

    def follow_count(self) -> None:
        """Suggestions come and go while the caret is on none."""
        if not self._editor.current:
            self._show_current()

    def _show_current(self) -> None:
        current, review = self._editor.current, self._editor.review
        if current:
            title = headline(current, self._editor.transcript.words)
            lines = odds(current, self._editor.is_stepping)
        elif review and (review.count() or review.count_wordings()):
            title, lines = "Review", (self._how_to_begin(), "mark, letter or word.")
        elif self._editor.session.findings.is_looking and not (review and review.untagged):
            title, lines = "Review", ("Looking for misheard words…", "")
        else:
            title, lines = "Review", _when_done(review)
        self.title.setText(title)
        self.odds.setText("\n".join(lines))
        kind = current.suggestion.kind if current else None
        self.accept.setEnabled(bool(current) and kind is not Rewording.DOUBTED)
        self.reject.setText("Keep" if kind else "Reject")
        self.reject.setEnabled(bool(current))
        self._alternatives.setMinimumHeight(self.reject.sizeHint().height())
        for each in self.replacements:
            each.setEnabled(current is not None and current.suggestion.aspect is Aspect.MARK)
            each.setVisible(kind is None)


def _when_done(review: Review | None) -> tuple[str, str]:
    if review is None or review.untagged:
        return "", ""
    if review.focus is Focus.EVERYTHING:
        return "Nothing to review", ""
    return f"No {review.focus} are left to review.", "Choose All for the other suggestions."


def _row(*buttons: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for each in buttons:
        row.addWidget(each)
    return row


def _add_section(column: QVBoxLayout, title: str, rows: Sequence[tuple[QLabel, str]]) -> None:
    column.addSpacing(20)
    column.addWidget(heading := label(title))
    heading.setFont(shading.ghost_font(heading.font()))
    column.addLayout(form := QFormLayout(horizontalSpacing=12))
    for sign, text in rows:
        form.addRow(sign, label(text, muted=True))


class _Swatch(QLabel):
    """A sample of a certainty's shade or, with none, of a finding's."""

    def __init__(self, editor: Editor, certainty: Certainty | None) -> None:
        super().__init__()
        self._editor, self._certainty = editor, certainty
        side = self.fontMetrics().height() + 4
        self.setFixedSize(side, side)

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, box = self._editor.theme, QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._certainty:
                shading.paint_shade(painter, box, self._certainty, theme)
                painter.setPen(theme.shades[self._certainty].ink)
            else:
                shading.paint_finding(painter, box, 0.8, theme)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "A")
