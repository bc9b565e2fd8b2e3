"""Counts the suggestions made to well punctuated text, and how often rich marks are right.

python tests/benchmarks/restraint.py REFERENCE
"""

import sys
from collections import Counter
from pathlib import Path

from material import references

from virgule.evaluation.comparing import Conditions, compare, restored
from virgule.restore.head import FAMILIES
from virgule.restore.pack import installed_pack
from virgule.restore.restoring import reviewed

WORDS = 30_000


def main(path):
    pack, words, changes, rich = installed_pack("en"), 0, 0, Counter()
    for reference in references(Path(path)):
        changes += len(list(reviewed(reference, pack).suggestions()))
        for pair in compare(reference, restored(reference, pack, Conditions())):
            if pair.mark not in FAMILIES:
                rich[pair.mark, pair.mark is pair.true_mark] += 1
        if (words := words + len(reference.words)) >= WORDS:
            break
    print(f"{100 * changes / words:.2f} suggestions in 100 of {words:,} punctuated words")
    for mark in sorted({mark for mark, _ in rich}):
        print(f"{mark.label}: {rich[mark, True]} right of {rich[mark, True] + rich[mark, False]}")


if __name__ == "__main__":
    main(sys.argv[1])
