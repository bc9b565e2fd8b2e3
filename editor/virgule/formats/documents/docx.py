"""Word documents."""

from datetime import UTC, datetime
from io import BytesIO
from itertools import groupby
from typing import TYPE_CHECKING

from virgule.formats.characters import printable
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.documents.docx_reader import PARAGRAPH_STYLE, read_docx
from virgule.formats.heading_writer import headed
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

if TYPE_CHECKING:
    from docx.document import Document

_PROPERTIES = {Style.ITALIC: "italic", Style.BOLD: "bold", Style.UNDERLINE: "underline"}


def _detect(file: Input) -> bool:
    """Take every zip archive, so that the reader can say what is wrong with it."""
    return file.data.startswith(b"PK\x03\x04")


def blank_document() -> "Document":
    import docx

    document = docx.Document()
    facts = document.core_properties
    facts.author = facts.comments = ""
    facts.created = facts.modified = datetime.now(UTC)
    return document


def packed(document: "Document") -> bytes:
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _write(transcript: Transcript, options: Options) -> bytes:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import RGBColor

    document = blank_document()
    document.styles.add_style(
        PARAGRAPH_STYLE, WD_STYLE_TYPE.PARAGRAPH
    ).base_style = document.styles["Normal"]
    paragraphs = headed(transcript, options)
    # Appending searches the whole body each time, and so does setting a style by name.
    end = document.add_paragraph()
    for time, label, paragraph in paragraphs:
        written = end.insert_paragraph_before()
        written._p.style = PARAGRAPH_STYLE
        if time:
            written.add_run(time).font.color.rgb = RGBColor(0x66, 0x66, 0x66)
        if label:
            written.add_run(printable(label)).bold = True
        stretches = [
            (style, "".join(word.text + (word.space and " ") for word in words))
            for style, words in groupby(paragraph.words, key=lambda word: word.style)
        ]
        for number, (style, text) in enumerate(stretches, 1):
            run = written.add_run(printable(text if number < len(stretches) else text.rstrip()))
            for flag in style:
                setattr(run, _PROPERTIES[flag], True)
    if paragraphs:
        document.element.body.remove(end._p)
    return packed(document)


FORMAT = Format(
    "docx",
    "Word document",
    (".docx",),
    _detect,
    read_docx,
    _write,
    Holds.SPEAKERS | Holds.STYLE,
    binary=True,
)
