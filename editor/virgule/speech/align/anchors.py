"""Goes once through the recording, and keeps the runs of words that are surely there."""

from collections.abc import Sequence

from virgule.speech.align.position import Locator
from virgule.speech.align.search import Found, Said, search
from virgule.speech.align.senone_scores import FrameScores, hear
from virgule.speech.sound import Sound
from virgule.tasks import Progress
from virgule.transcript.ordered_run import longest_ordered_run

_CHUNK, _UNSETTLED, _OVERLAP = 3000, 200, 500
"""In frames. What is found at the very end of a chunk may have been cut short."""
_WORDS_AHEAD = 200
_LONGEST_PAUSE_IN_RUN = 150
# Text that is not in the recording fits at about -1 a phone, and its best runs reach about 20.
_ALLOWANCE, _SURE = 0.3, 30.0


def anchors(
    words: Sequence[Said], sound: Sound, frames: range, progress: Progress
) -> dict[int, Found]:
    locator = Locator(words)
    sightings: list[tuple[int, Found]] = []
    at, expected = frames.start, 0
    while at < frames.stop:
        progress((at - frames.start) / len(frames))
        last = at + _CHUNK + _OVERLAP >= frames.stop
        heard = hear(sound, range(at, frames.stop if last else at + _CHUNK))
        found = _sure_from(expected, words, heard)
        for place in () if found else locator.places(heard):
            if found := _sure_from(place, words, heard):
                break
        limit = heard.frames.stop - (0 if last else _UNSETTLED)
        if settled := [(number, each) for number, each in found.items() if each.stop <= limit]:
            sightings += settled
            expected, at = settled[-1][0] + 1, settled[-1][1].stop
            if last and frames.stop - at < _OVERLAP:
                break
        else:
            at = frames.stop if last else heard.frames.stop - _OVERLAP
    # A trailer or a replay is out of the text's order.
    kept = longest_ordered_run([number for number, _ in sightings], distinct=True)
    return dict(sightings[at] for at in kept)


def _sure_from(first: int, words: Sequence[Said], heard: FrameScores) -> dict[int, Found]:
    if first >= len(words):
        return {}
    found = search(words[first : first + _WORDS_AHEAD], heard)
    return {first + number: each for number, each in _sure(found).items()}


def _sure(found: dict[int, Found]) -> dict[int, Found]:
    """Keep each unbroken run whose evidence is enough, less the ends that fit badly."""
    kept: dict[int, Found] = {}
    run: list[int] = []
    total = peak = 0.0
    for number, each in found.items():
        follows = run and number == run[-1] + 1
        if not follows or each.start - found[run[-1]].stop > _LONGEST_PAUSE_IN_RUN:
            run, total, peak = [], 0.0, 0.0
        run.append(number)
        total += (each.fit + _ALLOWANCE) * each.phones
        if total >= max(peak, _SURE):
            kept |= {member: found[member] for member in run}
        peak = max(peak, total)
        if total <= max(peak - _SURE, 0):
            run, total, peak = [], 0.0, 0.0
    return kept
