"""The Learning tab: what is queued, what was learned, and which version is in use."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from virgule.learning.summary import ListedModel, Survey
from virgule.session.session import Session
from virgule.ui.context import Context
from virgule.ui.features.learning import operations
from virgule.ui.features.learning.lesson_list import LessonList
from virgule.ui.widgets import button, label

_UNTICK = "Untick one, and it is no longer followed."
_NOTHING_YET = (
    "Nothing yet. A name or a misheard word is learned from one correction, and a habit about "
    "commas from five like decisions."
)
_NO_VERSION = "A learned version takes over only if it gets fewer of your words wrong."


def _heading(text: str) -> QLabel:
    heading = label(text)
    font = heading.font()
    font.setBold(True)
    heading.setFont(font)
    heading.setContentsMargins(0, 4, 0, 0)
    return heading


def _choice(name: str) -> QComboBox:
    choice = QComboBox(minimumContentsLength=8)
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


def _row(*widgets: QWidget, stretched: int | None = None) -> QHBoxLayout:
    row = QHBoxLayout()
    for number, widget in enumerate(widgets):
        row.addWidget(widget, int(stretched in (None, number)))
    return row


def _switch(session: Session, key: str, on: bool) -> None:
    session.profile.switch_lesson(key, on)
    session.findings.recall(session.profile)


class LearningPanel(QScrollArea):
    """The Learning tab."""

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._context, self._scheduler, commands = context, session.scheduler, context.commands
        self._listed: list[ListedModel] = []
        self.profile, self.versions = _choice("Profile"), _choice("The model in use")
        self.profile.textActivated.connect(partial(operations.switch_profile, context))
        self.queued, self.message = label(wrap=True), label(muted=True, wrap=True)
        self.excluded = QCheckBox("Do not learn from this document")
        self.excluded.clicked.connect(lambda: commands["do_not_learn"].trigger())
        self._quick = button("Learn Now", commands["learn"].trigger, primary=True)
        self._deep = button("Learn Deeply…", commands["learn_deeply"].trigger)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of learning")
        self._stop = button("Stop", context.profile.learner.cancel)
        self.lessons = LessonList(partial(_switch, session))
        self._hint, self.record = label(muted=True, wrap=True), label(muted=True, wrap=True)
        self.versions.activated.connect(lambda row: operations.use(context, self._listed[row]))

        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(18, 14, 18, 12)
        new = button("New…", commands["profile"].trigger)
        column.addLayout(_row(label("Profile"), self.profile, new, stretched=1))
        column.addWidget(_heading("What Virgule has learned"))
        column.addWidget(self._hint)
        column.addWidget(self.lessons, 1)
        widget: QWidget
        for widget in (_heading("Model"), self.versions, self.record):
            column.addWidget(widget)
        column.addLayout(_row(self._quick, self._deep))
        column.addLayout(_row(self.progress, self._stop, stretched=0))
        browse = button("Corrections…", commands["corrections"].trigger)
        for widget in (
            self.message,
            _heading("Kept on this computer"),
            self.queued,
            self.excluded,
            browse,
        ):
            column.addWidget(widget)
        column.addStretch()
        self.setWidget(page)
        self.setFocusProxy(self.profile)
        self.show_progress()

    def showEvent(self, event: QShowEvent) -> None:
        self._scheduler.in_full = True
        self._scheduler.survey_soon()

    def hideEvent(self, event: QHideEvent) -> None:
        self._scheduler.in_full = False

    def show_progress(self) -> None:
        learner = self._context.profile.learner
        learning = learner.running and not learner.trial_only
        self.progress.setValue(int(100 * learner.progress))
        for widget in (self.progress, self._stop):
            widget.setVisible(learning)
        for widget in (self._quick, self._deep):
            widget.setVisible(not learning)
        self.message.setText(learner.message)
        self.message.setVisible(bool(learner.message))

    def show_survey(self, survey: Survey) -> None:
        if survey.profiles != [self.profile.itemText(at) for at in range(self.profile.count())]:
            self.profile.clear()
            self.profile.addItems(survey.profiles)
        self.profile.setCurrentText(survey.profile)
        self.queued.setText(f"{survey.totals}.")
        self._deep.setText("Resume Deeply…" if survey.can_resume else "Learn Deeply…")
        self._hint.setText(_UNTICK if survey.lessons else _NOTHING_YET)
        self.lessons.setVisible(bool(survey.lessons))
        self.lessons.show_lessons(survey.lessons)
        if survey.models != self._listed:
            self._list(survey.models)

    def _list(self, models: list[ListedModel]) -> None:
        self.versions.clear()
        self._listed = models
        several = len({each.pack for each in models}) > 1
        for row, (pack, version, in_use, _) in enumerate(models):
            name = "Base model"
            if version:
                day = datetime.fromtimestamp(version.time)
                name = f"Version {version.number}, {version.kind}, {day.day} {day:%b %Y}"
            self.versions.addItem(f"{pack.name}: " * several + name + " (in use)" * in_use)
            self.versions.setItemData(row, models[row].record, Qt.ItemDataRole.ToolTipRole)
        self.versions.setCurrentIndex(next(row for row, each in enumerate(models) if each.in_use))
        told = (m for m in models if m.version and (m.in_use or (m.trial and m.trial.lost)))
        lines = [
            f"{m.pack.name}: " * several
            + f"Version {m.version.number}. " * (not m.in_use)
            + m.record
            for m in told
            if m.version
        ]
        self.record.setText("\n".join(f"{line}." for line in lines) or _NO_VERSION)
