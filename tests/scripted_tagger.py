"""A tagger that answers from a script, so that retraining the model breaks no test of the window.

It puts a mark wherever the script has one between the same two words, and else a full stop at the
end of a turn. Marks from `SENTENCES` are sure; those of the demo interview are of every certainty.
"""

import zlib
from functools import cache
from itertools import pairwise

import numpy as np

from support import interview
from virgule.suggest.packs.head import CASES, COLUMNS, HYPHEN, RULED_OUT, WIDTH
from virgule.transcript.casing import Case, case_of
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import split_word, word_key

SENTENCES = [
    "The storm did a lot of damage. The town has since been rebuilt.",
    "We left at dawn, and the road was empty. Why did you wait so long?",
    "Where did you go?",
    "Who signed it? I did not. The mayor signed it. Ask her yourself.",
    "We met in Paris, and I saw London, Olga Tokarczuk and Mister Kowalczyk.",
    "Farms keep cows, sheep, and goats. So, trade grew.",
]
COMPOUNDS = ["long-term", "state-of-the-art"]
_SURE, _OTHERS = 0.97, (0.97, 0.97, 0.8, 0.55)
_UNLIKELY_CASE = -4


@cache
def _script():
    marks, cases = {}, {}
    for turn in [*interview(), *SENTENCES]:
        for word, following in pairwise([*turn.split(), ""]):
            pair, mark = (word_key(word), word_key(following)), mark_after(word)
            varied = _OTHERS[zlib.crc32(repr(pair).encode()) % len(_OTHERS)]
            marks[pair] = mark, _SURE if turn in SENTENCES else varied
            if not mark.ends_sentence and (case := case_of(split_word(following).core)):
                cases[pair[1]] = case
    return marks, cases


def scripted_scores(stretch):
    marks, cases = _script()
    scores = np.zeros((len(stretch.target), WIDTH), dtype=np.float16)
    keys, ends = stretch.speech.keys, stretch.turn_ends
    for at in stretch.asked:
        row = scores[stretch.positions[at] - stretch.target.start]
        row[:] = RULED_OUT
        row[[columns.start for columns in COLUMNS.values()]] = 0
        row[CASES] = _UNLIKELY_CASE
        row[CASES.start + cases.get(keys[at], Case.LOWER)] = 0
        following = "" if ends[at] else keys[at + 1]
        mark, share = marks.get((keys[at], following), (Mark.STOP if ends[at] else None, _SURE))
        if any(f"-{keys[at]}-{following}-" in f"-{each}-" for each in COMPOUNDS):
            row[HYPHEN] = np.log([1 - _SURE, _SURE])
        if mark:
            rest = Mark.NONE if mark is Mark.COMMA else Mark.COMMA
            row[Mark.NONE] = np.log((1 - share) / 4)
            row[[rest, mark]] = np.log([(1 - share) * 3 / 4, share])
    return scores
