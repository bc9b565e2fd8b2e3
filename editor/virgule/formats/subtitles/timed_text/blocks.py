"""Writes TTML's paragraphs, alone or in the likeness of those of a file."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import groupby

from virgule.formats.builder import Builder
from virgule.formats.contract import Input
from virgule.formats.styles import marked_up
from virgule.formats.subtitles.cues.colours import in_colours
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Dialect
from virgule.formats.subtitles.cues.places import row_of, side_of
from virgule.formats.subtitles.cues.rebuild import Extent
from virgule.formats.subtitles.timed_text.cues import CueFinder
from virgule.formats.subtitles.timed_text.markup import Quirks, Tag, escape_quoted, pieces
from virgule.formats.subtitles.timed_text.styles import REGIONS, STYLE_ATTRIBUTES
from virgule.transcript.word import Cue, Style

_ATTRIBUTE = re.compile(r"""\s+(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_SPAN_TIME = re.compile(r"""(\s(?:begin|end)=["'])([^"'<>]*)(?=[^<>]*>)""")
ADDED = "virgule-"
"""Begins the identifier of a region that is added to a file."""
_TIMING = ("begin", "end", "dur")


class Paragraphs:
    """Spells cues for one document, which may have none yet."""

    def __init__(self, dialect: Dialect, text: str) -> None:
        self._dialect, self._text = dialect, text
        self._span = dialect.line_break[1:].replace("br/>", "span")

    @cached_property
    def _found(self) -> CueFinder:
        root = Input(self._text.encode(), encoding="utf-8").xml
        assert root is not None
        finder = CueFinder(self._text, root, Builder())
        finder.cues()
        return finder

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        declared = re.findall(r"""xmlns:([\w.-]+)\s*=\s*["'][^"']*#(\w+)["']""", self._text)
        return {"styling": "tts", "metadata": "ttm"} | {part: name for name, part in declared}

    def _attribute(self, part: str, name: str, value: str) -> str:
        prefix = self._prefixes[part]
        return f' {prefix}:{name}="{escape_quoted(value)}"'

    def around(self, text: str, extents: Sequence[Extent]) -> list[Extent]:
        tags = [tag for tag in pieces(text, 0, len(text), Quirks()) if isinstance(tag, Tag)]
        starts = [tag.start for tag in tags if tag.kind == "p" and tag.opens]
        ends = [tag.end for tag in tags if tag.kind == "p" and tag.closes]
        counts = (bisect_right(starts, start) for start, _ in extents)
        return [(starts[count - 1], ends[count - 1]) for count in counts if count]

    def separator(self, text: str, start: int) -> str:
        indent = re.search(r"[\r\n]([ \t]*)\Z", text[max(start - 80, 0) : start])
        return f"\n{indent[1]}" if indent else ""

    def retimed(self, block: str, old: Cue, new: Cue) -> str:
        tag = _opening(block)
        rest = block[tag.end - 1 - tag.closes :]
        if self._found.absolute_times:  # The words' times must move with the paragraph's.
            rest = _SPAN_TIME.sub(partial(self._moved, old, new), rest)
        return self._timed(block, tag, new, _TIMING) + rest

    def _moved(self, old: Cue, new: Cue, attribute: re.Match[str]) -> str:
        clock = self._found.clock
        share = ((clock.milliseconds(attribute[2]) or 0) - old.start) / max(old.end - old.start, 1)
        return attribute[1] + clock.spelled(new.start + round(share * (new.end - new.start)))

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        line_break, span, tag = self._dialect.line_break, self._span, _opening(like)
        styled = partial(marked_up, escape=self._dialect.escape, tags=self._tags)
        agents = self._found.agents
        turns = [
            (
                self._attribute("metadata", "agent", agents.get(who, who)) if who else "",
                line_break.join(in_colours(n.words, styled, self._coloured) for n in lines),
            )
            for who, lines in groupby(caption.lines, key=lambda line: line.speaker)
        ]
        agent, text = turns[0]
        if len(turns) > 1:
            agent, text = "", line_break.join(f"<{span}{a}>{said}</{span}>" for a, said in turns)
        dropped, placing = [*_TIMING, "agent", "timeContainer", "" if named else "id"], ""
        # Once a document has a region, what is in none is not shown.
        if caption.place and (regions := self._found.regions):
            region = regions.get(row := row_of(caption.place), ADDED + REGIONS[row][0])
            dropped += ["region", "textAlign"]
            side = {-1: "left", 1: "right"}.get(side_of(caption.place))
            placing = f' region="{escape_quoted(region)}"'
            placing += self._attribute("styling", "textAlign", side) if side else ""
        opening = self._timed(like, tag, Cue(caption.start, caption.end), dropped)
        return f"{opening}{placing}{agent}>{text}</{tag.name}>"

    def _timed(self, block: str, tag: Tag, cue: Cue, dropped: Sequence[str]) -> str:
        """Return a paragraph's opening tag, unclosed, with these times."""
        found = _ATTRIBUTE.finditer(block, tag.start, tag.end)
        kept = "".join(match[0] for match in found if match[1] not in dropped)
        begin, end = map(self._found.clock.spelled, cue[:2])
        return f'<{tag.name} begin="{begin}" end="{end}"{kept}'

    def _coloured(self, colour: str) -> tuple[str, str]:
        return f"<{self._span}{self._attribute('styling', 'color', colour)}>", f"</{self._span}>"

    def _tags(self, style: Style) -> tuple[str, str]:
        styling = (
            self._attribute("styling", name, value)
            for flag, (name, value, *_) in STYLE_ATTRIBUTES.items()
            if flag in style
        )
        return f"<{self._span}{''.join(styling)}>", f"</{self._span}>"

    def numbered(self, block: str, number: int) -> str:
        return block


def _opening(block: str) -> Tag:
    return next(piece for piece in pieces(block, 0, len(block), Quirks()) if isinstance(piece, Tag))
