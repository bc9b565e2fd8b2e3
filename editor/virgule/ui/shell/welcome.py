"""What the window shows while nothing is open."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout

from virgule.ui.widgets import Panel, button, label


class Welcome(Panel):
    def __init__(
        self, icon: QIcon, open_file: Callable[[], object], open_demo: Callable[[], object]
    ) -> None:
        super().__init__("welcome")
        picture = label()
        picture.setPixmap(icon.pixmap(72))
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(button("Open a Transcript…", open_file, primary=True))
        buttons.addWidget(button("Try the Demo", open_demo))
        buttons.addStretch()
        above = (
            picture,
            label("Drop a transcript here", scale=1.9),
            label("Virgule suggests its punctuation and capitals for you to review."),
        )
        below = label(
            "Text, Word, captions and recognisers' JSON all open.\n"
            "A recording of the same name opens with them.\n"
            "Nothing leaves this computer.",
            muted=True,
        )
        column = QVBoxLayout(self)
        column.setSpacing(14)
        column.addStretch(2)
        for each in (*above, below):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(each)
        column.insertLayout(1 + len(above), buttons)
        self._recent = QVBoxLayout()
        self._recent.setSpacing(0)
        column.addLayout(self._recent)
        column.addStretch(3)

    def show_recent(self, actions: Sequence[QAction]) -> None:
        while item := self._recent.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        if actions:
            self._recent.addWidget(label("Recent", muted=True), 0, Qt.AlignmentFlag.AlignCenter)
        for action in actions:
            link = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
            link.setText(action.text())
            link.clicked.connect(action.trigger)
            self._recent.addWidget(link, 0, Qt.AlignmentFlag.AlignCenter)
