"""Measures how often 30 bare, lower-case words are given their file's language.

    python tests/benchmarks/language_identification.py CODE=REFERENCE...

A Chinese character counts as a word. Passages that cannot be told count as wrong.
"""

import sys
from collections import Counter
from pathlib import Path

from virgule.evaluation.comparison import Conditions, stripped
from virgule.evaluation.references import read_references
from virgule.suggest.packs.pack import installed_packs
from virgule.transcript.identification import identify

WORDS = 30

for argument in sys.argv[1:]:
    code, path = argument.split("=", 1)
    known, answers = installed_packs(), Counter()
    for reference in read_references(Path(path)):
        words = stripped(reference.transcript, Conditions()).words
        for start in range(0, len(words) - WORDS + 1, WORDS):
            answers[identify(words[start : start + WORDS], known)] += 1
    share, others = answers[code] / answers.total(), answers - Counter({code: answers[code]})
    print(f"{code}: {share:.2%} of {answers.total():,} passages; else {dict(others)}")
