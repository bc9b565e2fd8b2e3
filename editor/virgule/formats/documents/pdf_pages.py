"""Typesets a PDF with Qt, which shapes every script and finds a font for it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from virgule.formats.contract import FormatError
from virgule.formats.documents.print_layout import PrintRun, paper_size
from virgule.transcript.word import Style

_DOTS_A_POINT = 10
_MARGINS_MM = QMarginsF(25, 22, 25, 12)
_TITLE, _BODY, _SMALL, _FOOTER, _NOTE_INDENT = 20, 11, 9, 30, 24
"""In points."""
_GREY, _YELLOW = QColor("#666666"), QColor("#fff1a8")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def typeset(title: str, day: str, paragraphs: Sequence[Sequence[PrintRun]]) -> bytes:
    """Return the file. Each note is numbered, and stands under the paragraph where it ends."""
    with _application():
        if not QFontDatabase.families():
            raise FormatError("writing PDF needs a font, and none is installed")
        file = QBuffer()
        file.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(file)
        writer.setTitle(title)
        writer.setCreator("Virgule")
        writer.setResolution(72 * _DOTS_A_POINT)
        writer.setPageSize(QPageSize(QSizeF(*paper_size()), QPageSize.Unit.Millimeter))
        writer.setPageMargins(_MARGINS_MM, QPageLayout.Unit.Millimeter)
        with QPainter(writer) as painter:
            pages = _Pages(writer, painter)
            pages.add([PrintRun(title, Style.BOLD)], _TITLE, gap=2)
            pages.add([PrintRun(day, is_time=True)], _BODY, gap=16)
            for runs, notes in _with_note_numbers(paragraphs):
                pages.add(runs, _BODY, gap=3 if notes else 8)
                for note in notes:
                    pages.add([PrintRun(note, Style.ITALIC)], _SMALL, gap=6, indent=_NOTE_INDENT)
        return bytes(file.data().data())


@contextmanager
def _application() -> Iterator[None]:
    """Qt's fonts need an application, which outside the window lasts for this one file."""
    if running := QGuiApplication.instance():
        if not isinstance(running, QGuiApplication):
            raise FormatError("a PDF cannot be written inside a Qt program that has no fonts")
        yield
        return
    # Elsewhere no display is needed, and the offscreen platform finds no fonts.
    made = QGuiApplication(["virgule", *["-platform", "offscreen"] * (sys.platform == "linux")])
    try:
        yield
    finally:
        made.shutdown()


def _with_note_numbers(
    paragraphs: Sequence[Sequence[PrintRun]],
) -> Iterator[tuple[list[PrintRun], list[str]]]:
    count = 0
    for runs, following in zip(paragraphs, [*paragraphs[1:], ()], strict=False):
        numbered, notes = list[PrintRun](), list[str]()
        for note, group in groupby(runs, lambda run: run.note):
            numbered += group
            last = numbered[-1]
            if note and not (last is runs[-1] and any(run.note == note for run in following)):
                count += 1
                number, text = str(count).translate(_RAISED_DIGITS), last.text.rstrip()
                numbered[-1:] = [
                    last._replace(text=text),
                    PrintRun(number + last.text[len(text) :]),
                ]
                notes.append(f"{number} {' '.join(note.split())}")
        yield numbered, notes


def _font(points: int) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setPixelSize(points * _DOTS_A_POINT)
    return font


def _formats(runs: Sequence[PrintRun]) -> Iterator[QTextLayout.FormatRange]:
    start = 0
    for run in runs:
        look = QTextCharFormat()
        look.setFontItalic(Style.ITALIC in run.style)
        look.setFontUnderline(Style.UNDERLINE in run.style)
        if Style.BOLD in run.style:
            look.setFontWeight(QFont.Weight.Bold)
        if run.is_time:
            look.setForeground(_GREY)
        if run.highlighted:
            look.setBackground(_YELLOW)
        made = QTextLayout.FormatRange()
        made.start, made.length, made.format = start, len(run.text.encode("utf-16-le")) // 2, look
        start += made.length
        yield made


class _Pages:
    """Fills numbered pages, line by line."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._bottom = writer.height() - _FOOTER * _DOTS_A_POINT
        self._number = 0
        self._begin_page()

    def _begin_page(self) -> None:
        self._number, self._top = self._number + 1, 0.0
        page = QRectF(0, 0, self._writer.width(), self._writer.height())
        self._painter.setFont(_font(_SMALL))
        place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        self._painter.drawText(page, place, str(self._number))

    def add(self, runs: Sequence[PrintRun], points: int, gap: int, indent: int = 0) -> None:
        left, option = indent * _DOTS_A_POINT, QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout("".join(run.text for run in runs), _font(points), self._writer)
        layout.setTextOption(option)
        layout.setFormats(list(_formats(runs)))
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._writer.width() - left)
        layout.endLayout()
        for line in map(layout.lineAt, range(layout.lineCount())):
            if self._top + line.height() > self._bottom:
                self._writer.newPage()
                self._begin_page()
            line.draw(self._painter, QPointF(left, self._top))
            self._top += max(line.height(), 1.4 * points * _DOTS_A_POINT)
        self._top += gap * _DOTS_A_POINT
