"""The dialog that offers to transcribe a recording."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from virgule.errors import counted
from virgule.session.transcription import Unfinished
from virgule.speech.limits import MOST_SPEAKERS
from virgule.speech.recognise.models import LANGUAGES, MODELS, default_size, usual_pace
from virgule.ui.dialogs.speech_model import OWN, SpeechPreferences
from virgule.ui.widgets import label

_NO_SPEAKERS = -1


def about(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 90:
        return f"about {minutes} min" if minutes else "under a minute"
    return f"about {minutes / 60:.1f} hours".replace(".0", "")


class Offer(QDialog):
    """Asks for the quality, the language and the speakers. Accepting consents to the download."""

    def __init__(
        self, parent: QWidget, recordings: Sequence[Path], ms: int, state: Unfinished, refusal: str
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Transcribe")
        self._sizes = [*MODELS, OWN]
        self._group = QButtonGroup(self)
        self._languages, self._speakers = _languages(state.language), _speakers(state)
        form = QFormLayout()
        form.addRow("&Language", self._languages)
        form.addRow("&Speakers", self._speakers)
        self._note = label(muted=True, wrap=True)
        self._note.setMinimumHeight(2 * self._note.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox()
        self._go = buttons.addButton("Transcribe", QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setProperty("primary", True)
        buttons.addButton(refusal, QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        several = len(recordings) > 1
        name = counted(len(recordings), "recording") if several else recordings[0].name
        column = QVBoxLayout(self)
        column.setSpacing(14)
        column.addWidget(label(f"Transcribe {name}", scale=1.3, wrap=True))
        column.addLayout(self._qualities(ms))
        column.addLayout(form)
        column.addWidget(self._note)
        column.addWidget(buttons)
        self._group.idToggled.connect(self._describe)
        self._describe()
        self._group.button(self._group.checkedId()).setFocus()

    def _qualities(self, ms: int) -> QGridLayout:
        chosen, grid = SpeechPreferences.load(), QGridLayout()
        pace, usual = chosen.pace or usual_pace(), default_size()
        grid.setHorizontalSpacing(22)
        for column, title in enumerate(("Quality", "Time here", "Download")):
            grid.addWidget(label(title, muted=True), 0, column)
        for row, model in enumerate(MODELS.values(), 1):
            title = f"{model.size.title()}: {model.quality}" + " (recommended)" * (
                model.size == usual
            )
            self._group.addButton(choice := QRadioButton(title), row - 1)
            facts = (
                about(pace * model.cost * ms / 1000),
                "done" if model.found() else f"{model.megabytes:,} MB",
            )
            choice.setAccessibleDescription(f"Takes {facts[0]}. Download: {facts[1]}.")
            for column, cell in enumerate((choice, *map(label, facts))):
                grid.addWidget(cell, row, column)
        self._group.addButton(own := QRadioButton("A model in a folder…"), len(MODELS))
        grid.addWidget(own, len(MODELS) + 1, 0)
        first = chosen.size if chosen.size in self._sizes else usual
        self._group.button(self._sizes.index(first)).setChecked(True)
        return grid

    def _describe(self) -> None:
        model = MODELS.get(self.model_size)
        private = "The recording never leaves this computer."
        if model and not model.found():
            self._go.setText("Download and Transcribe")
            self._note.setText(f"This downloads {model.offer}, once. {private}")
        else:
            self._go.setText("Transcribe")
            self._note.setText(f"You can edit and listen while the words come in. {private}")

    @property
    def model_size(self) -> str:
        return self._sizes[self._group.checkedId()]

    @property
    def wishes(self) -> Unfinished:
        count = self._speakers.currentData()
        language = self._languages.currentData()
        return Unfinished(0, language, count != _NO_SPEAKERS, count if count > 0 else None)


def _languages(present: str | None) -> QComboBox:
    box = QComboBox()
    box.addItem("Find from the sound", None)
    known = ((QLocale.codeToLanguage(code), code) for code in LANGUAGES)
    for name, code in sorted((QLocale.languageToString(each), code) for each, code in known):
        box.addItem(name, code)
    box.setCurrentIndex(max(box.findData(present), 0))
    return box


def _speakers(present: Unfinished) -> QComboBox:
    box = QComboBox()
    box.addItem("Find how many there are", 0)
    box.addItem("Do not tell them apart", _NO_SPEAKERS)
    for count in range(1, MOST_SPEAKERS + 1):
        box.addItem(str(count), count)
    box.setCurrentIndex(
        max(box.findData((present.speaker_count or 0) if present.speakers else _NO_SPEAKERS), 0)
    )
    return box
