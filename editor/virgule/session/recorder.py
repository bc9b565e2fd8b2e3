"""Follows one document's edits into the queue, and keeps out what must not be there."""

import sqlite3
import time
from collections.abc import Sequence
from concurrent.futures import Future
from datetime import datetime
from functools import partial

from virgule.learning import erasure, store
from virgule.learning.corrections import Scene
from virgule.learning.database import stored_name
from virgule.learning.finished_texts import NO_LEARNING_FACT
from virgule.learning.read_passages import READ_BETWEEN, View
from virgule.project.document import Document
from virgule.session.profile import Profile
from virgule.session.worker import TaggingWorker
from virgule.suggest.packs.choice import Choice
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.word import Word


class Recorder:
    """Queues a document's corrections, and erases them when they must not be kept."""

    def __init__(self, document: Document, worker: TaggingWorker, profile: Profile) -> None:
        self.edited_at = 0.0
        self._document, self._worker = document, worker
        self._profile, self._queue = profile, profile.queue
        self._history, self._path = self._document.history, self._document.path
        untitled = f"{self._document.name} ({datetime.now():%Y-%m-%d %H.%M.%S})"
        self._name = stored_name(self._path or untitled)
        self._unread: range | None = None
        """Words that were edited since their passages were queued."""
        transcript = self._history.transcript
        self.excluded = NO_LEARNING_FACT in transcript.facts
        look_up = partial(self._look_up, list(transcript.words))
        self.earlier_profile: Future[str | None] = self._queue.submit(look_up)
        self._history.listeners.append(self._edited)
        profile.flushing.connect(self.catch_up)

    def detach(self) -> None:
        self.catch_up()
        self._history.listeners.remove(self._edited)
        self._profile.flushing.disconnect(self.catch_up)

    @property
    def name(self) -> str:
        if (path := self._document.path) and path != self._path:
            old, self._path, self._name = self._name, path, stored_name(path)
            self._queue.submit(partial(store.rename, old=old, new=self._name))
        return self._name

    def _look_up(self, words: Sequence[Word], database: sqlite3.Connection) -> str | None:
        """Catch up with what happened to the file elsewhere, and return its last profile."""
        if self.excluded:
            _forget(self._name, words, True, database)
        elif store.is_excluded(database, self._name):
            self.excluded = True
        if any(word.off_record for word in words):
            _forget_off_record(self._name, words, database)
        return store.last_profile(database, self._name)

    def set_excluded(self, excluded: bool) -> None:
        """The queue remembers it too, as most formats cannot."""
        self.excluded = excluded
        self._document.set_fact(NO_LEARNING_FACT, "yes" if excluded else None)
        if excluded:
            self.forget(exclude=True)
        else:
            self._queue.submit(partial(store.set_excluded, document=self.name, excluded=False))

    def forget(self, exclude: bool = False) -> None:
        self._unread, words = None, list(self._history.transcript.words)
        self._queue.submit(partial(_forget, self.name, words, exclude))

    def _edited(self, edit: Edit, stands: bool) -> None:
        self.edited_at, transcript = time.monotonic(), self._history.transcript
        before, after = (edit.old, edit.new) if stands else (edit.new, edit.old)
        hidden = {word.id for word in after if word.off_record}
        if hidden and any(word.id in hidden and not word.off_record for word in before):
            self._queue.submit(partial(_forget_off_record, self.name, list(transcript.words)))
        if self.excluded or edit.origin is Origin.COMMAND:
            return
        if stands:
            scene = Scene.after(edit, transcript)
            self._queue.record(scene, self.name, self._profile.name, self._packs(edit))
        else:
            self._queue.withdraw(edit)
        if edit.origin is not Origin.BULK:
            self._note(range(edit.start, edit.start + min(len(after), READ_BETWEEN) + 1))

    def _packs(self, edit: Edit) -> Choice | None:
        if (review := self._worker.review) is None:
            return None
        if edit.origin is Origin.BULK:
            return review.choice
        pack = review.pack_at(min(edit.start, len(review.transcript.words) - 1))
        return Choice(pack) if pack else None

    def _note(self, span: range) -> None:
        if self._unread:
            joined = range(min(span.start, self._unread.start), max(span.stop, self._unread.stop))
            if len(joined) <= 2 * READ_BETWEEN:
                span = joined
            else:
                self.catch_up()
        self._unread = span

    def catch_up(self) -> None:
        """Queue the passages around the latest edits. This waits for a pause in the work."""
        name, review = self.name, self._worker.review
        span, self._unread = self._unread, None
        if span and review and not self.excluded:
            self._queue.record_reading(View.around(review, span), name, self._profile.name)


def _forget(name: str, words: Sequence[Word], exclude: bool, database: sqlite3.Connection) -> None:
    erasure.adopt_strays(database, name, words)
    names = erasure.names_of(database, name)
    for each in names if exclude else ():
        store.set_excluded(database, each, excluded=True)
    erasure.forget(database, names)


def _forget_off_record(name: str, words: Sequence[Word], database: sqlite3.Connection) -> None:
    erasure.adopt_strays(database, name, words)
    erasure.forget_off_record(database, name, words)
