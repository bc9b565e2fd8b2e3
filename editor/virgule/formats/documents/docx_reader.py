"""Reads a Word document's XML. python-docx's own text leaves tracked insertions out."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from virgule.formats.builder import Builder
from virgule.formats.contract import FormatError, Input
from virgule.formats.documents.columns import is_header
from virgule.formats.documents.styled_text import StyledText
from virgule.formats.passages import FIRM_BREAK
from virgule.formats.styles import STYLE_TAGS
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

MOST_UNPACKED_BYTES = 128 * 1024 * 1024
PARAGRAPH_STYLE = "Transcript"
"""Marks our own paragraphs, which are never captions however short they are."""

_BODY = re.compile(r"word/document\d*\.xml")
_ASIDES = {
    "comments": "comments",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "header": "page headers",
    "footer": "page footers",
}
_SKIPPED = {
    "del": "tracked deletions",
    "moveFrom": "tracked deletions",
    "drawing": "pictures and text boxes",
    "pict": "pictures and text boxes",
    "object": "embedded objects",
    "altChunk": "embedded objects",
    "oMath": "equations",
    "sym": "symbols",
    "rt": "ruby annotations",
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(file: Input) -> Transcript:
    try:
        with ZipFile(BytesIO(file.data)) as archive:
            return _read_archive(archive)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise FormatError("damaged Word document: the file is cut off or corrupt") from error


def _read_archive(archive: ZipFile) -> Transcript:
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        limit = MOST_UNPACKED_BYTES >> 20
        raise FormatError(f"unpacks to more than {limit} MB, the limit for a Word document")
    names = archive.namelist()
    body = next(filter(_BODY.fullmatch, names), None)
    if body is None:
        raise FormatError("not a transcript: this zip archive is not a Word document (DOCX)")
    styles = _part(archive, "word/styles.xml") if "word/styles.xml" in names else Element("")
    walker = _Walker(styles)
    walker.walk(_part(archive, body))
    for name in names:
        found = re.fullmatch(r"word/([a-z]+)\d*\.xml", name)
        text = _text(_part(archive, name)) if found and found[1] in _ASIDES else ""
        if found and text and not (found[1] == "footer" and text.isdigit()):
            walker.left_out.add(_ASIDES[found[1]])
    builder = Builder()
    if walker.left_out:
        builder.warn(f"left out: {', '.join(sorted(walker.left_out))}")
    return walker.text.build(builder)


def _part(archive: ZipFile, name: str) -> Element:
    member = archive.getinfo(name)
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise FormatError("this Word document is encrypted, or packed in an unknown way")
    with archive.open(member) as stream:
        # Asking for the stated size keeps a false one from unpacking any more.
        data = stream.read(member.file_size)
    root = Input(data, encoding="utf-16" if data[:1] in b"\xff\xfe" else "utf-8").xml
    if root is None:
        raise FormatError(f"damaged Word document: {name} is not XML")
    return root


def _local(name: str) -> str:
    """Drop the namespace, which differs between strict and transitional documents."""
    return name.rpartition("}")[2]


def _attribute(element: Element | None, name: str = "val") -> str | None:
    items = () if element is None else element.attrib.items()
    return next((value for key, value in items if _local(key) == name), None)


def _text(element: Element) -> str:
    return "".join(each.text or "" for each in element.iterfind(".//{*}t")).strip()


def _switches(properties: Element | None) -> Iterator[tuple[Style, bool]]:
    for each in () if properties is None else properties:
        if flag := STYLE_TAGS.get(_local(each.tag)):
            yield flag, _attribute(each) not in ("0", "false", "off", "none")


class _Walker:
    def __init__(self, styles: Element) -> None:
        self.text = StyledText()
        self.left_out: set[str] = set()
        self._named = {
            _attribute(each, "styleId"): each.find("{*}rPr")
            for each in styles.iterfind("{*}style")
            if _attribute(each, "type") == "character"
        }
        names = {_attribute(each, "styleId") for each in styles.iterfind("{*}style")}
        self._titles = ("Title", "Subtitle") if PARAGRAPH_STYLE in names else ()
        """The styles of the title and the date, in a document of our own."""

    def walk(self, parent: Element, style: Style = Style.PLAIN) -> None:
        for element in parent:
            tag = _local(element.tag)
            if tag == "t":
                self.text.add(element.text or "", style)
            elif tag in _CHARACTERS:
                self.text.add(_CHARACTERS[tag], style)
            elif tag in _SKIPPED:
                self.left_out.add(_SKIPPED[tag])
            elif tag == "r":
                self.walk(element, self._style(element.find("{*}rPr")))
            elif tag == "p":
                self._paragraph(element)
            elif tag == "tr":
                self._row(element)
            elif tag != "Fallback" and not tag.endswith("Pr"):
                self.walk(element, style)

    def _style(self, properties: Element | None) -> Style:
        style = Style.PLAIN
        if properties is not None:
            named = self._named.get(_attribute(properties.find("{*}rStyle")))
            for flag, on in (*_switches(named), *_switches(properties)):
                style = style | flag if on else style & ~flag
        return style

    def _paragraph(self, paragraph: Element) -> None:
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"))
        if style in self._titles:
            return
        self.walk(paragraph)
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
            self.text.part(FIRM_BREAK if style == PARAGRAPH_STYLE else "\n\n")

    def _row(self, row: Element) -> None:
        """Lay a row out as a line with tabs, so that its first cells can be a heading."""
        if is_header([_text(cell) for cell in row.iterfind("{*}tc")]):
            self.left_out.add("column titles")
            return
        for cell in row:
            self.walk(cell)
            if _text(cell):
                self.text.part("\t")
        self.text.part("\n\n")
