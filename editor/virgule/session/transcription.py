"""Adds a recording's words to an open document as they are recognised."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from virgule.project.document import Document
from virgule.speech.merge import merged
from virgule.speech.recognise.job import Instalment, TranscriptionJob, with_breaks
from virgule.tasks import Progress
from virgule.transcript.flow import LONGEST_PARAGRAPH, flowed
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import script_joins
from virgule.transcript.transcript import RECOGNISER_FACT, Cueing, Transcript
from virgule.transcript.word import Word

UNFINISHED_FACT = "transcribing"
_RECENT_WORDS = 3000


class Unfinished(NamedTuple):
    """How far a document's transcription has come. It is stored with the words that it covers."""

    until: int = 0
    language: str | None = None
    speakers: bool = True
    speaker_count: int | None = None

    @classmethod
    def of(cls, transcript: Transcript) -> "Unfinished | None":
        with suppress(KeyError, TypeError, ValueError):
            return cls(**json.loads(transcript.facts[UNFINISHED_FACT]))
        return None


class LiveTranscription:
    """New words go at the end and are no step of undo, so the user's own steps stay valid."""

    def __init__(self, document: Document, job: TranscriptionJob) -> None:
        self._document, self._transcript, self.job = document, document.transcript, job
        self.start = self.until = (Unfinished.of(self._transcript) or Unfinished()).until
        self._given = {word.id: word.speaker for word in self._transcript.words}
        """The provisional speaker of each word, by id."""
        self._turn_breaks = set[int]()
        document.set_fact(UNFINISHED_FACT, self._fact())

    def _fact(self) -> str:
        job = self.job
        return json.dumps(
            Unfinished(self.until, job.language, job.speakers, job.speaker_count)._asdict()
        )

    def hearing(self) -> Callable[[Progress], Iterator[Instalment]]:
        """Return the work, for another thread, whose items go to `take`."""
        earlier, language = list(self._transcript.words), self._transcript.language

        def work(progress: Progress) -> Iterator[Instalment]:
            from virgule.speech.transcription import parts_of

            return parts_of(self.job, self.start, earlier, language, progress)

        return work

    def take(self, part: Instalment) -> None:
        transcript, self.until = self._transcript, part.until
        transcript.language = transcript.language or part.language
        names = self._present_names(transcript.words[-_RECENT_WORDS:])
        new = [word._replace(id=transcript.new_id()) for word in part.words]
        self._given |= {word.id: word.speaker for word in new}
        new = [word._replace(speaker=names.get(word.speaker, word.speaker)) for word in new]
        first = max(transcript.paragraph_starts[-1], len(transcript.words) - LONGEST_PARAGRAPH)
        old = transcript.words[first:]
        last = [word._replace(space=word.space or " " * _spaced(word, new[0])) for word in old[-1:]]
        words = flowed(old[:-1] + with_breaks(last + new))
        self._turn_breaks.update(
            word.id
            for word in words[max(len(old) - 1, 0) :]
            if word.has_hard_break and not mark_after(word.text).ends_sentence
        )
        kept = next((at for at, word in enumerate(old) if word != words[at]), len(old))
        cueing = Cueing(facts={UNFINISHED_FACT: self._fact(), RECOGNISER_FACT: self.job.model.name})
        transcript.splice(first + kept, len(old) - kept, words[kept:], cueing)
        self._document.history.mark_unsaved()

    def _present_names(self, words: list[Word]) -> dict[str | None, str | None]:
        """What the user now calls each provisional speaker."""
        names: dict[str | None, Counter[str | None]] = defaultdict(Counter)
        for word in words:
            if word.id in self._given:
                names[self._given[word.id]][word.speaker] += 1
        return {given: counts.most_common(1)[0][0] for given, counts in names.items()}

    def settling(self) -> Callable[[Progress], Callable[[], None]]:
        """Return the work that finds the final speakers. Call its result to take them in."""
        snapshot = self._transcript.copy()

        def work(progress: Progress) -> Callable[[], None]:
            from virgule.speech.speakers.diarization import find_speakers

            words, job = snapshot.words, self.job
            if job.speakers and any(word.confidence is not None for word in words):
                words = find_speakers(
                    snapshot, job.audio, count=job.speaker_count, afresh=True, progress=progress
                ).words
            return lambda: self._settle(snapshot.words, words)

        return work

    def _settle(self, snapshot: list[Word], found: list[Word]) -> None:
        """A passage that the user gave to another speaker stays so."""
        names = self._present_names(snapshot)
        found = [
            new if old.id in self._given and old.speaker == names[self._given[old.id]] else old
            for old, new in zip(snapshot, found, strict=True)
        ]
        if edit := merged(self._transcript.words, snapshot, found, loose_breaks=self._turn_breaks):
            self._document.history.apply(edit)
        self._document.set_fact(UNFINISHED_FACT, None)


def _spaced(word: Word, following: Word) -> bool:
    return bool(word.text) and not script_joins(word.text, following.text)
