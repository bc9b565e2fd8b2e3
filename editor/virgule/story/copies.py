"""Tells which files are one document, and where one file repeats another's secrets."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from virgule.project.likeness import RUN_WORDS
from virgule.story.reading import Flags, Reading

_SAMPLE_SIZE = 48
_SHINGLES_IN_A_ROW = 4
"""Eight words. Fewer are often the same by chance."""
_Shingles = NDArray[np.uint32]


def stand_ins(readings: Sequence[Reading], shown: Collection[Path]) -> dict[Reading, Reading]:
    """Map each file to the one that is listed and searched in its place, if there is one.

    A project stands for its original and its exports, and any file for a copy that has fewer
    words off the record. Earlier readings are preferred, and those in `shown` stay.
    """
    found: dict[Reading, Reading] = {}
    samples = [_sample(each.shingles) for each in readings]
    owners = np.repeat(np.arange(len(readings)), list(map(len, samples)))
    pooled = np.concatenate([np.empty(0, np.uint32), *samples])
    order = np.argsort(pooled)  # Sorted values are looked up several times as fast.
    owners, pooled = owners[order], pooled[order]
    for keeper in sorted(readings, key=lambda each: -each.secrets):
        if keeper in found or not (keeper.is_project or keeper.secrets):
            continue
        held = np.bincount(owners, _among(pooled, np.sort(keeper.shingles)), len(readings))
        for other, sample, count in zip(readings, samples, held.tolist(), strict=True):
            outranked = (other.secrets, other.is_project) < (keeper.secrets, keeper.is_project)
            is_free = outranked and other not in found and other.path not in shown
            if is_free and _is_copy(other, keeper, count / max(len(sample), 1)):
                found[other] = keeper
    return found


def _is_copy(other: Reading, keeper: Reading, share: float) -> bool:
    """`share` of the other's text is the keeper's. With secrets at stake, less proof will do."""
    if other.identity == keeper.identity or share > (0.5 if keeper.secrets else 0.9):
        return True
    if not are_namesakes(other.path, keeper.path):
        return not len(other.shingles) and _letters(other) == _letters(keeper)
    # The user may have cut or rewritten much. But the next download may also take the same name.
    sample = _sample(keeper.shingles)
    too_short = min(len(sample), len(other.shingles)) < _SAMPLE_SIZE
    return too_short or max(share, float(np.isin(sample, other.shingles).mean())) > 0.1


def _letters(reading: Reading) -> str:
    """Enough of them to tell a text that is too short for a shingle."""
    return "".join(filter(str.isalnum, reading.folded[:200]))


def are_namesakes(path: Path, other: Path) -> bool:
    return path.stem == other.stem and path.parent == other.parent


def _sample(shingles: _Shingles) -> _Shingles:
    return shingles[:: max(len(shingles) // _SAMPLE_SIZE, 1)]


def _among(values: _Shingles, ordered: _Shingles) -> Flags:
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Flags = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


class SecretPassages:
    """What is off the record in any of some files, with the words around it."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self._sources = [each for each in readings if each.secrets and len(each.shingles)]
        keys, flags = [np.empty(0, np.uint32)], [np.empty((0, RUN_WORDS), bool)]
        for source in self._sources:
            windows = sliding_window_view(source.off_record[source.spoken], RUN_WORDS)
            reach = np.ones(2 * _SHINGLES_IN_A_ROW - 1)
            near = np.convolve(windows.any(axis=1), reach)[_SHINGLES_IN_A_ROW - 1 :] > 0
            keys.append(source.shingles[near[: len(windows)]])
            flags.append(windows[near[: len(windows)]])
        order = np.argsort(np.concatenate(keys))
        self._keys, self._flags = np.concatenate(keys)[order], np.concatenate(flags)[order]
        self._owners = np.repeat(np.arange(-1, len(self._sources)), list(map(len, keys)))[order]

    def marked_in(self, reading: Reading) -> Flags:
        """Flag the words that are off the record here, or in the same passage of another file."""
        own = self._sources.index(reading) if reading in self._sources else -1
        theirs, marked = self._owners != own, reading.off_record.copy()
        keys, flags = self._keys[theirs], self._flags[theirs]
        shared = _among(reading.shingles, keys)
        if shared.sum() < _SHINGLES_IN_A_ROW:
            return marked
        starts = np.flatnonzero(sliding_window_view(shared, _SHINGLES_IN_A_ROW).all(axis=1))
        for at in np.unique(starts[:, None] + np.arange(_SHINGLES_IN_A_ROW)):
            key = reading.shingles[at]
            rows = flags[keys.searchsorted(key) : keys.searchsorted(key, "right")]
            marked[reading.spoken[at : at + RUN_WORDS]] |= rows.any(axis=0)
        return marked
