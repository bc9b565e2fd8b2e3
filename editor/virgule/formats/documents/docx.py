"""Word documents."""

from datetime import UTC, datetime
from io import BytesIO
from itertools import groupby
from typing import TYPE_CHECKING

from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.documents.docx_reader import PARAGRAPH_STYLE, read_docx
from virgule.formats.documents.print_layout import (
    PrintRun,
    paper_size,
    paragraph_runs,
    title_and_date,
)
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph
    from docx.text.run import Run

_PROPERTIES = {Style.ITALIC: "italic", Style.BOLD: "bold", Style.UNDERLINE: "underline"}
_LONGEST_PROPERTY = 255


def _detect(file: Input) -> bool:
    """Take every zip archive, so that the reader can say what is wrong with it."""
    return file.data.startswith(b"PK\x03\x04")


def blank_document(title: str) -> "Document":
    """Start a document with page numbers and no author."""
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Mm

    document = docx.Document()
    facts = document.core_properties
    facts.author = facts.comments = ""
    facts.title = title[:_LONGEST_PROPERTY]
    facts.created = facts.modified = datetime.now(UTC)
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, paper_size())
    section.left_margin = section.right_margin = Mm(25)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(footer.add_run("1")._r)
    footer._p.append(number)
    return document


def packed(document: "Document") -> bytes:
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add_run(paragraph: "Paragraph", run: PrintRun) -> "Run":
    from docx.enum.text import WD_COLOR_INDEX
    from docx.shared import RGBColor

    written = paragraph.add_run(run.text)
    for flag in run.style:
        setattr(written, _PROPERTIES[flag], True)
    if run.is_time:
        written.font.color.rgb = RGBColor(0x66, 0x66, 0x66)
    if run.highlighted:
        written.font.highlight_color = WD_COLOR_INDEX.YELLOW
    return written


def _write(transcript: Transcript, options: Options) -> bytes:
    from docx.enum.style import WD_STYLE_TYPE

    title, day = title_and_date(options)
    document = blank_document(title)
    document.styles.add_style(
        PARAGRAPH_STYLE, WD_STYLE_TYPE.PARAGRAPH
    ).base_style = document.styles["Normal"]
    document.add_paragraph(title, "Title")
    if day:
        document.add_paragraph(day, "Subtitle")
    # Appending searches the whole body each time, and so does setting a style by name.
    end, spoken = document.add_paragraph(), []
    for heading, speech in paragraph_runs(transcript, options):
        paragraph = end.insert_paragraph_before()
        paragraph._p.style = PARAGRAPH_STYLE
        for run in heading:
            _add_run(paragraph, run)
        spoken += [(run.note, _add_run(paragraph, run)) for run in speech]
    for note, group in groupby(spoken, lambda pair: pair[0]):
        if note:
            document.add_comment([run for _, run in group], note, author="Note", initials=None)
    document.element.body.remove(end._p)
    return packed(document)


FORMAT = Format(
    "docx",
    "Word document",
    (".docx",),
    _detect,
    read_docx,
    _write,
    Holds.SPEAKERS | Holds.STYLE | Holds.HIGHLIGHTS,
    binary=True,
    has_pages=True,
)
