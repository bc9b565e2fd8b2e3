"""Gives the share of words that get the right speaker, under the best matching of names.

Each recording has its reference beside it, as `.txt`. The input is that text with its marks, but
with no times, turns or count. Whisper's `base` helps to align it, if it has been downloaded.

python tests/benchmarks/speakers.py RECORDING...
"""

import sys
from collections import Counter
from itertools import permutations
from pathlib import Path

import virgule
from virgule.speech.recognise.models import MODELS
from virgule.speech.speakers.diarization import find_speakers


def right(found, true):
    pairs, names = Counter(zip(found, true, strict=True)), set(true)
    guesses = [*set(found), *[None] * (len(names) - len(set(found)))]
    orders = permutations(guesses, len(names))
    return max(sum(map(pairs.__getitem__, zip(order, names, strict=True))) for order in orders)


def main(recordings):
    all_right = all_words = 0
    for audio in recordings:
        words = virgule.load(audio.with_suffix(".txt")).words
        text = virgule.Transcript(
            [w._replace(speaker=None, space=" ", flowed=False) for w in words]
        )
        result = find_speakers(text, audio, model=MODELS["base"].found())
        true = [word.speaker for word in words]
        count = right([word.speaker for word in result.words], true)
        print(f"{audio.stem:26} {count / len(true):6.1%}, {result.summary}, of {len(set(true))}")
        all_right, all_words = all_right + count, all_words + len(true)
    print(f"{all_right / all_words:.1%} of {all_words} words")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
