"""The sizes of Whisper: where each is kept, and how it gets there."""

import hashlib
import io
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from virgule.speech.errors import ModelError
from virgule.storage import user_folder, user_home
from virgule.tasks import Progress, part, unwatched

_FOLDER = "downloads"
_PUBLISHED_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin")
_ROOM_NEEDED = 1.6
"""Times the download, which is deleted only after it has been converted."""


@dataclass(frozen=True)
class Model:
    """One size of Whisper, as OpenAI publishes it on Hugging Face."""

    size: str
    name: str
    megabytes: int
    quality: str
    cost: float
    """Processor time, as a multiple of the tiny model's."""

    @property
    def offer(self) -> str:
        return f"openai/{self.name} ({self.megabytes:,} MB) from Hugging Face"

    def found(self) -> Path | None:
        """Return the model's folder if it has been downloaded."""
        folder = user_home() / _FOLDER / self.name
        return folder if folder.is_dir() else None

    def fetch(self, progress: Progress = unwatched) -> Path:
        """Call this only with the user's consent. A broken download leaves nothing behind."""
        try:
            with _staging(self.name, progress) as stage:
                if not self.found():
                    self._check_room(stage)
                    self._download(stage, part(progress, 0, 0.9))
                    _install(stage, stage, self.name, part(progress, 0.9, 1))
        except (OSError, ModelError) as error:
            raise ModelError(f"{self.offer} could not be downloaded: {_cause(error)}") from error
        return user_home() / _FOLDER / self.name

    def _check_room(self, folder: Path) -> None:
        free, needed = shutil.disk_usage(folder).free // 10**6, int(_ROOM_NEEDED * self.megabytes)
        if free < needed:
            raise ModelError(f"it needs {needed:,} MB in {user_home()}, and {free:,} MB are free")

    def _download(self, folder: Path, progress: Progress) -> None:
        # The other way of transfer runs on threads of its own, and could not be cancelled.
        os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import LocalEntryNotFoundError
        from huggingface_hub.utils.logging import set_verbosity
        from huggingface_hub.utils.tqdm import tqdm

        set_verbosity(logging.ERROR)
        received, total = 0.0, self.megabytes * 1e6

        class Watched(tqdm):
            monitor_interval = 0  # Or tqdm leaves a thread running.

            def __init__(self, *arguments: Any, **options: Any) -> None:
                options["file"] = io.StringIO()
                super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                nonlocal received
                received += n or 0
                progress(min(received / total, 1))

        try:
            for file in _PUBLISHED_FILES:
                hf_hub_download(
                    f"openai/{self.name}", file, local_dir=folder, token=False, tqdm_class=Watched
                )
        except LocalEntryNotFoundError as error:
            raise ModelError("Hugging Face cannot be reached; is there a connection?") from error
        except Exception as error:  # The hub's client raises those of its HTTP library.
            raise ModelError(_cause(error)) from error


MODELS = {
    model.size: model
    for model in (
        Model("tiny", "whisper-tiny", 151, "a rough draft", 1),
        Model("base", "whisper-base", 290, "fair, for clear speech", 2),
        Model("small", "whisper-small", 967, "good", 6),
        Model("medium", "whisper-medium", 3056, "very good", 18),
        Model("turbo", "whisper-large-v3-turbo", 1618, "nearly the best", 20),
        Model("large", "whisper-large-v3", 3087, "the best", 36),
    )
}
SIZE_FOR_ALIGNING = "base"
"""Larger sizes place words no better."""
_FOR_CHECKING = ("small", "turbo", "medium", "large", "base", "tiny")
"""In the order of choice for work beside a transcript, where more than small gains little."""


LANGUAGES = (
    "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha "
    "haw he hi hr ht hu hy id is it ja jv ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr "
    "ms mt my ne nl nn nb oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg "
    "th tk fil tr tt uk ur uz vi yi yo zh "
).split()
"""Those that every size knows."""
_PACE_ON_ONE_CORE, _PACE_ON_GPU = 0.035, 0.002


def usual_pace() -> float:
    """Guess the seconds of work for a second of sound, at a cost of 1."""
    return (
        _PACE_ON_GPU if has_gpu() else float(_PACE_ON_ONE_CORE / min(os.cpu_count() or 1, 8) ** 0.7)
    )


def has_gpu() -> bool:
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def default_size() -> str:
    """On a laptop's processor, small is the largest that is well ahead of real time."""
    return "turbo" if has_gpu() else "small"


def model_of_size(size: str) -> Model:
    if size not in MODELS:
        raise ModelError(f"there is no size {size!r}; the sizes are {', '.join(MODELS)}")
    return MODELS[size]


def any_downloaded() -> Path | None:
    return next(filter(None, (MODELS[size].found() for size in _FOR_CHECKING)), None)


def for_second_opinion(writer: str | None) -> list[Model]:
    """List the models that can check what the one of this name wrote, in the order of choice.

    A model repeats its own errors. One that is weaker than small mostly adds its own.
    """
    names = [model.name for model in MODELS.values()]
    least = min(names.index(writer) + 1 if writer in names else 0, list(MODELS).index("small"))
    models = (MODELS[size] for size in _FOR_CHECKING)
    return [each for each in models if each.name in names[least:] and each.name != writer]


def from_folder(folder: Path, progress: Progress = unwatched) -> Path:
    """Return the folder to load for a user's own. Published weights are converted once."""
    if all((folder / name).is_file() for name in _CONVERTED_FILES):
        return folder
    if missing := [name for name in _PUBLISHED_FILES if not (folder / name).is_file()]:
        raise ModelError(f"{folder}: not a Whisper model, as it lacks {', '.join(missing)}")
    weights = (folder / "model.safetensors").stat()
    identity = repr((folder.resolve(), weights.st_size, weights.st_mtime_ns))
    name = "converted-" + hashlib.sha256(identity.encode()).hexdigest()[:16]
    try:
        with _staging(name, progress) as stage:
            if not (user_home() / _FOLDER / name).is_dir():
                _install(folder, stage, name, progress)
    except (OSError, ModelError) as error:
        raise ModelError(f"{folder}: cannot be converted: {_cause(error)}") from error
    return user_home() / _FOLDER / name


@contextmanager
def _staging(name: str, progress: Progress) -> Iterator[Path]:
    """Lend one process at a time an empty folder. What a killed one left there is cleared."""
    from filelock import FileLock, Timeout

    stage = user_folder(_FOLDER) / f"{name}.partial"
    lock = FileLock(stage.with_suffix(".lock"))
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.1)
        except Timeout:
            progress(0)
    try:
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        lock.release()


def _install(source: Path, stage: Path, name: str, progress: Progress) -> None:
    from safetensors import SafetensorError

    from virgule.speech.recognise.conversion import convert

    (converted := stage / "converted").mkdir()
    try:
        convert(source, converted, progress)
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"its files are cut short or damaged ({_cause(error)})") from error
    converted.rename(stage.with_name(name))


def _cause(error: Exception) -> str:
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return text.strip().partition("\n")[0][:200].rstrip(".")
