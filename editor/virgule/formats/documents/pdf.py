"""PDF, which is written but not read."""

from virgule.formats.contract import Format, FormatError, Holds, Options
from virgule.formats.documents.print_layout import paragraph_runs, title_and_date
from virgule.transcript.transcript import Transcript


def _write(transcript: Transcript, options: Options) -> bytes:
    try:
        from virgule.formats.documents.pdf_pages import typeset
    except ImportError as error:  # A server may lack Qt's system libraries.
        raise FormatError(f"writing PDF needs the window's libraries: {error}") from error
    paragraphs = [heading + speech for heading, speech in paragraph_runs(transcript, options)]
    return typeset(*title_and_date(options), paragraphs)


FORMAT = Format(
    "pdf",
    "PDF",
    (".pdf",),
    write=_write,
    holds=Holds.SPEAKERS | Holds.STYLE | Holds.HIGHLIGHTS,
    binary=True,
    has_pages=True,
)
