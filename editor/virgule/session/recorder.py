"""Follows one document's edits into the queue, and keeps out what must not be there."""

import os
import sqlite3
import time
from concurrent.futures import Future
from functools import partial

from virgule.learning import erasure, store
from virgule.learning.corrections import Scene
from virgule.learning.read_passages import READ_BETWEEN, Surroundings
from virgule.project import catalogue
from virgule.project.catalogue import Family
from virgule.project.document import Document
from virgule.project.likeness import Likeness
from virgule.session.profile import Profile
from virgule.session.worker import TaggingWorker
from virgule.suggest.packs.choice import Choice
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import NO_LEARNING_FACT, Transcript


class Recorder:
    """Queues a document's corrections, and erases them when they must not be kept."""

    def __init__(self, document: Document, worker: TaggingWorker, profile: Profile) -> None:
        self.edited_at = 0.0
        self._document, self._worker = document, worker
        self._profile, self._queue = profile, profile.queue
        self._history, self._name = document.history, document.stored_name
        self._unread: range | None = None
        """Words that were edited since their passages were queued."""
        self.excluded = NO_LEARNING_FACT in document.transcript.facts
        self.withheld = bool(document.other_project and document.other_project.has_secrets)
        """Nothing is queued, as this file holds words that are off the record in its project."""
        self._as_opened, self._names = document.transcript.copy(), {self._name}
        self._likeness = Likeness(self._as_opened.words)
        look_up = partial(self._look_up, self._name, self._as_opened)
        self.earlier_profile: Future[str | None] = self._queue.submit(look_up)
        self._history.listeners.append(self._edited)
        profile.flushing.connect(self.catch_up)

    def detach(self) -> None:
        self.catch_up()
        self._history.listeners.remove(self._edited)
        self._profile.flushing.disconnect(self.catch_up)

    @property
    def name(self) -> str:
        if (new := self._document.stored_name) != self._name:
            old, self._name, identity = self._name, new, str(self._history.transcript.identity)
            self._names = self._names | {new}
            self._queue.submit(partial(store.rename, old=old, new=new, identity=identity))
        return self._name

    def _look_up(
        self, name: str, transcript: Transcript, database: sqlite3.Connection
    ) -> str | None:
        """Catch up with what happened to the document elsewhere, and return its last profile."""
        names = catalogue.family([name], transcript).names
        for other in names - {name}:
            if os.path.isabs(other) and not os.path.exists(other):  # noqa: PTH110, PTH117
                store.rename(database, other, name, str(transcript.identity))
        if self.excluded:
            _forget(name, transcript, True, database)
        elif store.is_excluded(database, name, transcript.identity):
            self.excluded = True
            store.set_excluded(database, [name], excluded=True)
        if any(word.off_record for word in transcript.words):
            erasure.forget_off_record(database, name, transcript)
        profiles = (store.last_profile(database, each) for each in (name, *names))
        return next(filter(None, profiles), None)

    def _is_withheld(self) -> bool:
        """Notice, on the queue's thread, that another window has taken words off the record."""
        opened, since = self._as_opened, self._document.opened_at
        secrets = catalogue.secrets_elsewhere(opened, self._likeness, self._names, since)
        if secrets and secrets > count_off_record(opened.words):
            self.withheld = True
        return self.withheld

    def set_excluded(self, excluded: bool) -> None:
        """The queue remembers it too, as most formats cannot."""
        self.excluded = excluded
        self._document.set_fact(NO_LEARNING_FACT, "yes" if excluded else None)
        if excluded:
            self.forget(exclude=True)
        else:
            family = catalogue.family([self.name], self._history.transcript)
            names = family.names | family.identities
            self._queue.submit(partial(store.set_excluded, names=names, excluded=False))

    def forget(self, exclude: bool = False) -> Future[Family]:
        """Erase the document from the queue under all its names, which the result has."""
        self._unread, snapshot = None, self._history.transcript.copy()
        name, written = self.name, self._document.autosave.written()

        def erase(database: sqlite3.Connection) -> Family:
            written.result()  # The autosave enters the document in the catalogue.
            return _forget(name, snapshot, exclude, database)

        return self._queue.submit(erase)

    def _edited(self, edit: Edit, stands: bool) -> None:
        self.edited_at, transcript = time.monotonic(), self._history.transcript
        before, after = (edit.old, edit.new) if stands else (edit.new, edit.old)
        hidden = {word.id for word in after if word.off_record}
        if hidden and any(word.id in hidden and not word.off_record for word in before):
            snapshot = transcript.copy()
            entered = self._document.autosave.enter_in_catalogue(snapshot)
            self._queue.submit(partial(_forget_off_record, self.name, snapshot, entered))
        if self.excluded or self.withheld or edit.origin is Origin.COMMAND:
            return
        if stands:
            scene = Scene.after(edit, transcript)
            if (review := self._worker.review) and edit.origin in (Origin.TYPING, Origin.DECISION):
                left = range(edit.start - len(scene.left), edit.start)
                scene = scene._replace(left_as_shown=review.with_marks_shown(left))
            packs = self._packs(edit)
            self._queue.record(scene, self.name, self._profile.name, packs, self._is_withheld)
        else:
            self._queue.withdraw(edit, self.name)
        if edit.origin in (Origin.TYPING, Origin.DECISION):
            self._note(range(edit.start, edit.start + min(len(after), READ_BETWEEN) + 1))

    def _packs(self, edit: Edit) -> Choice | None:
        if (review := self._worker.review) is None:
            return None
        if edit.origin in (Origin.BULK, Origin.REPLACE_ALL):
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
            view = Surroundings.around(review, span)
            self._queue.record_reading(view, name, self._profile.name, self._is_withheld)


def _forget_off_record(
    name: str, transcript: Transcript, entered: Future[None], database: sqlite3.Connection
) -> None:
    entered.result()  # So that other windows stop queuing before we erase.
    erasure.forget_off_record(database, name, transcript)


def _forget(
    name: str, transcript: Transcript, exclude: bool, database: sqlite3.Connection
) -> Family:
    family = erasure.family_of(database, [name], transcript)
    if exclude:
        store.set_excluded(database, family.names | family.identities, excluded=True)
    erasure.forget(database, family.names)
    return family
