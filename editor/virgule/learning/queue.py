"""The window's way to the queue: a thread that writes in order, and is only ever polled."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from virgule.errors import VirguleError
from virgule.learning import store
from virgule.learning.corrections import Scene, corrections
from virgule.learning.database import opened
from virgule.learning.erasure import finish_upgrade
from virgule.learning.read_passages import Surroundings, follow_replacement, queue_view
from virgule.suggest.packs.choice import Choice
from virgule.tasks import WINDOW_TURN, give_way
from virgule.transcript.edit import Edit, Origin

_Result = TypeVar("_Result")


class CorrectionQueue:
    """Writes to the queue in order, on a thread of its own.

    `problem` says why the last job failed. `writes` grows whenever the queue has changed.
    """

    def __init__(self) -> None:
        self.writes = 0
        self.sizes = Counter[str]()
        """The number of corrections in each profile."""
        self.problem: str | None = None
        self._thread = ThreadPoolExecutor(1, "corrections")
        self.submit(finish_upgrade)

    def submit(self, job: Callable[[sqlite3.Connection], _Result]) -> Future[_Result]:
        """Run a job as one transaction, after those before it."""
        return self._thread.submit(self._run, job)

    def record(
        self,
        scene: Scene,
        document: str,
        profile: str,
        packs: Choice | None,
        is_withheld: Callable[[], bool] = bool,
    ) -> None:
        """Queue an edit's corrections, in place of any that it had."""

        def write(database: sqlite3.Connection) -> None:
            _delete(scene.edit, database)
            if store.is_excluded(database, document) or is_withheld():
                return
            found = as_shown = list(corrections(scene))
            if scene.left_as_shown:
                as_shown = list(corrections(scene._replace(left=scene.left_as_shown)))
            for each, shown in zip(found, as_shown, strict=True):
                give_way()
                pack = packs.others.get(each.word_id, packs.pack) if packs else None
                source = store.Provenance(document, profile, pack.language if pack else None)
                correction = each._replace(model=pack.id if pack else None)
                store.add_correction(
                    database, source, correction, time.time(), scene.edit.id, as_shown=shown
                )
            if (edit := scene.edit).origin is Origin.REPLACE_ALL:
                lead = scene.left[-1:]
                follow_replacement(database, document, [*lead, *edit.old], [*lead, *edit.new])

        self.submit(write)

    def record_reading(
        self,
        view: Surroundings,
        document: str,
        profile: str,
        is_withheld: Callable[[], bool] = bool,
    ) -> None:
        def write(database: sqlite3.Connection) -> None:
            if not (store.is_excluded(database, document) or is_withheld()):
                queue_view(database, document, profile, view)

        self.submit(write)

    def withdraw(self, edit: Edit, document: str) -> None:
        def write(database: sqlite3.Connection) -> None:
            _delete(edit, database)
            if edit.origin is Origin.REPLACE_ALL:
                follow_replacement(database, document, edit.new, edit.old)

        self.submit(write)

    def flush(self) -> None:
        WINDOW_TURN.end()
        self._thread.submit(int).result()

    def close(self) -> None:
        self._thread.shutdown()

    def _run(self, job: Callable[[sqlite3.Connection], _Result]) -> _Result:
        try:
            with opened() as database:
                result = job(database)
                query = "SELECT profile, count(*) FROM corrections GROUP BY 1"
                sizes = Counter[str](dict(database.execute(query)))
                changed = database.total_changes > 0
        except VirguleError as error:
            self.problem = str(error).partition(": ")[2]
            raise
        self.sizes, self.writes, self.problem = sizes, self.writes + changed, None
        return result


def _delete(edit: Edit, database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM corrections WHERE edit = ?", (edit.id,))
