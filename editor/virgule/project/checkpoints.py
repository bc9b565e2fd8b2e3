"""Where interrupted transcriptions keep their words, and how those are erased."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from virgule.project.catalogue import Family
from virgule.project.likeness import shingles
from virgule.storage import user_home

FOLDER, _KEPT_DAYS = "unfinished", 14
_LEAST_SHARE = 0.1
"""Of its runs of words. It is low, as another model may have heard the recording otherwise."""


def delete_old_checkpoints() -> None:
    for path in _files():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_DAYS * 86_400:
                path.unlink()


def delete_checkpoints(document: Family | None) -> int:
    """Erase those that hold a document's words, or with None all. Return how many."""
    likeness, erased = document and document.likeness, 0
    for path in _files():
        with suppress(OSError):
            if not document or (likeness and likeness.holds(shingles(_texts(path)), _LEAST_SHARE)):
                path.unlink()
                erased += 1
    return erased


def _files() -> list[Path]:
    return list((user_home() / FOLDER).glob("*.jsonl"))


def _texts(path: Path) -> Iterator[str]:
    """Each line begins with a list of words, and each word with its text."""
    for line in path.read_bytes().splitlines():
        with suppress(ValueError, TypeError, LookupError):
            yield from (str(word[0]) for word in json.loads(line)[0])
