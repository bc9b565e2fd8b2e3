"""Scores the marks that are restored to bare words: by the text, with pauses, and with Whisper.

Each recording has its reference beside it, as `.txt`, whose turns are kept.

python tests/benchmarks/heard_marks.py SIZE RECORDING...
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from material import bare
from transcribing import counts, f1

import virgule
from virgule.speech.align.aligner import align
from virgule.speech.recognise.models import MODELS


def main(size, recordings):
    totals = defaultdict(Counter)
    for audio in recordings:
        reference = virgule.load(audio.with_suffix(".txt"))
        text = bare(reference)
        heard = align(text, audio, model=MODELS[size].found(), marks=True).words
        timed = [word._replace(heard_marks=None) for word in heard]
        for name, words in (("Text", text.words), ("With pauses", timed), ("With Whisper", heard)):
            restored = virgule.restore(replace(text, words=words))
            totals[name].update(counts(restored.text, reference.text))
    for name, total in totals.items():
        print(f"{name:13} mark F1 {f1(total):.1f}, questions {f1(total, 'questions'):.1f}")


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
