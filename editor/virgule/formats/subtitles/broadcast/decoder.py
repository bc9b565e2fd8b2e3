"""Takes the cues from a broadcast caption file that ttconv has decoded."""

import logging
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any

from virgule.formats.builder import Builder
from virgule.formats.contract import FormatError
from virgule.formats.subtitles.cues.colours import read_colour
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.places import place_at
from virgule.formats.subtitles.cues.raw_cue import OPEN_ENDED_MS, RawCue, laid_out
from virgule.transcript.word import Style

# ttconv's remarks on where and how text is drawn, none of which loses any.
_ABOUT_LAYOUT = ("alignment", "safe area", "cursor", "Initialize active", "LC value")


class _Complaints(logging.Handler):
    """Collects what ttconv logs on this thread, as that is how it reports what it skips."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: dict[str, None] = {}
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.thread == self._thread and not any(text in message for text in _ABOUT_LAYOUT):
            self.messages[message] = None


def decoded(decode: Callable[[], Any], builder: Builder) -> tuple[str, list[RawCue]]:
    """Run one of ttconv's readers, and return its cues in the order of their times."""
    complaints, logger = _Complaints(), logging.getLogger("ttconv")
    logger.addHandler(complaints)
    try:
        document = decode()
    except (struct.error, ArithmeticError, RuntimeError) as error:
        raise FormatError(f"the captions cannot be decoded: {error}") from error
    finally:
        logger.removeHandler(complaints)
    for message in complaints.messages:
        builder.warn(message)
    cues = []
    for division in document.get_body():
        for paragraph in division:
            # Cumulative subtitles time their spans, and not the paragraph.
            spans = list(paragraph)
            begins = _times([paragraph.get_begin()]) or _times([s.get_begin() for s in spans])
            ends = _times([paragraph.get_end()]) or _times([s.get_end() for s in spans])
            start = min(begins, default=0)
            end = max(ends, default=start + OPEN_ENDED_MS)
            cues.append((start, end, list(_runs(paragraph, Run(0, 0, ""))), _place(paragraph)))
    cues.sort(key=lambda cue: cue[0])
    text, laid = laid_out([cue[:3] for cue in cues])
    return text, [each._replace(place=cue[3]) for each, cue in zip(laid, cues, strict=True)]


def _place(paragraph: Any) -> int | None:
    """Tell the row alone: these formats indent each line, and so have no sides."""
    from ttconv.style_properties import StyleProperties as Properties

    region = paragraph.get_region()
    names = Properties.Origin, Properties.Extent, Properties.DisplayAlign
    origin, extent, along = (None if region is None else region.get_style(name) for name in names)
    if not (origin and extent):
        return None
    at_foot = along is not None and along.value == "after"
    return place_at((origin.y.value + at_foot * extent.height.value) / 100)


def _times(seconds: list[Any]) -> list[int]:
    return [round(time * 1000) for time in seconds if time is not None]


def _runs(element: Any, look: Run) -> Iterator[Run]:
    from ttconv import model
    from ttconv.style_properties import FontStyleType, StyleProperties

    for child in element:
        if isinstance(child, model.Text):
            yield look._replace(text=child.get_text())
        elif isinstance(child, model.Br):
            yield Run(0, 0, "\n")
        else:
            inner = look
            if child.get_style(StyleProperties.FontStyle) is FontStyleType.italic:
                inner = inner._replace(style=inner.style | Style.ITALIC)
            if (lines := child.get_style(StyleProperties.TextDecoration)) and lines.underline:
                inner = inner._replace(style=inner.style | Style.UNDERLINE)
            if colour := child.get_style(StyleProperties.Color):
                inner = inner._replace(colour=read_colour(bytes(colour.components[:3]).hex()))
            yield from _runs(child, inner)
