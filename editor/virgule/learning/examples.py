"""A passage as the model meets it: bare words, with the answers that a person stands behind."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.learning.passages import JUDGED, Passage
from virgule.suggest.packs.head import Head
from virgule.suggest.spoken_words import quotes_among, read_speech
from virgule.suggest.stretch import Flags, Floats, Integers, Stretch
from virgule.suggest.taggers.encoder import EncoderTagger, spoken_scores
from virgule.training.labels import UNKNOWN, label_speech
from virgule.transcript.casing import lower
from virgule.transcript.conventions import Conventions
from virgule.transcript.tokens import split_word

BLOCK = 40
"""Words that are held back, and whose errors are counted, together."""


class WordVectors(NamedTuple):
    """The encoder's vector for each word of an example."""

    vectors: Floats
    inside: Flags
    """Where no mark can follow."""

    @classmethod
    def of(cls, example: "Example", tagger: EncoderTagger) -> "WordVectors":
        vectors, inside = tagger.encode(example.stretch)
        return cls(vectors.astype(np.float16), inside)

    def scores(self, head: Head) -> Floats:
        return spoken_scores(head, self.vectors.astype(np.float32), self.inside)


@dataclass(frozen=True, eq=False)
class Example:
    """The lists have an entry for each spoken word of the stretch's target."""

    key: str
    """A digest of the words and the answers."""
    stretch: Stretch
    marks: Integers
    cases: Integers
    forms: list[str]

    @classmethod
    def of(cls, passage: Passage, conventions: Conventions) -> "Example":
        words, span = passage.words, passage.span
        marks, cases = np.full((2, len(words)), UNKNOWN)
        bare = [word._replace(text=word.text if word.text == ">>" else "") for word in words]
        # Restoring leaves quotation marks as they are, so the model meets them too.
        written = Stretch(words, 0, span)
        quotes = dict(zip(written.speech.positions, quotes_among(written.signs), strict=True))
        ends = [at + 1 for at, word in enumerate(words[:-1]) if word.space == "\n"]
        for start, stop in pairwise([0, *ends, len(words)]):
            turn = [word.text for word in words[start:stop]]
            speech, cased = read_speech(turn), not JUDGED.isdisjoint(passage.cases)
            labels = label_speech(turn, conventions, cased)
            for place, parts, label in zip(speech.positions, speech.parts, labels, strict=True):
                at = start + place
                bare[at] = words[at]._replace(text=lower(parts.core) + quotes.get(at, ""))
                marks[at] = label.mark if passage.marks[at] in JUDGED else UNKNOWN
                cases[at] = label.case if passage.cases[at] in JUDGED else UNKNOWN
        stretch = Stretch(bare, 0, span, passage.opens, passage.closes)
        asked = stretch.positions[stretch.asked.start : stretch.asked.stop]
        forms = [conventions.inside(split_word(words[at].text).core) for at in asked]
        key = digest([passage.text, passage.marks, passage.cases])
        return cls(key, stretch, marks[asked], cases[asked], forms)

    @property
    def keys(self) -> list[str]:
        return self.stretch.speech.keys[self.stretch.asked.start : self.stretch.asked.stop]

    @property
    def judged(self) -> Flags:
        judged: Flags = (self.marks != UNKNOWN) | (self.cases != UNKNOWN)
        return judged

    @property
    def blocks(self) -> Integers:
        return np.arange(len(self.forms)) // BLOCK


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(texts).encode(errors="replace")).hexdigest()[:16]
