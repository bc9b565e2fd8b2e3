"""Finds the models that are not installed, and asks before it downloads one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from virgule.errors import VirguleError
from virgule.preferences import Preferences
from virgule.speech.downloads import Model
from virgule.ui.widgets import ask
from virgule.ui.workspace.task_bar import TaskBar


@dataclass
class ModelFolders(Preferences):
    FILE = "model-folders.json"

    folders: dict[str, str] = field(default_factory=dict)
    """Those that the user named, by model."""


def file_of(model: Model) -> Path | None:
    try:
        return model.in_folder(Path(ModelFolders.load().folders[model.name]))
    except (KeyError, TypeError, VirguleError):
        return model.found()


def obtain(
    bar: TaskBar,
    model: Model,
    why: str,
    then: Callable[[], None],
    failed: Callable[[VirguleError], None],
) -> None:
    """Call `then` once the model is downloaded, or found in a folder that the user chose."""

    def remember(_: None) -> None:
        ModelFolders(ModelFolders.load().folders | {model.name: folder}).store()
        then()

    question = f"{why}\n\nDownload {model.offer}, once? Nothing of yours is sent."
    answer = ask(bar.window(), question, "Download", "Choose Folder…")
    title = f"Folder with {model.file}"
    if answer == "Download":
        bar.run(f"Downloading {model.name}…", model.fetch, lambda _: then(), failed=failed)
    elif answer and (folder := QFileDialog.getExistingDirectory(bar.window(), title)):
        bar.run(
            "Checking the model…",
            lambda _: model.check(model.in_folder(Path(folder))),
            remember,
            failed=failed,
        )
