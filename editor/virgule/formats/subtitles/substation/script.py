"""The sections of a script: its fields, its styles, and what each event is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from virgule.formats.lines import FileLine, file_lines
from virgule.formats.subtitles.cues.places import (
    BOTTOM,
    from_old_alignment,
    overridden_place,
    place_at,
)
from virgule.formats.subtitles.substation.markup import colour_of
from virgule.transcript.word import Role, Style

EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
POSITION = re.compile(r"\\(?:pos|move)\(\s*(-?\d+)[^,()]*,\s*(-?\d+)")
_NOT_SPOKEN = ("comment", "picture", "sound", "movie", "command")
_KARAOKE = re.compile(r"\\[kK][fo]?\d")
# Typesetters name their styles for what they hold.
_SIGN_NAME = re.compile(r"(?i:(?<!de)sign|(?<!sub)title|on.?screen|typeset|credit|note\b)|\bTS\b")
_SONG_NAME = re.compile(r"(?i:song|lyric|karaoke|romaji)|(?<![A-Z])(?:OP|ED)(?![a-z])")


class EventStyle(NamedTuple):
    """What a named style gives its events."""

    style: Style = Style.PLAIN
    colour: str | None = None
    place: int = BOTTOM


class Record(NamedTuple):
    """A line of comma-separated fields, each with its offsets in `text`."""

    text: str
    line: FileLine
    fields: dict[str, tuple[int, int]]

    @classmethod
    def of(cls, text: str, line: FileLine, names: Sequence[str]) -> "Record":
        """The last field takes the rest of the line, commas included."""
        start, fields = text.index(":", line.start) + 1, {}
        values = text[start : line.end].split(",", len(names) - 1)
        for name, value in zip(names, values, strict=False):
            fields[name] = start, start + len(value)
            start += len(value) + 1
        return cls(text, line, fields)

    def value(self, name: str) -> str:
        return self.text[slice(*self.fields.get(name, (0, 0)))].strip()


def field_names(listed: str) -> list[str]:
    return [name.strip().lower().replace("actor", "name") for name in listed.split(",")]


class Script:
    """A file's styles and events. An event that is not whole has no fields."""

    def __init__(self, text: str) -> None:
        self.styles: dict[str, EventStyle] = {}
        self.names = field_names(EVENT_FIELDS)
        """Of the fields of an event."""
        self._size = {"playresx": 384, "playresy": 288}
        self.events = list(self._events(text))
        # Some tools position every line of dialogue.
        self._unpositioned = Counter[str]()
        for event in self.events:
            positioned = POSITION.search(event.value("text"))
            self._unpositioned[event.value("style")] += -1 if positioned else 1
        styles = Counter(event.value("style") for event in self.events)
        self._main_style = max(styles, key=styles.__getitem__, default="")

    def _events(self, text: str) -> Iterator[Record]:
        section, names = "", self.names
        for line in file_lines(text):
            kind, colon, rest = line.text.partition(":")
            kind = kind.lower() if colon else ""
            if line.text.startswith("[") and line.text.endswith("]"):
                section, names = line.text.lower(), field_names(EVENT_FIELDS)
            elif kind == "format":
                names = field_names(rest)
            elif kind in self._size and rest.strip().isdecimal():
                self._size[kind] = max(int(rest[:9]), 1)
            elif kind == "style":
                record = Record.of(text, line, names)
                self.styles[record.value("name")] = _style(record, is_old="+" not in section)
            elif kind == "dialogue" and "text" in (record := Record.of(text, line, names)).fields:
                self.names = names
                yield record
            elif kind == "dialogue" or (
                section == "[events]" and line.text[:1] not in ";!" and kind not in _NOT_SPOKEN
            ):
                yield Record(text, line, {})

    def style_of(self, event: Record) -> EventStyle:
        return self.styles.get(event.value("style").lstrip("*"), EventStyle())

    def place_of(self, event: Record) -> int:
        text = event.value("text")
        if match := POSITION.search(text):
            width, height = self._size.values()
            return place_at(int(match[2][:9]) / height, int(match[1][:9]) / width)
        return overridden_place(text) or self.style_of(event).place

    def role_of(self, event: Record) -> Role:
        text, style = event.value("text"), event.value("style")
        name = style if len(self._unpositioned) > 1 else ""  # A file's only style tells nothing.
        if _KARAOKE.search(text) or _SONG_NAME.search(name):
            return Role.LYRIC
        if _SIGN_NAME.search(name) or event.value("name").lower() in ("sign", "text", "title"):
            return Role.SIGN
        if not POSITION.search(text) or event.value("name"):
            return Role.SPEECH
        usual = style == self._main_style and self._unpositioned[style] < 0
        return Role.SPEECH if usual else Role.SIGN


def _style(record: Record, is_old: bool) -> EventStyle:
    alignment = record.value("alignment")
    place = int(alignment) if re.fullmatch(r"[1-9]|1[01]", alignment) else BOTTOM
    return EventStyle(
        Style.PLAIN if record.value("italic") in ("", "0") else Style.ITALIC,
        colour_of(record.value("primarycolour") or "&HFFFFFF"),
        from_old_alignment(place) if is_old or place > 9 else place,
    )
