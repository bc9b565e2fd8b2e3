"""The Captions tab."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from virgule.captions.presets import preset_files
from virgule.errors import counted
from virgule.ui.features.captions.boundaries import Boundaries
from virgule.ui.features.captions.cue_list import CueList
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.widgets import button, label

_BUTTONS = {"Split": "split", "Merge": "merge", "Retime…": "retime", "Shift…": "shift"}
_MENU = ("play", "retime", "shift", "merge", "balance", "fit")
_CATCH_UP_MS = 30


class CaptionPanel(QWidget):
    """The preset, the count of problems, and the list of captions unless the main area is one."""

    def __init__(self, model: CaptionModel, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._model = model
        self.boundaries = Boundaries(model)
        self.presets = QComboBox()
        self.presets.setAccessibleName("Preset")
        self.presets.textActivated.connect(model.choose_preset)
        self.summary = label(wrap=True)
        self.list = CueList(model)
        self.list.activated.connect(commands["caption_play"].trigger)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions([commands[f"caption_{name}"] for name in _MENU])
        self._recut = button("Re-cut…", commands["caption_recut"].trigger)
        self._next = button("Next Problem", commands["caption_problem"].trigger)
        self._view = button("Caption View", commands["caption_view"].trigger)
        self.details = label(wrap=True)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tools = [
            button(text, commands[f"caption_{name}"].trigger) for text, name in _BUTTONS.items()
        ]
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 8)
        rows: list[list[QWidget]] = [
            [self.presets, button("Edit…", commands["caption_limits"].trigger), self._recut],
            [self.summary, self._next],
            [self.list, self.details],
            [self._view, button("Report…", commands["caption_report"].trigger)],
            [*self._tools],
        ]
        for widgets in rows:
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget, int(widget in (self.presets, self.summary)))
            column.addLayout(row, int(self.list in widgets))
        self.setFocusProxy(self.list)
        self._soon = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._soon.timeout.connect(self.catch_up)
        self._checking = QTimer(self, singleShot=True, interval=5)
        self._checking.timeout.connect(self._count)
        model.changed.connect(self._outdate)
        model.editor.cursorPositionChanged.connect(self._outdate)
        model.editor.selectionChanged.connect(self._outdate)

    def showEvent(self, event: QShowEvent) -> None:
        self.boundaries.set_shown(True)
        self._list_presets()
        self.catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        self._soon.stop()
        self._checking.stop()
        self.boundaries.set_shown(False)

    def _list_presets(self) -> None:
        self.presets.clear()
        self.presets.addItems(sorted(preset_files()))

    def _outdate(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def catch_up(self) -> None:
        model, rules, count = self._model, self._model.rules, len(self._model.track)
        if self.presets.findText(model.preset_name) < 0:
            self._list_presets()
        self.presets.setCurrentText(model.preset_name)
        self.presets.setToolTip(
            f"{counted(rules.lines, 'line')} of {rules.line_length} characters · "
            f"{rules.reading_speed:g} characters a second · "
            f"{rules.shortest_ms / 1000:.2g}–{rules.longest_ms / 1000:g} s · "
            f"{model.rate.name} fps"
        )
        self._recut.setText("Re-cut…" if count else "Cut…")
        for tool in self._tools:
            tool.setEnabled(bool(count))
            tool.setVisible(model.editor.mirror.rows is None)  # The picture needs the room.
        in_view = model.editor.mirror.rows is not None
        self._view.setText("Text View" if in_view else "Caption View")
        self.list.setVisible(not in_view)
        self.details.setVisible(in_view)
        if in_view and count:
            found = [f"{problem.text}." for problem in model.problems(model.row)]
            self.details.setText("\n".join(found))
            self.details.setToolTip(self.details.text())  # A low window clips it.
        else:
            self.list.catch_up()
        self._count()

    def _count(self) -> None:
        count, faulty = len(self._model.track), self._model.count_faulty()
        if faulty is None:
            self._checking.start()
        verdict = "checking…" if faulty is None else f"{faulty:,} to fix" if faulty else "all pass"
        none = "There are no captions yet. Settle the punctuation first, then cut them."
        self.summary.setText(f"{counted(count, 'caption')} · {verdict}" if count else none)
        self._next.setVisible(bool(count))
        self._next.setEnabled(faulty != 0)
