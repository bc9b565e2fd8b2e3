"""Waits for a job on correction data, and tells the user if it fails."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from virgule.errors import VirguleError
from virgule.tasks import Progress
from virgule.ui import waiting
from virgule.ui.widgets import tell

_Result = TypeVar("_Result")


def wait_for(parent: QWidget, text: str, job: Callable[[Progress], _Result]) -> _Result | None:
    """Return None if the user cancelled it, or was told why it failed."""
    try:
        return waiting.wait_for(parent, text, job)
    except VirguleError as error:
        tell(parent, f"{error}.")
        return None
