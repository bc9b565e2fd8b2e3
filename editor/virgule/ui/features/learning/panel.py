"""The Learning tab: what is queued, what each version gained, and the acceptance rate."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QProgressBar,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from virgule.learning.summary import READ, Model, Survey
from virgule.session.session import Session
from virgule.ui.context import Context
from virgule.ui.features.learning import operations
from virgule.ui.features.learning.plot import AcceptancePlot
from virgule.ui.widgets import button, counted, label


def _heading(text: str) -> QLabel:
    heading = label(text)
    font = heading.font()
    font.setBold(True)
    heading.setFont(font)
    heading.setContentsMargins(0, 4, 0, 0)
    return heading


def _row(*widgets: QWidget, stretched: int | None = None) -> QHBoxLayout:
    row = QHBoxLayout()
    for number, widget in enumerate(widgets):
        row.addWidget(widget, int(stretched in (None, number)))
    return row


class LearningPanel(QScrollArea):
    """The Learning tab."""

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._context, self._scheduler, commands = context, session.scheduler, context.commands
        self._listed: list[Model] = []
        self.profile = QComboBox(minimumContentsLength=8)
        self.profile.setAccessibleName("Profile")
        self.profile.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.profile.textActivated.connect(partial(operations.switch_profile, context))
        self.queued, self.message = label(), label(muted=True, wrap=True)
        self.excluded = QCheckBox("Do not learn from this document")
        self.excluded.clicked.connect(lambda: commands["do_not_learn"].trigger())
        self._quick = button("Learn Now", commands["learn"].trigger, primary=True)
        self._deep = button("Learn Deeply…", commands["learn_deeply"].trigger)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of learning")
        self._stop = button("Stop", context.profile.learner.cancel)
        self.versions = QTreeWidget()
        self.versions.setRootIsDecorated(False)
        self.versions.setAccessibleName("Versions")
        self.versions.setHeaderLabels(["Version", "Learned", "Errors"])
        self.versions.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.versions.setFixedHeight(5 * self.fontMetrics().height())
        self.versions.itemActivated.connect(self._use)
        self.versions.currentItemChanged.connect(self._enable_use)
        self._use_button = button("Use This Version", self._use)
        self.plot = AcceptancePlot()

        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(18, 14, 18, 12)
        new = button("New…", commands["profile"].trigger)
        column.addLayout(_row(label("Profile"), self.profile, new, stretched=1))
        for widget in (_heading("Queue"), self.queued, self.excluded):
            column.addWidget(widget)
        column.addLayout(_row(self._quick, self._deep))
        column.addLayout(_row(self.progress, self._stop, stretched=0))
        column.addWidget(self.message)
        column.addWidget(_heading("Versions"))
        column.addWidget(self.versions)
        column.addLayout(
            _row(self._use_button, button("Corrections…", commands["corrections"].trigger))
        )
        column.addWidget(_heading("Suggestions accepted"))
        column.addWidget(self.plot)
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
        self.progress.setValue(int(100 * learner.progress))
        for widget in (self.progress, self._stop):
            widget.setVisible(learner.running)
        for widget in (self._quick, self._deep):
            widget.setVisible(not learner.running)
        self.message.setText(learner.message)
        self.message.setVisible(bool(learner.message))

    def show_survey(self, survey: Survey) -> None:
        if survey.profiles != [self.profile.itemText(at) for at in range(self.profile.count())]:
            self.profile.clear()
            self.profile.addItems(survey.profiles)
        self.profile.setCurrentText(survey.profile)
        totals = survey.totals.copy()
        read, bulk = totals.pop(READ, 0), totals.pop("bulk", 0)
        lines = [
            f"{counted(totals.total(), 'decision')}, {counted(read, 'word')} read",
            f"{counted(sum(survey.waiting.values()), 'word')} waiting to be learned",
            *[f"{bulk:,} accepted in bulk, not learned from"] * bool(bulk),
        ]
        self.queued.setText("\n".join(lines))
        self._deep.setText("Resume Deeply…" if survey.can_resume else "Learn Deeply…")
        self.plot.show_rates(survey.rates, [each for _, each, _ in survey.models if each])
        if survey.models != self._listed:
            self._list(survey.models)

    def _list(self, models: list[Model]) -> None:
        self.versions.clear()
        self._listed = models
        several = len({pack for pack, *_ in models}) > 1
        for pack, version, in_use in models:
            name = f"{version.number}, {version.kind}" if version else "Base"
            item = QTreeWidgetItem([f"{pack.name} " * several + name + " (in use)" * in_use])
            if version:
                item.setText(1, f"{datetime.fromtimestamp(version.time):%Y-%m-%d}")
                item.setText(2, f"−{version.gain:.0%}")
                tip = (
                    f"Learned from {counted(version.words, 'word')}. Of {version.held_back:,} held "
                    f"back, it got {version.wrong_after:,} wrong, and the model before it "
                    f"{version.wrong_before:,}."
                )
                if version.base != pack.id:
                    item.setText(2, "Terms only")
                    tip = "Learned on an earlier pack, so only its names and terms apply."
                for column in range(self.versions.columnCount()):
                    item.setToolTip(column, tip)
            self.versions.addTopLevelItem(item)
            if in_use and not self.versions.currentItem():
                self.versions.setCurrentItem(item)

    def _chosen(self) -> Model | None:
        row = self.versions.currentIndex().row()
        return self._listed[row] if 0 <= row < len(self._listed) else None

    def _enable_use(self) -> None:
        self._use_button.setEnabled(bool((chosen := self._chosen()) and not chosen.in_use))

    def _use(self) -> None:
        if chosen := self._chosen():
            operations.use(self._context, chosen)
