"""Where the product's own files and the user's data are, and how a file is written safely."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from virgule.errors import VirguleError

FROZEN: bool = getattr(sys, "frozen", False)
"""This is the stand-alone app."""
GET_TRAINING = (
    'the stand-alone app lacks it; in a clone, run pip install ".[train]", which shares its data'
    if FROZEN
    else 'in a clone, run pip install ".[train]"'
)


def bundled(name: str) -> Path:
    """Find `models` or `resources`: inside the package once installed, else in the checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def user_home() -> Path:
    """Return the user's data folder, for reading. It may not exist."""
    return Path(os.environ.get("VIRGULE_HOME") or user_data_path("Virgule", appauthor=False))


def user_folder(name: str = "") -> Path:
    """Make and return the user's data folder, or one inside it. Only the user can read it."""
    home = user_home()
    for folder in (home, home / name):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home / name


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, keeping its permissions and any link to it."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device; a folder raises.
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise VirguleError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    # A private folder keeps the text from other users until the file has its own permissions.
    with tempfile.TemporaryDirectory(prefix=".virgule-", dir=target.parent) as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
