"""Counts the suggested hyphens that a person's transcript of the same speech has too.

    python tests/benchmarks/hyphens.py REFERENCE [DOCUMENTS]

Where the file holds no recogniser's text, the person's bare words are used, with compounds split.
A compound is judged only where the person's transcript has the same words, apart or with hyphens.
"""

import sys
from collections import Counter
from functools import partial
from itertools import groupby
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from virgule.evaluation.references import read_references
from virgule.formats.text import read_text
from virgule.suggest.packs.pack import installed_pack
from virgule.suggest.restoration import reviewed
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import word_key
from virgule.wording.hyphens import find_hyphens
from virgule.wording.spoken import adviser


def pieces(transcript):
    """Return the parts of all words, and the position of each one's word."""
    parts = [
        (part, at)
        for at, word in enumerate(transcript.words)
        for part in word_key(word.text).split("-")
        if part
    ]
    return [part for part, _ in parts], [at for _, at in parts]


def judged(reference, review):
    """Return each suggestion with whether it is right, and how many compounds lack hyphens."""
    (said, said_at), (heard, heard_at) = pieces(reference), pieces(review.transcript)
    compounds, matched = set(), set()
    for block in Levenshtein.opcodes(said, heard).as_matching_blocks():
        own = heard_at[block.b : block.b + block.size]
        matched.update(own)
        for _, run in groupby(range(block.size), lambda n, a=block.a: said_at[a + n]):
            first, *_, last = [own[n] for n in run] * 2
            if first < last:
                compounds.add(range(first, last + 1))
    review.set_advisers([adviser(partial(find_hyphens, review), Rewording.HYPHENS)])
    spans = [(each, range(at, at + each.length)) for at, each in review.wordings()]
    found = [(each, span in compounds) for each, span in spans if matched.issuperset(span)]
    return found, len(compounds)


def main(path, most=8):
    pack, taken, found, lacking = installed_pack("en"), Counter(), [], 0
    for reference, systems, _ in read_references(Path(path)):
        texts = systems or {"": read_text(" ".join(pieces(reference)[0]))}
        for name, heard in texts.items():
            taken[name] += 1
            if taken[name] <= int(most):
                own, compounds = judged(reference, reviewed(heard, pack))
                found, lacking = found + own, lacking + compounds
    right = sum(is_right for _, is_right in found)
    print(f"{right} of {len(found)} suggestions are right; {lacking} compounds lacked hyphens")
    print("wrong:", Counter(each.value for each, is_right in found if not is_right).most_common(20))


if __name__ == "__main__":
    main(*sys.argv[1:])
