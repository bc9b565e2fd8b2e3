"""Where a document may be saved, and what the user must be asked first."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.formats.contract import Format, Options
from virgule.formats.losses import left_out, loses_paragraphs, only_a_project_holds
from virgule.formats.project_file import FORMAT as PROJECT
from virgule.formats.registry import WRITABLE, format_for
from virgule.formats.writer import obstacle, write_file
from virgule.project.document import Document
from virgule.session.worker import TaggingWorker
from virgule.transcript.record import count_off_record


class Objection(NamedTuple):
    """A reason not to write the file that was opened, with the answers to offer."""

    text: str
    answers: tuple[str, ...]
    overruled_by: str = ""
    """The answer that saves in place. Any other leads to Save As."""


class SaveRules:
    """Saves and exports a document, and says beforehand what that would lose."""

    def __init__(
        self, document: Document, worker: TaggingWorker, store_findings: Callable[[], object]
    ) -> None:
        self._document, self._transcript, self._worker = document, document.transcript, worker
        self._store_findings = store_findings
        self.warns_of_undecided = self._warns_of_paragraphs = True

    def objections(self) -> Iterator[Objection]:
        """Yield those to saving in place. Asking for the next one overrules the last."""
        document, name = self._document, self._document.name
        if document.format is not PROJECT and (marks := only_a_project_holds(self._transcript)):
            secrets = ", and may still hold what is off the record" * self._has_secrets
            text = (
                f"{name} cannot hold {marks}, so your work will be saved as a project. "
                f"{name} stays as it is{secrets}. File > Export makes copies to hand on."
            )
            yield Objection(text, ("Save as a Project…",))
        unwarned = document.format is not PROJECT and self._warns_of_paragraphs
        if unwarned and loses_paragraphs(self._transcript):
            text = "A caption file cannot hold the paragraphs that you made. A project can."
            yield Objection(text, ("Save Anyway", "Save As…"), "Save Anyway")
            self._warns_of_paragraphs = False
        if document.changed_on_disk():
            text = (
                f"{name} was changed by another program. If you overwrite it, that "
                "program's text is kept under File > Earlier Versions."
            )
            yield Objection(text, ("Save As…", "Overwrite It"), "Overwrite It")

    def formats(self) -> list[Format]:
        """Return what Save As offers, the project first."""
        kinds = [each for each in WRITABLE if each.saves_in_place and each is not PROJECT]
        marks = only_a_project_holds(self._transcript)
        return [PROJECT, *(k for k in kinds if not (marks or obstacle(self._transcript, k)))]

    def losses(self, target: Format) -> str:
        """Warn of what a format would leave out. Refuse one that would drop the user's marks."""
        self._refuse_loss_of_marks(target)
        lost = left_out(self._transcript, target)
        return lost and f"{target.title} cannot hold {lost}. A Virgule project holds everything."

    def leaves_undecided(self, target: Format) -> bool:
        """Tell whether a file of this format would lack suggestions that may yet be accepted."""
        return target is not PROJECT and bool(self._worker.count() or self._worker.may_find_more)

    def proposed_path(self, target: Format, folder: Path, tail: str = "") -> Path:
        """Name a new file beside the document, or else in this folder."""
        document, stem = self._document, self._document.stem + tail
        proposed = (document.folder or folder) / (stem + target.suffixes[0])
        return proposed.with_stem(f"{stem} edited") if proposed == document.path else proposed

    @property
    def export_tail(self) -> str:
        """Under the plain name, a redacted copy would be offered in place of the full original."""
        return " on the record" * self._has_secrets

    def save(self, path: Path | None = None) -> None:
        """Write the file that was opened, or another one to carry on with."""
        document = self._document
        target = format_for(path) if path else document.saves_in_place and document.format
        if not target:
            raise VirguleError(f"{document.name} cannot be saved in place; name another file")
        self._refuse_loss_of_marks(target)
        self._store_scores()
        self._store_findings()
        if path:
            document.save_as(path)
        else:
            document.save()

    def export(self, path: Path, target: Format, options: Options) -> None:
        """Write a copy of what is on the record."""
        self.refuse_open_file(path)
        self._store_scores()
        copy = self._transcript.copy()
        copy.read_from = None  # Even over the project that it came from, this is an export.
        write_file(copy, path, target, options)

    def refuse_open_file(self, path: Path) -> None:
        if (own := self._document.path) and path.resolve() == own.resolve():
            raise VirguleError(f"{path.name} is the file that is open. Export under another name.")

    @property
    def _has_secrets(self) -> bool:
        return count_off_record(self._transcript.words) > 0

    def _refuse_loss_of_marks(self, target: Format) -> None:
        if target is not PROJECT and (marks := only_a_project_holds(self._transcript)):
            raise VirguleError(
                f"{target.title} cannot hold {marks}. Save a project, and export a copy from that."
            )

    def _store_scores(self) -> None:
        """A project keeps them, so that it opens without being tagged again."""
        if review := self._worker.review:
            self._transcript.tagging = review.tagging()
