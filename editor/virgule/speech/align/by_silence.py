"""For languages with no acoustic model: lays the words over the stretches that hold speech."""

from collections.abc import Sequence
from itertools import accumulate, chain, groupby, pairwise

import numpy as np

from virgule.speech.errors import WrongRecordingError
from virgule.speech.sound import FRAME_MS, Integers, Sound, Spans
from virgule.tasks import Progress
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.transcript import Transcript

_FEWEST_FRAMES_A_WORD = 5
_BAND_HZ = (200, 3600)
_SHORTEST_PAUSE, _SHORTEST_SPEECH = 20, 6
_LEAST_CONTRAST_DB, _RANGE_DB = 8, 28
_VARIANCE_A_FRAME, _REACH_IN_WORDS = 6, 150
_COST_OF_BARE_PAUSE, _COST_AT_COMMA = 3.0, 0.7


def by_silence(
    transcript: Transcript, spoken: list[int], wanted: set[int], sound: Sound, progress: Progress
) -> Spans:
    """Words keep within their cue, their timed paragraph, or the gap between timed neighbours."""
    words, speech = transcript.words, _speech_frames(sound, progress)
    paragraphs = [0, *accumulate(word.has_hard_break and word.start is not None for word in words)]
    runs = groupby(spoken, lambda at: (at in wanted, words[at].cue, paragraphs[at]))
    times: Spans = {}
    for run in [list(run) for (is_wanted, *_), run in runs if is_wanted]:
        first, last = words[run[0]], words[run[-1]]
        earlier = (words[at].end for at in range(run[0] - 1, -1, -1))
        later = (words[at].start for at in range(run[-1] + 1, len(words)))
        start = next((t for t in chain([first.start], earlier) if t is not None), 0)
        end = next((t for t in chain([last.end], later) if t is not None), sound.frames * FRAME_MS)
        frames = range(start // FRAME_MS, end // FRAME_MS)
        if speech[frames.start : frames.stop].sum() >= _FEWEST_FRAMES_A_WORD * len(run):
            times |= zip(run, _spread([words[at].text for at in run], speech, frames), strict=True)
    if not times and len(wanted) == len(spoken):
        raise WrongRecordingError(sound.path, "it holds too little speech for this text")
    return times


def _speech_frames(sound: Sound, progress: Progress) -> np.ndarray:
    """Tell for each frame whether it is well above the recording's quietest."""
    band = (sound.frequencies > _BAND_HZ[0]) & (sound.frequencies < _BAND_HZ[1])
    powers = []
    for block in sound.blocks():
        progress(block.start / sound.frames)
        powers.append(sound.spectra(block)[:, band].sum(axis=1))
    levels = 10 * np.log10(np.concatenate(powers) + 1e-12)
    quiet, loud = np.percentile(levels, [3, 97])
    speech = levels > max(quiet + max(_LEAST_CONTRAST_DB, (loud - quiet) / 4), loud - _RANGE_DB)
    for start, stop in pairwise(_runs(speech).ravel()):
        speech[start:stop] |= stop - start < _SHORTEST_PAUSE
    for start, stop in _runs(speech):
        speech[start:stop] = stop - start >= _SHORTEST_SPEECH
    return np.asarray(speech)


def _runs(flags: np.ndarray) -> Integers:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _spread(texts: Sequence[str], speech: np.ndarray, frames: range) -> list[tuple[int, int]]:
    """Return each word's first frame and the one after its last. Someone must speak in `frames`."""
    runs = _runs(speech[frames.start : frames.stop]) + frames.start
    letters = np.cumsum([0, *(1 + sum(map(str.isalnum, text)) for text in texts)])
    cuts = _cuts(texts, letters, runs[:, 1] - runs[:, 0])
    times: list[tuple[int, int]] = []
    for (start, stop), (first, after) in zip(runs, pairwise(cuts), strict=True):
        edges = np.interp(letters[first : after + 1], letters[[first, after]], [start, stop])
        times += pairwise(map(int, edges))
    return times


def _cuts(texts: Sequence[str], letters: Integers, lengths: Integers) -> list[int]:
    """Choose the word at which each pause falls: at an even pace, and by choice after a mark."""
    spoken = letters * lengths.sum() / letters[-1]
    marks = [mark_after(text) for text in texts]
    costs = [
        0 if m.ends_sentence else _COST_OF_BARE_PAUSE if m is Mark.NONE else _COST_AT_COMMA
        for m in marks
    ]
    at_pause = np.array([0, *costs])
    places, totals, trail = np.array([0]), np.zeros(1), []
    for run, (length, elapsed) in enumerate(zip(lengths, np.cumsum(lengths), strict=True)):
        middle = int(np.searchsorted(spoken, elapsed))
        ends = np.arange(
            max(middle - _REACH_IN_WORDS, 0), min(middle + _REACH_IN_WORDS, len(texts)) + 1
        )
        ends = ends[-1:] if run == len(lengths) - 1 else ends
        expected = spoken[ends, None] - spoken[places]
        paths = totals + (expected - length) ** 2 / (2 * _VARIANCE_A_FRAME * (length + 30))
        paths[expected < 0] = np.inf
        trail.append((int(ends[0]), places[paths.argmin(axis=1)]))
        places, totals = ends, paths.min(axis=1) + at_pause[ends]
    cuts = [len(texts)]
    for first, origins in reversed(trail):
        cuts.append(int(origins[cuts[-1] - first]))
    return cuts[::-1]
