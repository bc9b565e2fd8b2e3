"""Counts the words that restoring changes in finished text, and how often rich marks are right.

python tests/benchmarks/restraint.py REFERENCE [WORDS]
"""

import sys
from collections import Counter
from pathlib import Path

from material import references

from virgule.evaluation.comparison import Conditions, compare, stripped
from virgule.suggest.packs.head import FAMILIES
from virgule.suggest.packs.pack import installed_pack
from virgule.suggest.restoration import accept_all, reviewed
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import split_word


def quotations(reference, review):
    """Yield whether each suggested pair has a quotation mark of the reference at both ends."""
    parts = {word.id: split_word(word.text) for word in reference.words}
    words, signs = review.transcript.words, set("\"“”'‘’")
    for last, suggestion in review.suggestions():
        if suggestion.aspect is Aspect.QUOTE:
            before, after = (
                parts[words[last - suggestion.opener].id].before,
                parts[words[last].id].after,
            )
            yield not (signs.isdisjoint(before) or signs.isdisjoint(after))


def main(path, most=30_000):
    pack, words, changes, rich, pairs = installed_pack("en"), 0, 0, Counter(), Counter()
    authors = Counter()
    for reference in references(Path(path)):
        result = accept_all(review := reviewed(reference, pack))
        changes += sum(a.text != b.text for a, b in zip(reference.words, result.words, strict=True))
        authors[review.assessment.author.value] += 1
        review = reviewed(stripped(reference, Conditions()), pack)
        pairs.update(quotations(reference, review))
        for pair in compare(reference, accept_all(review)):
            if pair.mark not in FAMILIES:
                rich[pair.mark, pair.mark is pair.true_mark] += 1
        if (words := words + len(reference.words)) >= int(most):
            break
    print(f"{1000 * changes / words:.2f} words changed in 1,000 of {words:,}")
    print(f"documents taken to be by: {dict(authors)}")
    for mark in sorted({mark for mark, _ in rich}):
        print(f"{mark.label}: {rich[mark, True]} right of {rich[mark, True] + rich[mark, False]}")
    print(f"quotation marks: {pairs[True]} pairs right of {pairs.total()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
