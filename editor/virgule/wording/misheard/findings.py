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
from virgule.transcript.casing import capitalised
from virgule.transcript.sentences import Place, place_of
from virgule.transcript.suggestion import LISTED_FROM, Placed, Rewording
from virgule.transcript.tokens import script_joins, split_word
from virgule.transcript.transcript import Transcript
from virgule.wording.misheard.candidates import Candidate
from virgule.wording.misheard.confidence import is_useful, with_confidence
from virgule.wording.misheard.inventions import find_inventions
from virgule.wording.misheard.language_model import frequency
from virgule.wording.misheard.model import shipped_model
from virgule.wording.misheard.sound_evidence import Hearing, with_sound
from virgule.wording.misheard.text_evidence import (
    LOWEST,
    TextEvidence,
    Verdicts,
    detector_logits,
    sigmoid,
)
from virgule.wording.misheard.usage import Usage, opens_sentence
from virgule.wording.rules import rules_of
from virgule.wording.spoken import Finding, Spoken

_BLOCK_WORDS = 160
_OFFERED_FROM, _MOST_OFFERS = 0.05, 3
_SUGGESTED_FROM = 0.25
"""A less likely replacement is only listed, so that Tab does not put it in."""
_LONGEST_DOUBT = 5


class Snapshot(NamedTuple):
    """What a check reads of a review, safe to hand to another thread."""

    transcript: Transcript
    scores: Floats
    packs: Sequence[Pack | None]
    """Each word's."""

    @classmethod
    def of(cls, review: Review) -> "Snapshot":
        packs = list(map(review.pack_at, range(len(review.scores))))
        return cls(review.transcript.copy(), review.scores.copy(), packs)

    @classmethod
    def untagged(cls, transcript: Transcript) -> "Snapshot":
        return cls(transcript.copy(), np.zeros((0, WIDTH)), [None] * len(transcript.words))


def spoken_in(transcript: Transcript) -> Spoken:
    words, captioned = transcript.words, transcript.is_captioned
    return Spoken(Stretch.around(words, range(len(words)), 0, captioned=captioned), rules_of("en"))


class Revision(NamedTuple):
    """New findings on some of a snapshot's words, in the place of any earlier ones."""

    cleared: Collection[int]
    """Positions in the snapshot."""
    found: list[Placed]


class WordCheck:
    """Finds the misheard and invented words of one snapshot. Indexes count spoken words.

    `terms` are the user's names and terms. Use it from one thread at a time.
    """

    def __init__(
        self, snapshot: Snapshot, terms: Sequence[str] = (), least: float = LISTED_FROM
    ) -> None:
        self.spoken = spoken = spoken_in(snapshot.transcript)
        self.terms, self._least, self._usage = terms, least, Usage(spoken, terms)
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

    def from_text(
        self, near: int = 0, known: Collection[int] = (), progress: Progress = unwatched
    ) -> Iterator[Revision]:
        """Go through the text from position `near` on, and then the rest.

        Blocks with only words whose ids are `known` are passed over.
        """
        yield Revision(
            (), [self.spoken.placed(each, Rewording.INVENTED) for each in self._inventions]
        )
        words = self.spoken.stretch.spoken
        first = int(self.spoken.stretch.positions.searchsorted(near)) // _BLOCK_WORDS
        blocks = list(range(math.ceil(len(words) / _BLOCK_WORDS)))
        for done, block in enumerate(blocks[first:] + blocks[:first], 1):
            span = self._span(block)
            if any(words[at].id not in known for at in span):
                yield Revision(self._cleared(span), list(self._suggestions(self._verdicts(block))))
            progress(done / len(blocks))

    def _span(self, block: int) -> range:
        return range(len(self._english))[block * _BLOCK_WORDS : (block + 1) * _BLOCK_WORDS]

    def _cleared(self, indexes: Iterable[int]) -> list[int]:
        positions = self.spoken.stretch.speech.positions
        return [positions[at] for at in indexes if at not in self._invented]

    def revised(self, hearing: Hearing) -> Revision:
        """Judge a window's words again, with the sound."""
        text = self.text_verdicts(hearing.fits)
        for dispute in hearing.disputes:
            for before, word in zip(["", *dispute.texts], dispute.texts, strict=False):
                if place_of(before, word) is Place.INSIDE or not opens_sentence(
                    self.spoken, dispute.candidate.start
                ):
                    self._usage.add_form(split_word(word).core)
        for invention in list(self._inventions):
            run = range(invention.start, invention.stop)
            if run.start in hearing.fits and all(at in hearing.agreed for at in run):
                self._inventions.remove(invention)  # It was really said.
                self._invented.difference_update(run)
        unsaid = [
            Finding(run.start, run.stop, "", "unsaid", "Not in the recording")
            for run in hearing.unsaid
            if self._invented.isdisjoint(run)
        ]
        self._invented.update(at for each in unsaid for at in range(each.start, each.stop))
        words, replacements, _ = with_sound(text, hearing)
        heard = Verdicts({at: words[at] for at in words if self._is_open(at)}, replacements)
        return Revision(
            self._cleared(hearing.fits),
            [
                *self._suggestions(heard),
                *(self.spoken.placed(each, Rewording.INVENTED) for each in unsaid),
            ],
        )

    def text_verdicts(self, indexes: Iterable[int]) -> Verdicts:
        """Return the verdicts of every block that holds one of these words."""
        blocks = list(map(self._verdicts, sorted({at // _BLOCK_WORDS for at in indexes})))
        return Verdicts(
            {at: logit for block in blocks for at, logit in block.words.items()},
            {each: logit for block in blocks for each, logit in block.replacements.items()},
            [each for block in blocks for each in block.respacings],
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
        """Tell whether the word is neither decided by the user nor already found invented."""
        settled = self.spoken.stretch.spoken[index].wording_settled
        return not settled and index not in self._invented

    def _suggestions(self, verdicts: Verdicts) -> Iterator[Placed]:
        """Make one suggestion of each run of doubted words, the likeliest first."""
        left = dict(verdicts.words)
        ranked = sorted(verdicts.replacements.items(), key=lambda each: -each[1])
        taken: set[int] = set()
        for index in sorted(left, key=lambda at: -left[at]):
            if (chance := sigmoid(left[index])) < self._least:
                return
            if index in taken:
                continue
            offered = [
                (candidate, min(sigmoid(logit), chance))
                for candidate, logit in ranked
                if candidate.start <= index < candidate.stop
                and sigmoid(logit) >= _OFFERED_FROM
                and all(at not in taken and self._is_open(at) for at in range(*candidate[:2]))
                and all(map(self.spoken.goes_on, range(candidate.start, candidate.stop - 1)))
            ]
            run = range(*offered[0][0][:2]) if offered else self._doubted(index, left, taken)
            # A word beside a finding is mostly doubted for the same error.
            taken.update(run, (at for at in (run.start - 1, run.stop) if left.get(at, 0) < 0))
            yield self._placed(run, chance, offered)

    def _doubted(self, index: int, logits: dict[int, float], taken: set[int]) -> range:
        """Widen a doubt over the neighbours that are nearly as doubtful."""

        def joins(at: int, gap: int) -> bool:
            alike = logits.get(at, LOWEST) > min(logits[index] - 1, 0)
            return alike and at not in taken and self.spoken.joins(gap)

        start, stop = index, index + 1
        while stop - start < _LONGEST_DOUBT and joins(start - 1, start - 1):
            start -= 1
        while stop - start < _LONGEST_DOUBT and joins(stop, stop - 1):
            stop += 1
        return range(start, stop)

    def _placed(self, run: range, chance: float, offered: list[tuple[Candidate, float]]) -> Placed:
        within = [each for each in offered if run.start <= each[0].start < each[0].stop <= run.stop]
        offers = tuple((self._written(run, each), share) for each, share in within[:_MOST_OFFERS])
        if offers and offers[0][1] >= _SUGGESTED_FROM:
            kind, reason, text = Rewording.MISHEARD, "Misheard", offers[0][0]
        else:
            kind, reason = Rewording.DOUBTED, "Perhaps misheard"
            text = _joined([parts.core for parts in self.spoken.parts[run.start : run.stop]])
        finding = Finding(run.start, run.stop, text, "", reason, confidence=chance, offers=offers)
        return self.spoken.placed(finding, kind)

    def _written(self, run: range, candidate: Candidate) -> str:
        """Write the run with the candidate in it, in the case and apostrophes of the text."""
        start, stop, phrase = candidate
        cores = [parts.core for parts in self.spoken.parts[run.start : run.stop]]
        old = " ".join(cores[start - run.start : stop - run.start])
        is_name = old[0].isupper() and not opens_sentence(self.spoken, start)
        new = _joined([self._form(key, is_name) for key in phrase])
        if "".join(p.core for p in self.spoken.parts[max(start - 2, 0) : stop + 2]).isupper():
            new = new.upper()
        elif old[0].isupper() and not is_name:
            first, space, rest = new.partition(" ")
            new = capitalised(first) + space + rest
        cores[start - run.start : stop - run.start] = [new.replace("'", "’") if "’" in old else new]
        return _joined(cores)

    def _form(self, key: str, for_a_name: bool) -> str:
        if form := self._usage.form(key):
            return form
        is_i = key.partition("'")[0] == "i"
        return capitalised(key) if is_i or (for_a_name and frequency(key) < -11) else key


def _joined(words: Sequence[str]) -> str:
    spaced = (" " * (not script_joins(before, word)) + word for before, word in pairwise(words))
    return words[0] + "".join(spaced)
