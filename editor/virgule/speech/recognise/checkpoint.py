"""Keeps what has been recognised on disk, so that an interrupted run can go on."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from virgule.project.checkpoints import FOLDER, delete_old_checkpoints
from virgule.speech.recognise.job import Instalment, TranscriptionJob
from virgule.storage import user_folder, user_home
from virgule.transcript.word import Word

_FIELDS = ("text", "space", "start", "end", "confidence", "language")


class Checkpoint:
    """A line of JSON for each part. It is only a cache, so failing to keep it stops nothing."""

    def __init__(self, job: TranscriptionJob) -> None:
        delete_old_checkpoints()
        identity = (_version(job.audio), _version(job.model / "model.bin"), job.language, job.terms)
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
        self._path = user_home() / FOLDER / f"{name}.jsonl"
        self._begun = False

    def parts(self) -> list[Instalment]:
        """A line that a kill cut short is dropped, and cut from the file."""
        parts: list[Instalment] = []
        with suppress(OSError), self._path.open("r+b") as file:
            whole = 0
            with suppress(ValueError, TypeError):
                while (line := file.readline()).endswith(b"\n"):
                    rows, language, until = json.loads(line)
                    words = [Word(0, **dict(zip(_FIELDS, row, strict=True))) for row in rows]
                    if not parts or until > parts[-1].until:  # Two runs may have written.
                        parts.append(Instalment(words, language, until))
                    whole += len(line)
            file.truncate(whole)
        self._begun = bool(parts)
        return parts

    def add(self, part: Instalment) -> None:
        rows = [[getattr(word, field) for field in _FIELDS] for word in part.words]
        with suppress(OSError):
            if self._begun and not self._path.exists():
                return  # It was erased meanwhile, and a later run must not begin in the middle.
            self._begun = True
            user_folder(FOLDER)
            with self._path.open("a", encoding="ascii") as file:
                file.write(json.dumps([rows, part.language, part.until]) + "\n")
                file.flush()
                os.fsync(file.fileno())

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def _version(path: Path) -> object:
    with suppress(OSError):
        return path.resolve(), path.stat().st_size, path.stat().st_mtime_ns
    return path
