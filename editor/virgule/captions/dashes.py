"""The dashes that open the lines of a caption that two speakers share."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from virgule.formats.subtitles.cues.layout import caption_spans
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.transcript.roles import DASHES, Contents
from virgule.transcript.word import Cue, Word


def opens_with_dash(word: Word) -> bool:
    return word.text[:1] in DASHES and bool(word.text)


def without_dash(turn: Sequence[Word]) -> list[Word]:
    first, *rest = turn
    if not opens_with_dash(first) or (len(turn) == 1 and len(first.text) == 1):
        return list(turn)
    if len(first.text) > 1:
        return [first._replace(text=first.text[1:]), *rest]
    return [rest[0]._replace(start=first.start) if rest[0].estimated else rest[0], *rest[1:]]


def with_dash(turn: Sequence[Word], dash: str, new_id: Callable[[], int]) -> list[Word]:
    """`dash` ends in a space if it stands apart from the first word."""
    first, *rest = turn
    if not dash.endswith(" "):
        return [first._replace(text=dash + first.text), *rest]
    sign = first._replace(id=new_id(), text=dash.rstrip(), space=" ", file_space=None, flowed=False)
    return [sign._replace(end=first.start, estimated=True, confidence=None), *turn]


def undashed(
    words: Sequence[Word], cues: Sequence[Cue], contents: Contents
) -> tuple[list[Word], Contents]:
    """Take the dashes from captions that speakers share, keeping where their turns begin.

    A lone speaker's dash stays, as nothing else would show the turn.
    """
    dashes = set[int]()
    for span in caption_spans(words, cues):
        turns = [at for at in span if at in contents.turns and opens_with_dash(words[at])]
        spoken = not any(words[at].role for at in span) and words[span.start].cue is not None
        if spoken and turns and turns[-1] > span.start:
            dashes.update(turns)
    kept: list[Word] = []
    result = Contents([], set())
    for at, word in enumerate(words):
        if at in contents.turns:
            result.turns.add(len(kept))
        if at not in dashes or len(word.text) > 1:
            after_dash = at - 1 in dashes and len(words[at - 1].text) == 1
            kept += (
                without_dash(words[at - after_dash : at + 1])
                if after_dash or at in dashes
                else [word]
            )
            result.roles.append(contents.roles[at])
    return kept, result


def dashed(
    words: Sequence[Word], turns: Sequence[int], rules: CueRules, new_id: Callable[[], int]
) -> list[Word]:
    """Give each turn of one caption a dash, unless a colour, a name or `>>` shows the change."""
    parts = [words[start:stop] for start, stop in pairwise([0, *turns, len(words)])]
    shown = all(
        one[-1].colour != other[0].colour or other[0].text[0] == ">" or other[0].text[-1] == ":"
        for one, other in pairwise(parts)
    )
    if shown or rules.dash is None:
        return list(words)
    first, *rest = map(without_dash, parts)
    first = with_dash(first, rules.dash, new_id) if rules.first_dash else first
    return first + [word for part in rest for word in with_dash(part, rules.dash, new_id)]
