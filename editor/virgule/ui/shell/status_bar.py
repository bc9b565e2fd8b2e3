"""The line at the foot of the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar

from virgule.ui.widgets import label
from virgule.ui.workspace.workspace import Workspace

_WORDS_WORTH_A_BAR = 200


class StatusBar(QStatusBar):
    """Shows the counts, the features' status and the tagger's progress."""

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.summary, self._doing = _Summary(textFormat=Qt.TextFormat.PlainText), label()
        self.summary.setMinimumWidth(1)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(140)
        self.progress.setAccessibleName("Progress of finding suggestions")
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self._doing)
        self.addPermanentWidget(self.progress)
        self.setContentsMargins(8, 0, 12, 0)

    def describe(self, workspace: Workspace | None, others: list[str]) -> None:
        parts, working = [], False
        if workspace:
            worker, review = workspace.session.worker, workspace.session.review
            working = worker.busy and (review is None or review.untagged > _WORDS_WORTH_A_BAR)
            self.progress.setValue(int(100 * worker.progress))
            if review:
                here = review.pack_at(workspace.editor.caret_word())
                doubtful = len(review.doubts())
                parts = [
                    f"{review.count() + review.count_wordings():,} to review",
                    f"{doubtful:,} doubtful",
                    here.name if here else "no suggestions for this language",
                ]
            document = workspace.document
            parts.append("unsaved" if document.history.modified or not document.path else "saved")
            parts += filter(None, others)
        self.summary.setText(" · ".join(parts))
        self._doing.setText(f"Finding suggestions, {self.progress.value()}%" if working else "")
        self.progress.setVisible(working)


class _Summary(QLabel):
    """Ends in an ellipsis where the window is too narrow for it."""

    def paintEvent(self, _: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
