"""A bar above the text that shows one long task, while the user goes on working."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtWidgets import QHBoxLayout, QProgressBar

from virgule.errors import VirguleError
from virgule.tasks import Progress, Task, Tasks
from virgule.ui.widgets import Panel, button, label

_STEPS = 1000
_Result = TypeVar("_Result")


class TaskBar(Panel):
    """Shows a task's progress, with a button that cancels it."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__("notice")
        self._tasks = tasks
        self._task: Task[Any] | None = None
        self._label, self._bar = label(), QProgressBar(maximum=_STEPS, textVisible=False)
        row = QHBoxLayout(self)
        row.setContentsMargins(16, 6, 10, 6)
        row.setSpacing(14)
        row.addWidget(self._label)
        row.addWidget(self._bar, 1)
        row.addWidget(button("Cancel", self.cancel))
        self._bar.setAccessibleName("Progress")
        self.hide()

    def is_busy(self) -> bool:
        return bool(self._task and self._task.active)

    def run(
        self,
        doing: str,
        work: Callable[[Progress], _Result],
        then: Callable[[_Result], object],
        *,
        failed: Callable[[VirguleError], object],
        each: Callable[[Any], object] | None = None,
    ) -> None:
        """Start a `Task` in place of the one that is shown."""
        self.cancel()
        self._task = self._tasks.start(work, then, each=each, failed=failed)
        self._label.setText(doing)
        self._bar.setValue(0)
        self.show()

    def follow(self) -> None:
        if self._task:
            self._bar.setValue(max(self._bar.value(), int(_STEPS * self._task.share)))
            self.setVisible(self.is_busy())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self.hide()
