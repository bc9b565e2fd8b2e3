"""Finds a document's misheard and invented words in the background, and follows corrections."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial

from virgule.learning.lessons import mishearings
from virgule.session.glossary import StoredGlossary
from virgule.session.profile import Profile
from virgule.session.worker import TaggingWorker
from virgule.suggest.stretch import Stretch
from virgule.suggest.words.advice import Adviser
from virgule.suggest.words.anchored import AnchoredAdviser
from virgule.tasks import Progress, Task, Tasks
from virgule.transcript.authorship import AUTHOR_FACT, Author
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.history import History
from virgule.transcript.suggestion import Placed, Rewording, Suggestion
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.transcript import Change
from virgule.transcript.word import Word
from virgule.wording.misheard.findings import Revision, Snapshot, WordCheck
from virgule.wording.misheard.language_model import is_rare
from virgule.wording.misheard.respellings import Respellings
from virgule.wording.misheard.sound_evidence import borders_on_a_secret
from virgule.wording.near_misses import keys_of, without_possessive
from virgule.wording.spoken import adviser

SHOWN_FROM = 0.2
"""The window leaves less likely findings to `virgule check`."""
_SHOWN_IN_A_PERSONS_TEXT = 0.5
_WORDS_NOT_TYPED = 8
"""As many at once were pasted or transcribed. What the user types is not doubted."""

Revised = tuple[Sequence[Word], Revision]
"""A revision, with the words of the snapshot that it was made on."""


class WordFindings:
    """The advisers for what the recogniser got wrong, and the tasks that feed them."""

    def __init__(
        self,
        history: History,
        worker: TaggingWorker,
        glossary: StoredGlossary,
        profile: Profile,
        tasks: Tasks,
    ) -> None:
        self._history, self._worker, self._glossary, self._tasks = history, worker, glossary, tasks
        self._found, self._respellings = AnchoredAdviser(history.transcript), Respellings()
        self._checked: frozenset[int] = frozenset()
        """The ids of the words that have been checked."""
        self.heard: set[int] = set()
        """Those that were checked against the recording, which the text alone does not overrule."""
        self._vouched: dict[str, frozenset[str]] = {}
        """By edit, the rare words that the user kept or wrote, which are doubted nowhere."""
        self.wanted = self._due = False
        self._task: Task[Iterator[Revised]] | None = None
        self.recall(profile)
        history.listeners.append(self._edited)
        history.transcript.listeners.append(self._spliced)
        worker.began.connect(lambda _: self._start_over())
        worker.changed.connect(self._check_if_due)

    def detach(self) -> None:
        self._history.listeners.remove(self._edited)
        self._history.transcript.listeners.remove(self._spliced)

    def advisers(self, wanted: bool) -> list[Adviser]:
        """The user's own corrections are followed even if no other findings are wanted."""
        self.wanted = wanted
        own = adviser(self._respellings, Rewording.RESPELLED)
        return [own, self._shown] if wanted else [own]

    def _shown(self, stretch: Stretch, language: str) -> Iterator[Placed]:
        # Only the user's choice counts, as the survey takes much of Whisper's text for a person's.
        by_person = self._history.transcript.facts.get(AUTHOR_FACT) == Author.PERSON
        least = _SHOWN_IN_A_PERSONS_TEXT if by_person else SHOWN_FROM
        vouched = frozenset[str]().union(*self._vouched.values())
        for placed in self._not_beside_secrets(self._found(stretch, language)):
            likely = placed.suggestion.confidence >= least
            if likely and vouched.isdisjoint(_doubted_keys(placed.suggestion)):
                yield placed

    def _not_beside_secrets(self, found: Iterable[Placed]) -> Iterator[Placed]:
        """Words may have been taken off the record since they were listened to."""
        words = self._history.transcript.words
        for placed in found:
            run = range(placed.position, placed.position + placed.suggestion.length)
            heard = placed.suggestion.offers and words[run.start].id in self.heard
            if not (heard and borders_on_a_secret(words, run)):
                yield placed

    def standing(self) -> Iterator[Placed]:
        """Yield the findings whose words are still there."""
        words = self._history.transcript.words
        return self._not_beside_secrets(self._found.standing(range(len(words))))

    @property
    def is_up_to_date(self) -> bool:
        """Whether findings are wanted, and all from the text have been found."""
        return self.wanted and not (self._due or (self._task and self._task.active))

    @property
    def is_looking(self) -> bool:
        """Whether findings from the text are still to come."""
        return self.wanted and self._worker.review is not None and not self.is_up_to_date

    def recall(self, profile: Profile) -> None:
        """Fetch the words that the user corrected in other documents."""

        def take(earlier: list[tuple[str, str]]) -> None:
            self._redecode_uses(self._respellings.remember(earlier))

        def awaited(asked: Future[list[tuple[str, str]]], _: Progress) -> list[tuple[str, str]]:
            return asked.result()

        asked = profile.queue.submit(partial(mishearings, profile=profile.name))
        # The queue reports its own failures.
        self._tasks.start(partial(awaited, asked), take, failed=lambda _: None)

    def _edited(self, edit: Edit, stands: bool) -> None:
        self._redecode_uses(self._respellings.follow(edit, stands, self._history.transcript.words))
        before = self._vouched.pop(edit.id, frozenset())
        if keys := frozenset(filter(is_rare, _vouched_keys(edit) if stands else ())):
            self._vouched[edit.id] = keys
        self._redecode_uses({key + ending for key in before ^ keys for ending in ("", "'s")})

    def _redecode_uses(self, keys: set[str]) -> None:
        if keys and (review := self._worker.review):
            review.redecode_uses(keys)
            self._worker.wake()

    def _spliced(self, change: Change) -> None:
        if change.retexted is None and len(change.new) >= _WORDS_NOT_TYPED:
            known = {word.id for word in change.old}
            fresh = sum(
                word.id not in known and word.id not in self._checked for word in change.new
            )
            self._due |= fresh >= _WORDS_NOT_TYPED

    def _start_over(self) -> None:
        if self._task:
            self._task.cancel()
        self._checked, self._due = frozenset(), True

    def _check_if_due(self) -> None:
        review = self._worker.review
        if not (self.wanted and self._due and review) or review.untagged:
            return
        if self._task and self._task.active:
            return
        snapshot, known, near = (
            Snapshot.of(review),
            self._checked | self.heard,
            self._worker.first_visible(),
        )
        words, terms = snapshot.transcript.words, self.terms()
        self._due, self._checked = False, frozenset(word.id for word in words)

        def work(progress: Progress) -> Iterator[Revised]:
            for revision in WordCheck(snapshot, terms, SHOWN_FROM).from_text(near, known, progress):
                yield words, revision
                self._worker.wait_for_a_pause()

        self._task = self._tasks.start(work, lambda _: self._check_if_due(), each=self._take_text)

    def terms(self) -> list[str]:
        return [*(term.text for term in self._glossary.content.terms), *self._respellings.terms]

    def take_heard(self, revised: Revised) -> None:
        words, (cleared, found, passed) = revised
        self.heard.update(words[at].id for at in (*cleared, *passed))
        self._take(words, cleared, found)

    def _take_text(self, revised: Revised) -> None:
        words, (cleared, found, _) = revised
        unheard = [at for at in cleared if words[at].id not in self.heard]
        self._take(words, unheard, [p for p in found if words[p.position].id not in self.heard])

    def _take(self, words: Sequence[Word], cleared: Iterable[int], found: list[Placed]) -> None:
        changed = self._found.revise(words, cleared, found)
        if changed and (review := self._worker.review):
            review.redecode_words(changed)
            self._worker.wake()


def _doubted_keys(suggestion: Suggestion) -> tuple[str, ...]:
    doubts = suggestion.kind in (Rewording.MISHEARD, Rewording.DOUBTED)
    return keys_of(str(suggestion.runner_up)) if doubts else ()


def _vouched_keys(edit: Edit) -> Sequence[str]:
    """List the words that an edit shows to be right: those that the user kept or wrote."""
    if edit.origin is Origin.DECISION:
        _, suggestion, chosen = edit.decisions[0]
        same = suggestion.kind is Rewording.DOUBTED and chosen == suggestion.value
        return _doubted_keys(suggestion) if chosen is None or same else ()
    pasted = len(edit.new) - len(edit.old) >= _WORDS_NOT_TYPED
    if edit.origin not in (Origin.TYPING, Origin.REPLACE_ALL) or pasted:
        return ()
    old = {word.id: word.text for word in edit.old}
    changed = (word for word in edit.new if word.text != old.get(word.id))
    written = (w for w in changed if split_word(w.text).core != split_word(old.get(w.id, "")).core)
    return [without_possessive(word_key(word.text)) for word in written]
