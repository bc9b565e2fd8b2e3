"""Captions that show a sentence again for each word, with that word underlined or in colour."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from virgule.formats.subtitles.cues.markup import Run, Shown, clipped
from virgule.formats.subtitles.cues.raw_cue import RawCue
from virgule.transcript.word import Style

_Look = tuple[Style, str | None]
_MOST_GAP_MS = 2000


def without_highlights(cues: Sequence[RawCue]) -> Sequence[RawCue]:
    """Make one cue with word times of each such sentence, if the file is of this kind."""
    texts = [Shown(cue.runs).text.replace("\u00a0", " ").rstrip() for cue in cues]
    if 3 * sum(one == other for one, other in pairwise(texts)) < max(len(cues) - 1, 1):
        return cues
    looks: Counter[_Look] = Counter()
    for run in (run for cue in cues for run in cue.runs):
        looks[_look(run)] += len(run.text) + 2 * run.text.count(" ")
    usual = max(looks, key=looks.__getitem__, default=(Style.PLAIN, None))
    sentences: list[list[tuple[RawCue, range]]] = []
    reached = 0
    for number, cue in enumerate(cues):
        marked = _marked(cue, usual)
        same = number and texts[number] == texts[number - 1]
        if (
            same
            and cue.start - cues[number - 1].end < _MOST_GAP_MS
            and marked.stop not in range(1, reached + 1)
        ):
            # The highlight may fill the line, and then only its end is new.
            sentences[-1].append((cue, range(max(marked.start, reached), marked.stop)))
        else:
            sentences.append([(cue, marked)])
            reached = 0
        reached = marked.stop or reached
    moving = sum(len(each) for each in sentences if sum(bool(marked) for _, marked in each) > 1)
    return [_sentence(each, usual) for each in sentences] if 2 * moving > len(cues) else cues


def _look(run: Run) -> _Look:
    return run.style & ~Style.ITALIC, run.colour


def _marked(cue: RawCue, usual: _Look) -> range:
    """Return the characters of the cue's text from the first that stands out to the last."""
    edges = Shown(cue.runs).edges
    found = [n for n, run in enumerate(cue.runs) if run.text.strip() and _look(run) != usual]
    return range(edges[found[0]], edges[found[-1] + 1]) if found else range(0)


def _sentence(showings: Sequence[tuple[RawCue, range]], usual: _Look) -> RawCue:
    first, *later = (cue for cue, _ in showings)
    shown = Shown(first.runs)
    timed = {shown.place(marked.start, marked.stop)[0]: cue for cue, marked in showings if marked}
    runs = []
    for start, end in pairwise(sorted({first.text_start, *timed, first.text_end})):
        own, cue = clipped(first.runs, start, end), timed.get(start)
        for number, run in enumerate(own):
            time, until = cue.start if cue and not number else None, cue.end if cue else None
            style = usual[0] | run.style & Style.ITALIC
            runs.append(run._replace(style=style, colour=usual[1], time=time, until=until))
    return first._replace(end=showings[-1][0].end, runs=runs, echoes=later)
