"""Puts every edit on disk as it happens, from a thread of its own."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Timer
from typing import NamedTuple

from virgule.project import catalogue
from virgule.project.databases import is_damage
from virgule.project.journal import SET_ASIDE, UNREADABLE, EarlierVersion, Journal, State
from virgule.transcript.pieces import Splice
from virgule.transcript.transcript import Change, Transcript

_OPENED, SAVED = "As opened", "Saved"
_VERSION_EVERY_S, _RETRY_AFTER_S = 600, 2.0


class _Write(NamedTuple):
    run: Callable[[], None]
    is_version: bool


class Autosave:
    """A document's autosave. `problem` says why a write failed; it is retried until it succeeds."""

    def __init__(self, journal: Journal, name: str, path: Path | None, stored_name: str) -> None:
        self.problem: str | None = None
        self._journal, self._name, self._path = journal, name, path
        self._stored_name = stored_name
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._transcript = Transcript()
        self._untouched: tuple[Transcript, str | None] | None = None
        self._version_due = 0.0
        self._layout_is_stored = True
        self._changes: list[Change] = []
        """The pieces of a long edit, which are stored together or not at all."""
        self.edited = False
        """Whether there are edits since the last version."""
        self.second_opinion: str | None = None
        with suppress(*UNREADABLE):
            self.second_opinion = journal.second_opinion()
        # These belong to the thread.
        self._pending: deque[_Write] = deque()
        self._since_version: list[_Write] = []
        self._retry: Timer | None = None

    @property
    def file(self) -> Path:
        return self._journal.path

    @property
    def is_on_disk(self) -> bool:
        return self._journal.attached

    def watch(self, transcript: Transcript, file_digest: str | None) -> None:
        """Follow a transcript. Nothing of it is stored until it is first edited."""
        if self._follow in self._transcript.listeners:
            self._transcript.listeners.remove(self._follow)
        self._transcript, self._untouched = transcript, (transcript.copy(), file_digest)
        transcript.listeners.append(self._follow)

    def _follow(self, change: Change) -> None:
        self._changes.append(change)
        if change.unfinished:
            return
        changes, self._changes = self._changes, []
        if not self.edited and all(each.only_moves_a_break for each in changes):
            self._layout_is_stored = False
            return
        self._keep_original()
        if not self._layout_is_stored or time.monotonic() > self._version_due:
            self.keep_version("Autosaved", unsaved=True)
            return
        self.edited = True
        splices = [Splice(each.start, len(each.old), each.new, each.cueing) for each in changes]
        add = partial(self._journal.add_splices, splices, self._state(True))
        self._thread.submit(self._write, _Write(add, False))

    def _keep_original(self) -> None:
        if self._untouched:
            original, digest = self._untouched
            self._add_version(original, _OPENED, digest, unsaved=False)

    def keep_change(self) -> None:
        """Store a change that no splice brought."""
        self._keep_original()
        self.keep_version("Autosaved", unsaved=True)

    def keep_version(self, label: str, unsaved: bool, file_digest: str | None = None) -> None:
        self._layout_is_stored, self._changes = True, []
        self._add_version(self._transcript.copy(), label, file_digest, unsaved)

    def keep_other(self, transcript: Transcript, label: str) -> None:
        """Keep some other text as a version. The newest version must always be our own."""
        self._add_version(transcript, label, None, unsaved=False)
        self.keep_version("Autosaved", unsaved=True)

    def _add_version(
        self, transcript: Transcript, label: str, digest: str | None, unsaved: bool
    ) -> None:
        self._untouched, self.edited = None, unsaved
        self._version_due = time.monotonic() + _VERSION_EVERY_S
        state = self._state(unsaved)
        add = partial(self._journal.add_version, transcript, label, digest, state)
        self._thread.submit(self._write, _Write(add, True))
        if label in (_OPENED, SAVED):
            self.enter_in_catalogue(transcript)

    def keep_second_opinion(self, findings: str) -> None:
        """Store them without the text, so that an unedited file need not be listened to again."""
        if self._path:
            self.second_opinion = findings
            write = partial(self._journal.set_second_opinion, findings, self._state(False))
            self._thread.submit(self._write, _Write(write, False))
            if self._untouched:  # Any other is entered already, and unsaved work must not be.
                self.enter_in_catalogue(self._untouched[0])

    def enter_in_catalogue(self, snapshot: Transcript) -> Future[None]:
        return self._thread.submit(catalogue.enter, snapshot, self._stored_name)

    def _state(self, unsaved: bool) -> State:
        return State(self._name, str(self._path) if self._path else None, unsaved, time.time())

    def _write(self, write: _Write) -> None:
        self._pending.append(write)
        if not self.problem:
            self._write_pending()

    def _write_pending(self) -> None:
        """Edits go in order and none is skipped, or later ones would land in the wrong place."""
        if self._retry:
            self._retry.cancel()
        try:
            try:
                self._write_in_order()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self._journal.detach()
                self._pending.extendleft(reversed(self._since_version))
                self._since_version = []
                self._write_in_order()
            self.problem = None
        except Exception as error:  # Whatever it is, it must not keep the user from saving.
            self.problem = str(error) or type(error).__name__
            self._retry = Timer(_RETRY_AFTER_S, self._try_again)
            self._retry.daemon = True
            self._retry.start()

    def _write_in_order(self) -> None:
        if self._pending and not self._journal.attached:
            self._journal.attach()
        while self._pending:
            self._pending[0].run()
            write = self._pending.popleft()
            if write.is_version:
                self._since_version.clear()
            self._since_version.append(write)

    def _try_again(self) -> None:
        with suppress(RuntimeError):  # The autosave was closed meanwhile.
            self._thread.submit(self._write_pending)

    def flush(self) -> None:
        """Wait until every edit so far is written, or has failed again."""
        self.written().result()

    def written(self) -> Future[None]:
        return self._thread.submit(self._write_pending)

    def versions(self) -> list[EarlierVersion]:
        return self._thread.submit(self._journal.versions).result()

    def version(self, number: int) -> Transcript:
        return self._thread.submit(self._journal.version, number).result()

    def forget(self) -> None:
        """Delete every stored copy of the document."""
        self._thread.submit(self._clear).result()
        self.watch(self._transcript, None)
        self.edited, self.second_opinion = False, None

    def _clear(self) -> None:
        self._pending.clear()
        self._since_version.clear()
        try:
            self._journal.clear()
        except sqlite3.Error:
            self._journal.detach()
        for aside in self._journal.path.parent.glob(f"{self._journal.path.stem}.*{SET_ASIDE}"):
            aside.unlink()

    def close(self) -> None:
        if self._follow in self._transcript.listeners:
            self._transcript.listeners.remove(self._follow)
        self._try_again()
        self._thread.shutdown()
        if self._retry:
            self._retry.cancel()
        self._journal.close()
