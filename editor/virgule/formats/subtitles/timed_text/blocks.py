"""Writes TTML's paragraphs, alone or in the likeness of those of a file."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from virgule.formats.builder import Builder
from virgule.formats.contract import Input
from virgule.formats.styles import marked_up
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Dialect
from virgule.formats.subtitles.cues.rebuild import Place
from virgule.formats.subtitles.timed_text.cues import STYLE_ATTRIBUTES, CueFinder
from virgule.formats.subtitles.timed_text.markup import Tag, escape_quoted, pieces
from virgule.formats.timestamps import write_stamp
from virgule.transcript.word import Cue, Style

_ATTRIBUTE = re.compile(r"""\s+(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_TIMING = ("begin", "end", "dur")


class Paragraphs:
    def __init__(
        self, dialect: Dialect, text: str, agents: Mapping[str, str] | None = None
    ) -> None:
        """`text` is the file, or empty for a new one that declares these `agents`."""
        self._dialect, self._text, self._declared = dialect, text, agents
        self._span = dialect.line_break[1:].replace("br/>", "span")

    @cached_property
    def _agents(self) -> Mapping[str, str]:
        root = Input(self._text.encode(), encoding="utf-8").xml
        if root is None:
            return self._declared or {}
        finder = CueFinder(self._text, root, Builder())
        finder.cues()
        return finder.agents

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        declared = re.findall(r"""xmlns:([\w.-]+)\s*=\s*["'][^"']*#(\w+)["']""", self._text)
        return {"styling": "tts", "metadata": "ttm"} | {part: name for name, part in declared}

    def _attribute(self, part: str, name: str, value: str) -> str:
        prefix = self._prefixes[part]
        return f' {prefix}:{name}="{escape_quoted(value)}"'

    def around(self, text: str, places: Sequence[Place]) -> list[Place]:
        tags = [tag for tag in pieces(text, 0, len(text)) if isinstance(tag, Tag)]
        starts = [tag.start for tag in tags if tag.kind == "p" and tag.opens]
        ends = [tag.end for tag in tags if tag.kind == "p" and tag.closes]
        counts = (bisect_right(starts, start) for start, _ in places)
        return [(starts[count - 1], ends[count - 1]) for count in counts if count]

    def separator(self, text: str, start: int) -> str:
        indent = re.search(r"[\r\n]([ \t]*)\Z", text[max(start - 80, 0) : start])
        return f"\n{indent[1]}" if indent else ""

    def retimed(self, block: str, old: Cue, new: Cue) -> str:
        tag = _opening(block)
        return _timed(block, tag, new, _TIMING) + block[tag.end - 1 - tag.closes :]

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        line_break, span, tag = self._dialect.line_break, self._span, _opening(like)
        turns = [
            (
                self._attribute("metadata", "agent", self._agents.get(who, who)) if who else "",
                line_break.join(
                    marked_up(n.words, self._dialect.escape, self._tags) for n in lines
                ),
            )
            for who, lines in groupby(caption.lines, key=lambda line: line.speaker)
        ]
        agent, text = turns[0]
        if len(turns) > 1:
            agent, text = "", line_break.join(f"<{span}{a}>{said}</{span}>" for a, said in turns)
        dropped = (*_TIMING, "agent", "timeContainer", "" if named else "id")
        opening = _timed(like, tag, Cue(caption.start, caption.end), dropped)
        return f"{opening}{agent}>{text}</{tag.name}>"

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
    return next(piece for piece in pieces(block, 0, len(block)) if isinstance(piece, Tag))


def _timed(block: str, tag: Tag, cue: Cue, dropped: Sequence[str]) -> str:
    """Return a paragraph's opening tag, unclosed, with these times."""
    found = _ATTRIBUTE.finditer(block, tag.start, tag.end)
    kept = "".join(match[0] for match in found if match[1] not in dropped)
    return f'<{tag.name} begin="{write_stamp(cue.start)}" end="{write_stamp(cue.end)}"{kept}'
