"""What a long document will first show, found before it is opened."""

from contextlib import closing, suppress
from pathlib import Path

from virgule.formats.first_words import first_words
from virgule.formats.reader import MOST_BYTES
from virgule.project.document import digest_of, saved_version
from virgule.project.journal import UNREADABLE, Journal, JournalInUseError, journal_path
from virgule.project.projects import is_project
from virgule.transcript.transcript import Transcript


def first_page(path: Path, encoding: str | None = None) -> Transcript | None:
    """Return None where it could mislead: with work to recover, or words off the record.

    Any fault is left for `Document.open` to report.
    """
    with suppress(OSError, JournalInUseError, *UNREADABLE):
        if path.stat().st_size > MOST_BYTES or not path.is_file():
            return None
        page = first_words(path.read_bytes(), path.name, encoding)
        if page and journal_path(path).exists():
            with closing(Journal(journal_path(path))) as journal:
                if (state := journal.state()) and state.unsaved:
                    return None
                remembers = not (encoding or is_project(path))
                if remembers and state and (number := saved_version(journal, digest_of(path))):
                    page = first_words(journal.project(number), path.name)
        if page and not any(word.off_record for word in page.words):
            return page
    return None
