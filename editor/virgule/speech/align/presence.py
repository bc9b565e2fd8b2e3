"""Tells words that are hard to hear from words that are not there."""

from collections.abc import Sequence

from virgule.speech.align.lattice import Placement, WordScores, best_path, usual_frames
from virgule.speech.align.senone_scores import FrameScores

_DOUBTFUL, _INSISTENT = 3.0, 9.0
_LEAST_ROOM = 0.4
_FEWEST_TO_JUDGE, _FEWEST_TO_INSIST_ON, _FEWEST_IN_CROSSTALK = 8, 5, 10
# Unrelated text leads its decoy by up to about 7 times the root of its number of phones.
_LEAD = 8.0


def believable_spans(
    entries: Sequence[WordScores],
    heard: FrameScores,
    room: int,
    open_ended: bool,
    murky: bool,
    crosstalk: bool,
) -> dict[int, tuple[int, int]]:
    """Leave out the words that fit badly, unless `room` frames of speech bear them out.

    In a `murky` recording even true words fit badly, so the passage is judged as a whole. In
    `crosstalk`, words need no time of their own, and may be drowned.
    """

    def beats_decoy(path: Placement, insistence: float, places: list[int]) -> bool:
        """Any words fit speech a little, so these must fit better than they do backwards."""
        decoy = list(entries)
        for place, other in zip(places, reversed(places), strict=True):
            table, phones, *_ = entries[other]
            decoy[place] = entries[place]._replace(gains=table, phones=phones)
        lead = path.score - best_path(decoy, heard, insistence, open_ended).score
        return bool(lead > _LEAD * sum(entries[place].phones for place in places) ** 0.5)

    few = _FEWEST_IN_CROSSTALK if crosstalk else _FEWEST_TO_INSIST_ON
    insistence, path = _DOUBTFUL, best_path(entries, heard, _DOUBTFUL, open_ended)
    needed = sum(usual_frames(entry.phones) for entry in entries if not entry.required)
    if len(path.spans) < len(entries) and (
        crosstalk or room >= _LEAST_ROOM * min(needed, len(heard.frames))
    ):
        fuller = best_path(entries, heard, _INSISTENT, open_ended)
        added = [place for place in fuller.spans if place not in path.spans]
        judged = (
            [place for place in fuller.spans if not entries[place].required] if murky else added
        )
        if len(entries) - len(path.spans) < few or beats_decoy(fuller, _INSISTENT, judged):
            insistence, path = _INSISTENT, fuller
    fresh = [place for place in path.spans if not entries[place].required]
    few_missing = len(entries) - len(path.spans) < few
    if len(fresh) < min(_FEWEST_TO_JUDGE, len(path.spans)) and few_missing and not open_ended:
        return path.spans
    if len(entries) < _FEWEST_TO_JUDGE and path.score > 0:
        return path.spans
    return path.spans if beats_decoy(path, insistence, fresh) else {}
