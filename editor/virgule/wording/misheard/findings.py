"""Turns the evidence on a whole transcript into suggestions, a block of words at a time."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import WIDTH
from virgule.suggest.packs.pack import Pack
from virgule.suggest.review import Review
from virgule.suggest.stretch import Floats, Stretch
from virgule.tasks import Progress, unwatched
from virgule.transcript.sentences import Place, place_of
from virgule.transcript.suggestion import LISTED_FROM, Placed, Rewording
from virgule.transcript.tokens import split_word
from virgule.transcript.transcript import Transcript
from virgule.wording.misheard.candidates import Candidate
from virgule.wording.misheard.confidence import is_useful, with_confidence
from virgule.wording.misheard.doubts import DoubtWriter
from virgule.wording.misheard.inventions import find_inventions
from virgule.wording.misheard.language_model import is_rare
from virgule.wording.misheard.model import shipped_model
from virgule.wording.misheard.sound_evidence import (
    Dispute,
    ErrorRates,
    Hearing,
    english_preference,
    with_sound,
)
from virgule.wording.misheard.text_evidence import (
    TextEvidence,
    Verdicts,
    detector_logits,
)
from virgule.wording.misheard.usage import DocumentUsage, opens_sentence
from virgule.wording.near_misses import keys_of, without_possessive
from virgule.wording.rules import rules_of
from virgule.wording.spoken import Finding, Spoken

_BLOCK_WORDS = 160


class Snapshot(NamedTuple):
    """What a check reads of a review, safe to hand to another thread."""

    transcript: Transcript
    scores: Floats
    packs: Sequence[Pack | None]
    """Each word's."""
    learned_terms: Sequence[str] = ()

    @classmethod
    def of(cls, review: Review) -> "Snapshot":
        transcript, scores = review.transcript.copy(), review.scores.copy()
        return cls(transcript, scores, review.packs(), review.learned_terms)

    @classmethod
    def untagged(cls, transcript: Transcript) -> "Snapshot":
        return cls(transcript.copy(), np.zeros((0, WIDTH)), [None] * len(transcript.words))


def spoken_in(transcript: Transcript) -> Spoken:
    words, captioned = transcript.words, transcript.is_captioned
    return Spoken(Stretch.around(words, range(len(words)), 0, captioned=captioned), rules_of("en"))


def _speakers_names(spoken: Spoken) -> list[str]:
    labels = dict.fromkeys(word.speaker for word in spoken.stretch.spoken if not word.off_record)
    names = (name for label in labels for name in (label or "").split() if name.isalpha())
    named = (name for name in names if len(name) > 2 and is_rare(name.lower()))
    return [name.title() if name.isupper() else name for name in named]


class Revision(NamedTuple):
    """New findings on some of a snapshot's words, in the place of any earlier ones."""

    cleared: Collection[int]
    """Positions in the snapshot."""
    found: list[Placed]
    passed: Collection[int] = ()
    """Positions that have now been listened to, whether or not anything was heard for them."""


class WordCheck:
    """Finds the misheard and invented words of one snapshot. Indexes count spoken words.

    `terms` are the user's names and terms. Use it from one thread at a time.
    """

    def __init__(
        self, snapshot: Snapshot, terms: Sequence[str] = (), least: float = LISTED_FROM
    ) -> None:
        self.spoken = spoken = spoken_in(snapshot.transcript)
        self.terms, known = terms, [*terms, *_speakers_names(spoken)]
        self._usage = DocumentUsage(spoken, known)
        self._least = least
        settled = (
            key
            for key, word in zip(spoken.keys, spoken.stretch.spoken, strict=True)
            if word.wording_settled or (word.case_settled and word.case_confidence is None)
        )
        listed = (key for term in (*known, *snapshot.learned_terms) for key in keys_of(term))
        self._vouched = set(filter(is_rare, (*settled, *listed)))
        """Speakers' names, and rare words that the user has listed, taught or kept, are right."""
        self._inventions = find_inventions(spoken)
        self._invented = {at for each in self._inventions for at in range(each.start, each.stop)}
        packs = [snapshot.packs[position] for position in spoken.stretch.speech.positions]
        self._english = [pack is not None and pack.language == "en" for pack in packs]
        self._heeds_confidence = is_useful(spoken.stretch.spoken)
        self._by_block: dict[int, Verdicts] = {}
        self._text: TextEvidence | None = None
        if any(self._english) and (pack := packs[self._english.index(True)]):
            detected = detector_logits(snapshot.scores[spoken.stretch.positions])
            self._text = TextEvidence(spoken, detected, self._usage, pack, shipped_model())

    @property
    def _writer(self) -> DoubtWriter:
        """Kept, it would form a cycle that holds the snapshot until a full garbage collection."""
        return DoubtWriter(self.spoken, self._usage, self._least, self._is_open)

    def from_text(
        self, near: int = 0, known: Collection[int] = (), progress: Progress = unwatched
    ) -> Iterator[Revision]:
        """Go through the text from position `near` on, and then the rest.

        Blocks with only words whose ids are `known` are passed over.
        """
        yield Revision((), self._removals(self._inventions))
        words = self.spoken.stretch.spoken
        first = int(self.spoken.stretch.positions.searchsorted(near)) // _BLOCK_WORDS
        blocks = list(range(math.ceil(len(words) / _BLOCK_WORDS)))
        for done, block in enumerate(blocks[first:] + blocks[:first], 1):
            span = self._span(block)
            if any(words[at].id not in known for at in span):
                cleared = self._cleared(at for at in span if words[at].id in known)
                yield Revision(cleared, list(self._writer.suggestions(self._verdicts(block))))
            progress(done / len(blocks))

    def _span(self, block: int) -> range:
        return range(len(self._english))[block * _BLOCK_WORDS : (block + 1) * _BLOCK_WORDS]

    def _cleared(self, indexes: Iterable[int]) -> list[int]:
        positions = self.spoken.stretch.speech.positions
        return [positions[at] for at in indexes if at not in self._invented]

    def preference(self, candidate: Candidate) -> float:
        english = self._english[candidate.start]
        return english_preference(self.spoken.keys, candidate) if english else 0

    def revised(self, hearing: Hearing, rates: ErrorRates) -> Revision:
        """Judge a window's words again, with the sound."""
        verdicts = with_sound(self._text_verdicts(hearing.fits), hearing, rates)
        for dispute in hearing.disputes:
            self._take_forms(dispute)
        for invention in list(self._inventions):
            run = range(invention.start, invention.stop)
            if all(at in hearing.agreed for at in run):  # It was really said.
                self._inventions.remove(invention)
                self._invented.difference_update(run)
        unsaid = [
            Finding(run.start, run.stop, "", "unsaid", "Not in the recording")
            for run in hearing.unsaid
            if self._invented.isdisjoint(run)
        ]
        self._invented.update(at for each in unsaid for at in range(each.start, each.stop))
        found = [*self._writer.suggestions(verdicts), *self._removals(unsaid)]
        return Revision(self._cleared(hearing.fits), found)

    def _take_forms(self, dispute: Dispute) -> None:
        """Keep the recogniser's capitals, unless they may only open a sentence."""
        opens = opens_sentence(self.spoken, dispute.candidate.start)
        for before, word in pairwise(["" if opens else "and", *dispute.texts]):
            if place_of(before, word) is Place.INSIDE:
                self._usage.add_form(split_word(word).core)

    def _removals(self, findings: Iterable[Finding]) -> list[Placed]:
        return [self.spoken.placed(each, Rewording.INVENTED) for each in findings]

    def _text_verdicts(self, indexes: Iterable[int]) -> Verdicts:
        """Return the verdicts of every block that holds one of these words."""
        blocks = list(map(self._verdicts, sorted({at // _BLOCK_WORDS for at in indexes})))
        return Verdicts(
            {at: logit for block in blocks for at, logit in block.words.items()},
            {each: logit for block in blocks for each, logit in block.replacements.items()},
            [each for block in blocks for each in block.spellings],
        )

    def _verdicts(self, block: int) -> Verdicts:
        if block not in self._by_block:
            span = [at for at in self._span(block) if self._is_open(at)]
            english = [at for at in span if self._english[at]]
            verdicts = self._text.verdicts(english) if self._text else Verdicts({}, {})
            if self._heeds_confidence:
                verdicts = with_confidence(verdicts, self.spoken.stretch.spoken, span)
            self._by_block[block] = verdicts
        return self._by_block[block]

    def _is_open(self, index: int) -> bool:
        """Tell whether the word is neither the user's own choice nor already found invented."""
        word = self.spoken.stretch.spoken[index]
        settled = word.wording_settled or word.checked or word.first_wording is not None
        vouched = without_possessive(self.spoken.keys[index]) in self._vouched
        return not (settled or vouched or index in self._invented)
