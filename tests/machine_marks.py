"""Stands in for a recogniser's punctuation."""

import random

from support import bare


def stopped_at_pauses(text):
    """Punctuate as a recogniser that ends a sentence at any hesitation, and misses others."""
    rng, words, opens = random.Random(0), [], True
    for word in text.split():
        ends = rng.random() < (0.6 if word[-1] in ".?" else 0.06)
        word = bare(word)
        words.append((word.capitalize() if opens or word == "i" else word) + "." * ends)
        opens = ends
    return " ".join(words)
