"""Counts the keys that take bare words to their reference, with suggestions and by typing alone.

    python tests/benchmarks/keystrokes.py REFERENCE [WORDS] [STRATEGY...]

The words keep their turns, and have no times. The goal is each word's exact case and mark; quotes
and brackets are left out. The reviewer makes no slips, and reading is not counted.

One rule holds for both sides. A key or a chord is one. So a mark is one, and a letter in the other
case is two: select it, and type it. Putting the caret anywhere else is one move, however far, by a
click or by F7. The move that Tab or a rejection makes by itself is free. The last column is the
hardest test: our keys alone, against just one key for each mark and each capital.
"""

import os
import sys
from functools import partial
from pathlib import Path

import material
from PySide6.QtWidgets import QApplication
from reviewer import MOVES, Reviewer

from virgule.evaluation.comparison import compare
from virgule.suggest.packs.pack import installed_pack
from virgule.suggest.restoration import reviewed
from virgule.transcript.flow import flowed
from virgule.transcript.marks import with_mark
from virgule.transcript.transcript import Transcript

KINDS = ("accepts", "rejections", "bulk", "marks", "letters", MOVES)


def word_by_word(reviewer):
    """Tab through everything. After another strategy, this repairs whatever it has left."""
    while reviewer.pending(0, count := len(reviewer.wanted)) or reviewer.first_wrong(0, count):
        for at in range(count):
            reviewer.settle(at)


def above(threshold, reviewer):
    reviewer.accept_above(threshold)


def corrected_paragraphs(reviewer):
    start, transcript = 0, reviewer.transcript
    while start < len(transcript.words):
        stop = transcript.word_range(transcript.paragraph_of(start)).stop
        while wrong := reviewer.first_wrong(start, stop):
            before = reviewer.keys.total()
            reviewer.correct(*wrong)
            if reviewer.keys.total() == before:
                break
        yield range(start, stop)
        start = stop


def by_paragraph(reviewer):
    """Correct what looks wrong in a paragraph, then accept its rest."""
    for span in corrected_paragraphs(reviewer):
        reviewer.accept_paragraph(span)


def errors_first(reviewer):
    """Correct what looks wrong in the whole text, then accept all the rest."""
    list(corrected_paragraphs(reviewer))
    reviewer.accept_above(0)


STRATEGIES = {
    "tab": word_by_word,
    **{f"above-{percent}": partial(above, percent / 100) for percent in (90, 70, 0)},
    "paragraphs": by_paragraph,
    "errors-first": errors_first,
}


def keys_of(strategy, transcript, review, wanted):
    reviewer = Reviewer(transcript, review, wanted)
    strategy(reviewer)
    word_by_word(reviewer)
    assert reviewer.editor.toPlainText().split() == wanted
    return reviewer.keys


def main(path, count=10_000, *names):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application, pack = QApplication([]), installed_pack("en")
    reference = material.talk(Path(path), int(count))
    words = [word._replace(start=None, end=None) for word in material.bare(reference).words]
    bare = Transcript(flowed(words))
    wanted = [with_mark(pair.true_core, pair.true_mark) for pair in compare(reference, bare)]
    bare.tagging = reviewed(bare, pack).tagging()
    typed = keys_of(word_by_word, bare.copy(), None, wanted)
    marks, capitals = typed["marks"], typed["letters"] // 2
    print(f"{len(words):,} words, {marks:,} marks, {capitals:,} capitals")
    kinds = "".join(f"{kind:>11}" for kind in KINDS)
    print(f"{'':14}{kinds}{'keys alone':>15}{'with moves':>15}{'one each':>10}")

    def report(name, keys):
        line = f"{name:14}" + "".join(f"{keys[kind]:11,}" for kind in KINDS)
        for kinds in (KINDS[:-1], KINDS):
            own, theirs = (sum(each[kind] for kind in kinds) for each in (keys, typed))
            line += f"{own:10,}{own / theirs:5.0%}"
        print(f"{line}{(keys.total() - keys[MOVES]) / (marks + capitals):10.0%}", flush=True)

    report("typing", typed)
    for name in names or STRATEGIES:
        review = reviewed(bare, pack)
        report(name, keys_of(STRATEGIES[name], review.transcript, review, wanted))


if __name__ == "__main__":
    main(*sys.argv[1:])
