"""Counts which words open and close phrases, for the caption cutter.

Run as `python -m virgule.training.phrase_edges OUT.tsv CORPUS.jsonl.xz...`. A mark of punctuation
stands for the edge of a phrase: a word that seldom has one after it leans on the next.
"""

import json
import lzma
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from virgule.formats.subtitles.cues.phrases import ENDING
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import word_key

_WORDS_A_SOURCE = 1_000_000
_FEWEST_USES, _FEWEST_OF_AN_ENDING, _FEWEST_OF_A_PAIR = 25, 100, 6
_PRIOR_USES = 15
_LEAST_ATTRACTION = 30
"""How many times more often than by chance two words must meet, to count as a set phrase."""
_USUAL_SHARE = 0.35
"""Or how often the first is followed by the second, however common that is: `going to`."""
_MOST_PAIRS = 15_000


def _words(path: Path) -> Iterator[tuple[str, bool]]:
    """Yield each word's key, and whether a mark or the end of a turn follows it."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for turn in (turn for line in lines for turn in json.loads(line)["turns"]):
            texts = turn["text"].split()
            for text, following in pairwise([*texts, "."]):
                if key := word_key(text):
                    yield key, mark_after(text) is not Mark.NONE or not word_key(following)


def table(words: Iterable[tuple[str, bool]]) -> str:
    """Return a line for each common word or `*ending`, and one for each set phrase of two words.

    A word's two numbers are tenths of the log odds ratio of a mark after it, and before it.
    """
    uses, closes, opens = Counter[str](), Counter[str](), Counter[str]()
    pairs = Counter[tuple[str, str]]()
    for (key, marked), (following, _) in pairwise(words):
        uses[key] += 1
        if marked:
            closes[key] += 1
            opens[following] += 1
        else:
            pairs[key, following] += 1
    total, usual = uses.total(), closes.total() / uses.total()
    common = sorted(
        key for key, count in uses.items() if count >= _FEWEST_USES and key[0].isalpha()
    )
    for key in [key for key, count in uses.items() if count < _FEWEST_USES and key.isalpha()]:
        for counts in (uses, closes, opens):
            counts["*" + key[-ENDING:]] += counts[key]
    endings = sorted(
        k for k, count in uses.items() if k[0] == "*" and count >= _FEWEST_OF_AN_ENDING
    )

    def tenths(key: str, counts: Counter[str]) -> int:
        share = min((counts[key] + _PRIOR_USES * usual) / (uses[key] + _PRIOR_USES), 0.99)
        return round(10 * math.log(share / (1 - share) * (1 - usual) / usual))

    phrases = [
        pair
        for pair, count in pairs.most_common()
        if count >= _FEWEST_OF_A_PAIR
        and count / uses[pair[0]] >= min(_LEAST_ATTRACTION * uses[pair[1]] / total, _USUAL_SHARE)
        and "".join(pair).isalpha()
    ]
    lines = [f"{key}\t{tenths(key, closes)}\t{tenths(key, opens)}" for key in (*common, *endings)]
    return "\n".join([*lines, *sorted(map(" ".join, phrases[:_MOST_PAIRS])), ""])


if __name__ == "__main__":
    sources = (islice(_words(Path(name)), _WORDS_A_SOURCE) for name in sys.argv[2:])
    Path(sys.argv[1]).write_text(table(word for each in sources for word in each), "utf-8")
