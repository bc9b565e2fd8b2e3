"""Keeps a document's survey up to date, and says how far to trust its marks."""

import json
from collections.abc import Callable

import numpy as np

from virgule.formats.recognisers.registry import RECOGNISER_FORMATS
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch
from virgule.suggest.trust.survey import BLOCK, Survey, combined, survey_of
from virgule.suggest.trust.weights import Trust, fitted_weights
from virgule.transcript.authorship import AUTHOR_FACT, SURVEY_FACT, Author
from virgule.transcript.transcript import Transcript

_MOST_BLOCKS = 8
_FORMER_FORMATS = frozenset(
    "amazon assemblyai azure deepgram job revai speechmatics vosk whisper".split()
)
"""As projects of release 0.1.0 name them."""
_NEW_WORDS_ALLOWED = 0.25
"""A text is surveyed again once this share of its words is new."""


class Assessment:
    """Surveys a fixed sample of blocks, so the result does not depend on the order of tagging.

    The finished survey is kept among the transcript's facts: once suggestions have been accepted,
    the text no longer shows who punctuated it.
    """

    def __init__(self, transcript: Transcript, pack: Pack) -> None:
        self._transcript, self._pack, self._weights = transcript, pack, fitted_weights()
        self._surveyed_words, self._survey = _stored(transcript, pack)
        self._new_words = abs(len(transcript.words) - self._surveyed_words)
        self._blocks: dict[range, Survey] = {}
        self._from_recogniser = _is_recognisers_file(transcript)

    @property
    def is_final(self) -> bool:
        return self._new_words <= _NEW_WORDS_ALLOWED * self._surveyed_words

    @property
    def has_verdict(self) -> bool:
        """Whether `author` rests on anything yet."""
        return bool(self._survey or self._known_author())

    @property
    def author(self) -> Author:
        """Take the user's word for it, else the file's format, else the text's traits."""
        return self._known_author() or self._weights.author(self._survey, self._pack)

    def _known_author(self) -> Author | None:
        stated = self._transcript.facts.get(AUTHOR_FACT)
        if stated in set(Author):
            return Author(stated)
        return Author.RECOGNISER if self._from_recogniser else None

    def trust(self, pack: Pack) -> Trust:
        return self._weights.trust(self._survey, pack, self._known_author())

    def words_changed(self, added: int) -> None:
        self._new_words += added
        self._blocks.clear()

    def update(self, scores: Floats, stretch_of: Callable[[range], Stretch | None]) -> bool:
        """Survey the sampled blocks that have been tagged. Return whether there was a new one.

        `stretch_of` gives None for a block that is not tagged yet.
        """
        if self.is_final:
            return False
        count, known = len(self._transcript.words), len(self._blocks)
        last = (count - 1) // BLOCK
        starts = np.unique(np.linspace(0, last, _MOST_BLOCKS).round().astype(int)) * BLOCK
        sample = [range(start, min(start + BLOCK, count)) for start in starts.tolist() if count]
        for block in sample:
            if block not in self._blocks and (stretch := stretch_of(block)):
                rows = scores[stretch.offset : stretch.offset + len(stretch.words)]
                self._blocks[block] = survey_of(stretch, rows)
        if len(self._blocks) == known:
            return False
        self._survey = combined(self._blocks[block] for block in sample if block in self._blocks)
        self._from_recogniser = _is_recognisers_file(self._transcript)
        if len(self._blocks) == len(sample):
            self._surveyed_words, self._new_words = count, 0
            fact = {"language": self._pack.language, "words": count, "traits": self._survey}
            self._transcript.set_fact(SURVEY_FACT, json.dumps(fact))
        return True


def _stored(transcript: Transcript, pack: Pack) -> tuple[int, Survey]:
    """A survey that cannot be read, or that took the text for another language, is taken again."""
    try:
        fact = json.loads(transcript.facts[SURVEY_FACT])
        survey = {trait: (abs(n), abs(of)) for trait, (n, of) in fact["traits"].items()}
        return (int(fact["words"]), survey) if fact["language"] == pack.language else (0, {})
    except (KeyError, ValueError, TypeError, AttributeError):
        return 0, {}


def _is_recognisers_file(transcript: Transcript) -> bool:
    formats = {each.name for each in RECOGNISER_FORMATS} | _FORMER_FORMATS
    return (transcript.source is not None and transcript.source.format in formats) or any(
        word.confidence is not None for word in transcript.words[:BLOCK]
    )
