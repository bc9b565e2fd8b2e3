"""Where the product's own files and the user's data are, and how a file is written safely."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from platformdirs import user_data_path

from virgule.errors import VirguleError

FROZEN: bool = getattr(sys, "frozen", False)
"""This is the stand-alone app."""
GET_TRAINING = (
    'the stand-alone app lacks it; in a clone, run pip install ".[train]", which shares its data'
    if FROZEN
    else 'in a clone, run pip install ".[train]"'
)
_DRAFT, _NOTES = ".virgule-", "drafts"
_DRAFT_NAME = re.compile(r"\.virgule-(?:(?P<earlier>[a-z0-9_]{8})|[0-9a-f]{32})")
_DRAFTED = re.compile(r"draft|highlight-\d+\.wav")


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
    with draft_folder(target.parent) as folder:
        draft = folder / "draft"
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, target)


def put_in_place(draft: Path, target: Path) -> None:
    """Move a draft to its name. Whoever could use the file that it replaces can use it too."""
    if target.exists():
        if sys.platform == "win32":
            import ctypes

            # Unlike a rename, this keeps the access list. A failure leaves the draft where it is.
            if ctypes.windll.kernel32.ReplaceFileW(str(target), str(draft), None, 0, None, None):
                return
        else:
            with suppress(OSError):  # Only a member of the group may do so.
                os.chown(draft, -1, target.stat().st_gid)
            shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Yield a hidden folder in `parent`, and delete it afterwards.

    A locked note in the data folder names it, so that `delete_stale_drafts` finds it after a kill.
    """
    delete_stale_drafts()
    folder = parent.absolute() / f"{_DRAFT}{os.urandom(16).hex()}"
    with ExitStack() as cleanup:
        with suppress(OSError):  # A file can be saved even where the data folder is unusable.
            note = user_folder(_NOTES) / folder.name
            cleanup.callback(_delete_note, note)
            file = cleanup.enter_context(note.open("xb", buffering=0))
            _lock(file, wait=True)
            file.write(os.fsencode(folder.parent))
        # On Windows 0o700 gives an owner-only access list, which a file keeps when it is moved out.
        folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700)
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def delete_stale_drafts(*folders: Path) -> None:
    """Delete what killed writes left anywhere, and in these folders old drafts with no note."""
    notes = []
    with suppress(OSError):
        notes = list((user_home() / _NOTES).glob(f"{_DRAFT}*"))
    for note in notes:
        with suppress(OSError):
            with note.open("r+b") as file:
                _lock(file, wait=False)
                parent = os.fsdecode(file.read())
            if parent or _is_old(note):
                note.unlink()  # Windows refuses while the writer has it open.
            if parent:
                shutil.rmtree(Path(parent, note.name))
    for folder in folders:
        with suppress(OSError):
            for draft in folder.glob(f"{_DRAFT}*/"):
                # Release 0.1.0 kept no notes. A newer draft may be another computer's, in use.
                found = _DRAFT_NAME.fullmatch(draft.name)
                ours = found and all(_DRAFTED.fullmatch(each.name) for each in draft.iterdir())
                if found and ours and (found["earlier"] or _is_old(draft)):
                    shutil.rmtree(draft, ignore_errors=True)


def _delete_note(note: Path) -> None:
    with suppress(OSError):
        note.unlink()


def _is_old(path: Path) -> bool:
    return path.stat().st_mtime < time.time() - 86_400


def _lock(file: IO[bytes], wait: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
