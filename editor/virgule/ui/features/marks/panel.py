"""The rows of choices in the Review tab."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from virgule.ui.widgets import button, label

_Option = TypeVar("_Option")


class ChoiceRow(Generic[_Option]):
    """A title over a button for each option, of which the one in force is pressed."""

    def __init__(
        self,
        column: QVBoxLayout,
        title: str,
        options: Mapping[_Option, tuple[str, str]],
        choose: Callable[[_Option], object],
    ) -> None:
        """`options` gives each one's name and its explanation."""
        self.title, self.buttons = label(title, muted=True), {}
        column.addSpacing(6)
        column.addWidget(self.title)
        column.addLayout(row := QHBoxLayout())
        row.setSpacing(4)
        for option, (name, explanation) in options.items():
            self.buttons[option] = each = button(name, partial(choose, option))
            each.setCheckable(True)
            each.setToolTip(explanation)
            each.setAccessibleName(f"{title} {name}")
            row.addWidget(each)

    def show(self, chosen: _Option | None) -> None:
        for option, each in self.buttons.items():
            each.setChecked(option == chosen)
