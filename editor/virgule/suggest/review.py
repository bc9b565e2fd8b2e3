"""Keeps a transcript's scores and suggestions in step with its edits."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from virgule.suggest.decode.decoder import REACH, decode
from virgule.suggest.decode.habits import Habits, with_habits
from virgule.suggest.decode.names import Names
from virgule.suggest.focus import Focus
from virgule.suggest.packs.choice import Choice
from virgule.suggest.packs.head import WIDTH
from virgule.suggest.packs.pack import Lessons, Pack
from virgule.suggest.packs.pack_map import PackMap
from virgule.suggest.stretch import Floats, Integers, Stretch
from virgule.suggest.taggers import tagger
from virgule.suggest.trust.assessment import Assessment
from virgule.suggest.words.advice import Adviser, with_advice
from virgule.transcript.authorship import commas_of
from virgule.transcript.edit import common_ends
from virgule.transcript.marks import Mark, with_mark
from virgule.transcript.suggestion import (
    DOUBTFUL_BELOW,
    FOLLOWER_REACH,
    Aspect,
    Decision,
    Placed,
    Suggestion,
)
from virgule.transcript.tokens import QUOTES, word_key
from virgule.transcript.transcript import Change, Tagging, Transcript
from virgule.transcript.word import Word

# Work is cut at fixed places, so that the answers do not depend on the order of the jobs.
_JOB_WORDS = 480
_RETAGGED_AROUND_AN_EDIT = 24
_DECODED_AT_ONCE, _DECODED_BETWEEN_KEYS = 600, 240
_COLUMNS = {aspect: column for column, aspect in enumerate(Aspect)}
"""A word has at most one suggestion of each aspect."""


class Job(NamedTuple):
    """Some words to be tagged, on any thread."""

    stretch: Stretch
    pack: Pack
    number: int
    translation: Pack | None = None

    def run(self) -> Floats:
        scores = tagger.load_tagger(self.pack).score(self.stretch)
        if self.translation:
            second = self.stretch.translated
            rows = second.positions[second.asked] - second.target.start
            scores[rows] = tagger.load_tagger(self.translation).score(second)[rows]
        return scores


class Groundwork(NamedTuple):
    """The part of a new review that reads every word, and may be done on another thread."""

    words: list[Word]
    keys: Integers
    names: Names
    heard: int
    """The words' part of the checksum, if there are stored scores to check."""

    @classmethod
    def of(cls, transcript: Transcript) -> "Groundwork":
        words = transcript.words
        heard = _heard_checksum(words) if transcript.tagging else 0
        return cls(words, _key_hashes(words), Names(words), heard)


class Review:
    """Hands out tagging jobs, takes their results and answers for the suggestions.

    Only the jobs may run on other threads.
    """

    def __init__(
        self,
        transcript: Transcript,
        choice: Choice | Pack,
        use_timing: bool = True,
        groundwork: Groundwork | None = None,
    ) -> None:
        if not groundwork or groundwork.words != transcript.words:
            groundwork = Groundwork.of(transcript)
        self.choice = choice = choice if isinstance(choice, Choice) else Choice(choice)
        self.transcript, self.pack, self._use_timing = transcript, choice.pack, use_timing
        count = len(transcript.words)
        self._map = PackMap(transcript, choice)
        self.scores: Floats = np.full((count, WIDTH), np.nan, dtype=np.float16)
        stored = transcript.tagging
        if (
            stored
            and (stored.model, len(stored.scores)) == (self._model, self.scores.nbytes)
            and stored.checksum == self._checksum(groundwork.heard)
        ):
            self.scores[:] = np.frombuffer(stored.scores, np.float16).reshape(-1, WIDTH)
        self._stale = np.isnan(self.scores[:, 0]) & (self._map.numbers > 0)
        self._taken = np.zeros(count, dtype=np.int32)
        """The number of the running job that will score each word, or 0."""
        self._place_in_job = np.zeros(count, dtype=np.int16)
        self._undecoded = ~self._stale
        self._dated = np.zeros(count, dtype=bool)
        self._expected: Decision | None = None
        self._keys = groundwork.keys
        self._ids: Integers | None = None
        """Of the words, until an edit outdates them."""
        self._suggestions: list[tuple[Suggestion, ...]] = [()] * count
        self._confidences = np.full((count, len(_COLUMNS)), -1.0)
        self._jobs_begun = self.longest_wording = 0
        self._advisers: Sequence[Adviser] = ()
        self.focus = Focus.EVERYTHING
        self.assessment = Assessment(transcript, self.pack)
        self._names = groundwork.names
        self._habits: dict[str, Habits] = {}
        self.set_lessons({})
        # First, so that no other listener is given suggestions for words that have gone.
        transcript.listeners.insert(0, self._follow)

    def detach(self) -> None:
        self.transcript.listeners.remove(self._follow)

    @property
    def untagged(self) -> int:
        return int(np.count_nonzero(self._stale))

    def is_tagged(self, span: range) -> bool:
        return not self._stale[span.start : span.stop].any()

    def pack_at(self, position: int) -> Pack | None:
        return self._map.packs[self._map.numbers[position]] if len(self._keys) else self.pack

    def packs(self) -> list[Pack | None]:
        """List each word's."""
        return list(map(self._map.packs.__getitem__, self._map.numbers.tolist()))

    def set_terms(self, origin: str, terms: Iterable[str], firm: bool = False) -> None:
        """Favour these names and phrases in their own case, in place of the origin's last ones."""
        self.redecode_uses(self._names.set_terms(origin, terms, firm))

    def set_lessons(self, lessons: Mapping[str, Lessons]) -> None:
        """Follow these, by language, in the place of those that the packs came with."""
        taken = {
            pack.language: lessons.get(pack.language) or pack.lessons or Lessons(pack.terms, {})
            for pack in filter(None, self._map.packs)
        }
        self.learned_terms = [term for each in taken.values() for term in each.terms]
        self.set_terms("learned", self.learned_terms)
        habits = {language: each.habits for language, each in taken.items() if each.habits}
        if habits != self._habits:
            self._habits = habits
            self._undecoded |= ~self._stale

    def set_advisers(self, advisers: Sequence[Adviser]) -> None:
        self._advisers = advisers
        self._undecoded[:] = True

    def set_focus(self, focus: Focus) -> None:
        self.focus = focus
        self._undecoded[:] = True

    def reconsider(self) -> None:
        """Decode afresh, as the document's author or its kind of commas has been changed."""
        self._undecoded |= ~self._stale

    def _tagged_stretch(self, block: range) -> Stretch | None:
        if not self.is_tagged(block):
            return None
        in_main_language = self.pack_at(block.start) == self.pack
        return self._map.stretch(
            self._map.in_one_language(block)[: len(block) * in_main_language], 0
        )

    @property
    def _model(self) -> str:
        return " ".join(pack.id for pack in (*self._map.packs, self.choice.translation) if pack)

    def tagging(self) -> Tagging:
        scores = np.where(self._stale[:, None], np.nan, self.scores).astype(np.float16)
        checksum = self._checksum(_heard_checksum(self.transcript.words))
        return Tagging(self._model, checksum, scores.tobytes())

    def _checksum(self, heard: int) -> int:
        return zlib.crc32(self._map.numbers.tobytes(), heard)

    def next_job(self, near: int = 0) -> Job | None:
        """Take the first waiting words from the job that holds `near` on, else from the start."""
        waiting = self._stale & (self._taken == 0)
        if not waiting.any():
            return None
        near -= near % _JOB_WORDS
        first = (
            near + int(waiting[near:].argmax()) if waiting[near:].any() else int(waiting.argmax())
        )
        block = range(first, first - first % _JOB_WORDS + _JOB_WORDS)
        stop = self._map.in_one_language(block).stop
        stop = first + int(np.flatnonzero(waiting[first:stop])[-1]) + 1
        self._jobs_begun += 1
        self._taken[first:stop] = self._jobs_begun
        self._place_in_job[first:stop] = np.arange(stop - first)
        pack = self.pack_at(first)
        assert pack
        stretch = self._map.stretch(range(first, stop), tagger.CONTEXT)
        return Job(stretch, pack, self._jobs_begun, self.choice.translation)

    def finish(self, job: Job, scores: Floats) -> range:
        """Take a job's result, except around words that were changed while it ran.

        Return where its words stand now.
        """
        kept = np.flatnonzero(self._taken == job.number)
        if not len(kept):
            return range(0)
        self.scores[kept] = scores[self._place_in_job[kept]]
        self._stale[kept], self._taken[kept] = False, 0
        start, stop = int(kept[0]), int(kept[-1]) + 1
        self._undecoded[max(start - REACH, 0) : stop + REACH] = True
        return range(start, stop)

    def expect(self, decision: Decision) -> None:
        """Say that the next change carries out this decision.

        Suggestions agree with each other, so after an acceptance the others can wait their turn.
        """
        if decision.chosen == decision.suggestion.value:
            self._expected = decision

    def _follow(self, change: Change) -> None:
        if change.only_moves_a_break:
            return
        start, old, new = change.start, change.old, change.new
        if change.retexted is None:
            self._ids = None
        places = range(len(new)) if change.retexted is None else change.retexted
        if len(old) == len(new):
            # Replace All spans the document, and leaves most of its words as they are.
            moved = [n for n in places if old[n] is not new[n] and _heard(old[n]) != _heard(new[n])]
            head, tail = (moved[0], len(new) - 1 - moved[-1]) if moved else (len(new), 0)
        else:
            head, tail = common_ends(list(map(_heard, old)), list(map(_heard, new)))
        if not (same := head == len(old) == len(new)):
            self._replace(start + head, old[head : len(old) - tail], new[head : len(new) - tail])
        expected, self._expected = self._expected, None
        due = self._dated if expected and same else self._undecoded
        reach = REACH if same else max(REACH, self.longest_wording)
        due[max(start - reach, 0) : start + len(new) + reach] = True
        if expected and same:
            rest = [
                each for each in self._suggestions[expected.position] if each != expected.suggestion
            ]
            self._suggestions[expected.position] = tuple(rest)
            self._confidences[expected.position, _COLUMNS[expected.suggestion.aspect]] = -1
        words = self.transcript.words
        self.redecode_uses(self._names.follow(words, start, len(old), len(new), places))

    def redecode_uses(self, keys: set[str]) -> None:
        if keys:
            uses = np.flatnonzero(np.isin(self._keys, [*map(hash, keys)], kind="sort"))
            near = uses[:, None] + np.arange(-FOLLOWER_REACH, FOLLOWER_REACH + 1)
            self._undecoded[near.clip(0, len(self._keys) - 1)] = True

    def redecode_words(self, ids: Collection[int]) -> None:
        """Ask the advisers again about the words with these ids."""
        if self._ids is None:
            self._ids = np.array([word.id for word in self.transcript.words], np.int64)
        near = np.flatnonzero(np.isin(self._ids, [*ids]))[:, None] + np.arange(-1, 2)
        self._undecoded[near.clip(0, len(self._keys) - 1)] = True

    def _replace(self, start: int, old: Sequence[Word], new: Sequence[Word]) -> None:
        stop, added = start + len(old), len(new)

        def spliced(array: np.ndarray, fresh: object) -> np.ndarray:
            if added != len(old):
                room = np.empty((added, *array.shape[1:]), dtype=array.dtype)
                array = np.concatenate([array[:start], room, array[stop:]])
            array[start : start + added] = fresh
            return array

        self._map.numbers = spliced(self._map.numbers, self._map.numbers_of(start, old, new))
        self.assessment.words_changed(added)
        self._keys = spliced(self._keys, _key_hashes(new))
        # Until it is tagged, a new wording has the old one's scores, or Tab would pass its mark.
        reworded = old and new and all(word.wording_settled for word in new)
        self.scores = spliced(self.scores, self.scores[stop - 1].copy() if reworded else np.nan)
        self._stale = spliced(self._stale, True)
        self._taken = spliced(self._taken, 0)
        self._place_in_job = spliced(self._place_in_job, 0)
        self._undecoded = spliced(self._undecoded, True)
        self._dated = spliced(self._dated, False)
        self._confidences = spliced(self._confidences, -1)
        self._suggestions[start:stop] = [()] * added
        reach = _RETAGGED_AROUND_AN_EDIT
        around = slice(max(start - reach, 0), start + added + reach)
        self._stale[around] = self._map.numbers[around] > 0
        self._taken[around] = 0

    def decode_some(self) -> bool:
        """Do a short piece of any decoding that is due. Return whether there was some."""
        self._undecoded |= self._dated
        due = self._undecoded & ~self._stale  # The others are decoded once they are tagged.
        if not due.any():
            return False
        first = int(due.argmax())
        self.refresh(range(first, first + _DECODED_BETWEEN_KEYS))
        return True

    def refresh(self, span: range) -> None:
        """Decode what is due among these words."""
        if self.assessment.update(self.scores, self._tagged_stretch):
            self.reconsider()
        while len(due := np.flatnonzero(self._undecoded[span.start : span.stop]) + span.start):
            start, stop = int(due[0]), int(due[-1]) + 1
            # Reach on into what is due anyway, as each call pays for its context.
            stop += int(np.count_nonzero(self._undecoded[stop : stop + REACH]))
            self._decode(self._map.in_one_language(range(start, stop)))

    def _decode(self, span: range) -> None:
        place = slice(span.start, span.stop)
        self._suggestions[place] = [()] * len(span)
        self._confidences[place] = -1
        self._undecoded[place] = self._dated[place] = False
        if (pack := self.pack_at(span.start)) is None:
            return
        stretch = self._map.stretch(span, REACH)
        scores = self.scores[stretch.offset : stretch.offset + len(stretch.words)]
        scores = with_habits(stretch, scores, self._habits.get(pack.language, {}), pack.language)
        found = self._decoded(stretch, scores, pack)
        if self._advisers:
            found = with_advice(found, self._advisers, self.transcript, span, pack.language)
        if second := self.choice.translation:
            found = chain(found, self._decoded(stretch.translated, scores, second))
        shown = (each for each in found if self.focus.shows(each, self.transcript.words))
        for position, suggestion in shown:
            # Each finding about words counts as a doubt.
            confidence = 0 if suggestion.is_finding else suggestion.confidence
            self._confidences[position, _COLUMNS[suggestion.aspect]] = confidence
            self._suggestions[position] += (suggestion,)
            self.longest_wording = max(self.longest_wording, suggestion.length)

    def _decoded(self, stretch: Stretch, scores: Floats, pack: Pack) -> Iterator[Placed]:
        trust, commas = self.assessment.trust(pack), commas_of(self.transcript)
        return decode(stretch, scores, pack, self._names, self._use_timing, trust, commas)

    def suggestions(self, span: range | None = None, backward: bool = False) -> Iterator[Placed]:
        """Yield the pending suggestions on these words, or on all, decoding as far as is asked."""
        count = len(self._suggestions)
        start, stop = (0, count) if span is None else (max(span.start, 0), min(span.stop, count))
        step = -1 if backward else 1
        for first in range(start, stop, _DECODED_AT_ONCE)[::step]:
            part = range(first, min(first + _DECODED_AT_ONCE, stop))
            self.refresh(part)
            for position in part[::step]:
                for suggestion in self._suggestions[position][::step]:
                    yield Placed(position, suggestion)

    def at_least(self, confidence: float) -> list[Placed]:
        """List what a bulk accept takes: marks and case, and never a change of words."""
        return self._all(lambda s: s.confidence >= confidence and s.aspect is not Aspect.WORDING)

    def wordings(self) -> list[Placed]:
        return self._all(lambda suggestion: suggestion.aspect is Aspect.WORDING)

    def _all(self, wanted: Callable[[Suggestion], bool]) -> list[Placed]:
        """Decode all that is due first."""
        self._undecoded |= self._dated
        for first in range(0, len(self._suggestions), _DECODED_AT_ONCE):
            self.refresh(range(first, first + _DECODED_AT_ONCE))
        places = compress(enumerate(self._suggestions), self._suggestions)
        return [Placed(at, each) for at, found in places for each in found if wanted(each)]

    def wordings_on(self, keys: Iterable[str]) -> list[Placed]:
        """List the wordings that begin with one of these words, as of the last decoding."""
        worded = np.flatnonzero(self._confidences[:, _COLUMNS[Aspect.WORDING]] >= 0)
        return [
            Placed(position, suggestion)
            for position in worded[np.isin(self._keys[worded], [*map(hash, keys)])].tolist()
            for suggestion in self._suggestions[position]
            if suggestion.aspect is Aspect.WORDING
        ]

    def with_marks_shown(self, span: range) -> list[Word]:
        """Return these words with their suggested marks, as of the last decoding."""
        words = self.transcript.words[span.start : span.stop]
        for at, found in enumerate(self._suggestions[span.start : span.stop]):
            for mark in (each.value for each in found if isinstance(each.value, Mark)):
                words[at] = words[at]._replace(text=with_mark(words[at].text, mark))
        return words

    def doubts(self) -> Integers:
        """Return the position of each doubtful suggestion, as of the last decoding."""
        doubtful = (self._confidences >= 0) & (self._confidences < DOUBTFUL_BELOW)
        return np.flatnonzero(doubtful) // len(_COLUMNS)

    def count(self, least_confidence: float = 0) -> int:
        """Count what `at_least` would list, as of the last decoding."""
        sure = self._confidences >= least_confidence
        return int(np.count_nonzero(sure) - np.count_nonzero(sure[:, _COLUMNS[Aspect.WORDING]]))

    def count_wordings(self) -> int:
        return int(np.count_nonzero(self._confidences[:, _COLUMNS[Aspect.WORDING]] >= 0))


def _key_hashes(words: Sequence[Word]) -> Integers:
    return np.array([hash(word_key(word.text)) for word in words], dtype=np.int64)


def _heard_checksum(words: Sequence[Word]) -> int:
    return zlib.crc32(" ".join(map(_heard, words)).encode())


def _heard(word: Word) -> str:
    """What the tagger is given of a word. Marks and case are not, so a decision costs no job."""
    bracket = word.text[:1] if word.text[:1] in "[<(" else ""
    quote = "" if word.quote_settled or QUOTES.isdisjoint(word.text) else '"'
    aside = "♪" * word.role
    return bracket + word_key(word.text) + quote + aside + "\n" * word.has_hard_break
