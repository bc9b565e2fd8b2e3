"""Finds the speech model, and asks before it downloads one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from virgule.errors import VirguleError
from virgule.preferences import Preferences
from virgule.speech.recognise.models import MODELS, any_downloaded, from_folder
from virgule.tasks import Progress
from virgule.ui.widgets import ask
from virgule.ui.workspace.task_bar import TaskBar

OWN = "folder"


@dataclass
class SpeechPreferences(Preferences):
    """The speech model that was last chosen, and how fast it was on this machine."""

    FILE = "speech.json"

    size: str = ""
    """One of `MODELS`, or `OWN`."""
    folder: str = ""
    """The user's own model, ready to load."""
    pace: float = 0.0
    """Seconds of work for a second of sound, divided by the model's cost; 0 until measured."""
    speakers: bool = True


def present_model() -> Path | None:
    """Return the user's own model if that was chosen last, or else the best that is downloaded."""
    chosen = SpeechPreferences.load()
    own = Path(chosen.folder) if chosen.folder and Path(chosen.folder).is_dir() else None
    return own if own and chosen.size == OWN else any_downloaded() or own


def choose_folder(parent: QWidget) -> Callable[[Progress], Path] | None:
    """Return the work that makes the chosen model ready, and remembers it."""
    if not (name := QFileDialog.getExistingDirectory(parent.window(), "Folder of a Whisper Model")):
        return None

    def work(progress: Progress) -> Path:
        folder, chosen = from_folder(Path(name), progress), SpeechPreferences.load()
        chosen.size, chosen.folder = OWN, str(folder)
        chosen.store()
        return folder

    return work


def obtain_model(
    bar: TaskBar,
    size: str,
    why: str,
    then: Callable[[], object],
    failed: Callable[[VirguleError], object],
) -> None:
    """Call `then` once the model is downloaded, or found in a folder that the user chose."""
    model = MODELS[size]
    question = f"{why}\n\nDownload {model.offer}, once? Nothing of yours is sent."
    answer = ask(bar.window(), question, "Download", "Choose Folder…")
    if answer == "Download":
        bar.run(f"Downloading {model.name}…", model.fetch, lambda _: then(), failed=failed)
    elif answer and (work := choose_folder(bar)):
        bar.run("Preparing the model…", work, lambda _: then(), failed=failed)
