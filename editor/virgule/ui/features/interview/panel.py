"""The Interview tab: the marked passages, and who spoke how much."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from virgule.interviews.passages import MarkedPassage, passages
from virgule.interviews.quotes import source_of
from virgule.interviews.talk import Talk, talk_by_speaker
from virgule.tasks import Task
from virgule.transcript.checked import is_checked
from virgule.transcript.omissions import with_omissions
from virgule.transcript.times import clock
from virgule.transcript.transcript import Change, Paragraph, one_line
from virgule.transcript.word import Word
from virgule.ui.features.interview.annotations import QUOTE_NOTICE
from virgule.ui.rows import Row, RowList, TextRun, footer_of
from virgule.ui.text.speakers import rename
from virgule.ui.widgets import Panel, button, label
from virgule.ui.workspace.workspace import Workspace

_QUIET_MS = 350
_SPEAKERS_IN_VIEW, _WORDS_SHOWN = 5, 60
_FIGURES = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BUTTONS = {
    "highlight": "Highlight",
    "note": "Note…",
    "tag": "Tags…",
    "copy_quote": "Copy Quote",
    "checked": "Checked",
    "off_record": "Off the Record",
}
_HINT = (
    "Select a passage and highlight it. With nothing selected, the sentence at the caret is taken."
)


def _survey(words: Sequence[Word]) -> tuple[list[MarkedPassage], list[Talk]]:
    return passages(words), talk_by_speaker(words)


def _row_of(passage: MarkedPassage) -> Row:
    words = [word for word in passage.words[:_WORDS_SHOWN] if word.text] or list(passage.words)
    title = source_of(Paragraph(words))
    if passage.off_record:
        return Row(title, "Off the record", [TextRun(one_line(words), off_record=True)])
    # A highlight reads as its quote will, so that no one takes marked words for usable.
    body = [TextRun(one_line(with_omissions(words)))]
    aside, footer = "✓ Checked" * is_checked(passage.words), footer_of(words[0])
    return Row(title or "Highlight", aside, body, footer, tip=footer)


class InterviewPanel(Panel):
    """The Interview tab. A task fills it once the edits pause, and only while it is in view."""

    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__("interview")
        self._workspace, self._editor = workspace, workspace.editor
        self._survey: Task[tuple[list[MarkedPassage], list[Talk]]] | None = None
        self.outdated = True
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_survey)

        self._passages: list[MarkedPassage] = []
        name = "Highlights and passages off the record"
        self.list = RowList(name, lambda: self._editor.theme, lines=2, footer=True)
        self.list.selectionModel().selectionChanged.connect(lambda: self._show_passage())
        self.list.clicked.connect(lambda: self._show_passage())
        self.list.activated.connect(self._play_passage)
        self._hint = label(_HINT, muted=True, wrap=True)
        self.speakers = _speakers_table()
        self.speakers.itemActivated.connect(self._rename)
        self._caveat = label("A question counts once its mark is accepted.", muted=True, wrap=True)
        self._export = button("Export Highlights…", actions["export_highlights"].trigger)

        column = QVBoxLayout(self)
        column.setContentsMargins(14, 14, 14, 12)
        column.addLayout(grid := QGridLayout())
        for number, (name, text) in enumerate(_BUTTONS.items()):
            grid.addWidget(button(text, actions[name].trigger), *divmod(number, 3))
        for widget in (self._hint, self.list, self._export, self.speakers, self._caveat):
            column.addWidget(widget, int(widget is self.list))
        self._editor.transcript.listeners.append(self._changed)

    def release(self) -> None:
        self._editor.transcript.listeners.remove(self._changed)
        self._timer.stop()

    def _changed(self, change: Change) -> None:
        self.outdated = True
        self._cancel_survey()
        if len(change.old) != len(change.new):  # The notice's offer knows the quote by its place.
            self._workspace.notices.dismiss(QUOTE_NOTICE)
        if self.isVisible():
            self._timer.start(_QUIET_MS)

    def showEvent(self, _: QShowEvent) -> None:
        self._timer.start(0)

    def _start_survey(self) -> None:
        if self.outdated and self.isVisible():
            self._cancel_survey()
            words, tasks = list(self._editor.transcript.words), self._workspace.session.tasks
            self._survey = tasks.start(lambda _: _survey(words), lambda found: self._show(*found))

    def _cancel_survey(self) -> None:
        if self._survey:
            self._survey.cancel()

    def _show(self, found: list[MarkedPassage], talks: list[Talk]) -> None:
        self.outdated = False
        self._passages = found
        with QSignalBlocker(self.list.selectionModel()):
            self.list.show_rows(len(found), lambda number: _row_of(found[number]))
        self._hint.setVisible(not found)
        self._export.setEnabled(any(not each.off_record for each in found))
        worker = self._workspace.session.worker
        self._caveat.setVisible(worker.busy or worker.count() > 0)
        self._show_talk(talks)

    def _show_talk(self, talks: Sequence[Talk]) -> None:
        """Without times, the share is that of the words."""
        table, time = self.speakers, sum(talk.milliseconds for talk in talks)
        table.clear()
        table.headerItem().setText(1, "Time" if time else "Words")
        for talk in talks:
            share = talk.milliseconds / time if time else talk.words / sum(t.words for t in talks)
            amount = clock(talk.milliseconds) if time else f"{talk.words:,}"
            figures = [amount, f"{share:.0%}", f"{talk.turns:,}", f"{talk.questions:,}"]
            item = QTreeWidgetItem(table, [talk.speaker or "No name", *figures])
            item.setData(0, Qt.ItemDataRole.UserRole, talk.speaker)
            for column in range(1, table.columnCount()):
                for each in (item, table.headerItem()):
                    each.setTextAlignment(column, _FIGURES)
        rows = min(len(talks), _SPEAKERS_IN_VIEW) * table.sizeHintForRow(0)
        table.setFixedHeight(table.header().sizeHint().height() + rows + 6)

    def _show_passage(self) -> range | None:
        if self.outdated:
            self._timer.stop()
            self._show(*_survey(self._editor.transcript.words))
        if (row := self.list.currentIndex().row()) < 0:
            return None
        self._editor.select_words(span := self._passages[row].span)
        return span

    def _play_passage(self) -> None:
        if span := self._show_passage():
            self._editor.setFocus()
            start = self._editor.transcript.words[span.start].start
            if start is not None and self._workspace.transport.player:
                self._workspace.transport.play_from(start)

    def _rename(self, item: QTreeWidgetItem) -> None:
        if name := item.data(0, Qt.ItemDataRole.UserRole):
            rename(self._editor, name)


def _speakers_table() -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName("Talk time, turns and questions by speaker")
    table.setRootIsDecorated(False)
    table.setHeaderLabels(["Speaker", "Time", "Share", "Turns", "Questions"])
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table
