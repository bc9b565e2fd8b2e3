"""Advanced SubStation Alpha, and the SubStation Alpha before it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.lines import FileLine, file_lines
from virgule.formats.styles import STYLE_TAGS, marked_up, style_letters
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, Patch, Run, split_markup
from virgule.formats.subtitles.cues.patch import applied
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.rebuild import Place, placement
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Style

_SIGNATURE = re.compile(
    r"(?:;[^\r\n]*+\s++)*+(?:\[(?:Script Info|V4\+? Styles)\]|\[Events\]\s+(?:Format|Dialogue):)"
    r"|(?:Format:[^\r\n]*+\s++)?Dialogue: ?(?:Marked=)?\d+,\d+:\d",
    re.I,
)
_MARKUP = re.compile(rf"\\[Nnh{{}}]|\{{[^{{}}]*\}}|{JOINER}")
_ESCAPES = {"N": "\n", "n": " ", "h": "\u00a0", "{": "{", "}": "}"}
_OVERRIDE = re.compile(r"\\(?:([ibup])(\d*)(?![\w(])|r)")
_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_NOT_SPOKEN = ("comment", "picture", "sound", "movie", "command")
_HEADER = f"""[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, \
Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, \
Alignment, MarginL, MarginR, MarginV, Encoding
Style: Default,Arial,56,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,3,0,2,\
60,60,50,1

[Events]
Format: {_EVENT_FIELDS}
"""
_NEW_EVENT = "Dialogue: 0,,,Default,,0,0,0,,"
_EVENTS_FORMAT = re.compile(r"^\s*Format:([^\r\n]*\bText)\s*$", re.I | re.M)
_Fields = dict[str, tuple[int, int]]


def _runs(text: str, start: int, end: int, base: Style = Style.PLAIN) -> Iterator[Run]:
    style, drawing = base, False
    for begins, ends, is_markup in split_markup(_MARKUP, text, start, end):
        found = text[begins:ends]
        if is_markup and found[0] == "{":
            for letter, value in _OVERRIDE.findall(found):
                on = bool(value.strip("0")) and value != "400"  # Bold may be given as a weight.
                if letter == "p":
                    drawing = on
                elif flag := STYLE_TAGS.get(letter):
                    style = style | flag if on or (not value and flag in base) else style & ~flag
                else:
                    style = base
        elif not drawing:
            yield Run(begins, ends, _ESCAPES[found[1]] if is_markup else found, style)


def _escape(text: str) -> str:
    text = re.sub(r"\\(?=[Nnh{}]|\Z)", rf"\\{JOINER}", text)
    return text.replace("{", r"\{").replace("}", r"\}")


def _escape_name(name: str) -> str:
    return name.replace(",", ";")


_DIALECT = Dialect(_runs, _escape, _escape_name, line_break=r"\N")


def _detect(file: Input) -> bool:
    find = _SIGNATURE.search if file.suffix in (".ass", ".ssa") else _SIGNATURE.match
    return bool(find(file.head))


def _field_names(listed: str) -> list[str]:
    return [name.strip().lower().replace("actor", "name") for name in listed.split(",")]


def _fields(text: str, line: FileLine, names: Sequence[str]) -> _Fields:
    """Find the fields of a line. The last takes the rest of it, commas included."""
    start = text.index(":", line.start) + 1
    fields = {}
    for name, value in zip(names, text[start : line.end].split(",", len(names) - 1), strict=False):
        fields[name] = start, start + len(value)
        start += len(value) + 1
    return fields


def _value(text: str, fields: _Fields, name: str) -> str:
    return text[slice(*fields.get(name, (0, 0)))].strip()


def _read(file: Input) -> Transcript:
    builder, text = Builder(), file.text
    check_word_count(text.count("Dialogue:"))
    cues: list[RawCue] = []
    italic: set[str] = set()
    section, names = "", _field_names(_EVENT_FIELDS)
    for line in file_lines(text):
        kind, colon, rest = line.text.partition(":")
        kind = kind.lower() if colon else ""
        latest = cues[-1].end if cues else 0
        if line.text.startswith("[") and line.text.endswith("]"):
            section, names = line.text.lower(), _field_names(_EVENT_FIELDS)
        elif kind == "format":
            names = _field_names(rest)
        elif kind == "style":
            fields = _fields(text, line, names)
            if _value(text, fields, "italic") not in ("", "0"):
                italic.add(_value(text, fields, "name"))
        elif kind == "dialogue" and "text" in (fields := _fields(text, line, names)):
            cues.append(_cue(text, fields, italic, latest, builder, line.number))
        elif kind == "dialogue" or (
            section == "[events]" and line.text[:1] not in ";!" and kind not in _NOT_SPOKEN
        ):
            builder.warn("not a whole event; it is kept as text, with estimated times", line.number)
            runs = list(_runs(text, line.start, line.end))
            cues.append(RawCue(latest, latest, line.start, line.end, runs))
    # Events may be listed in any order.
    return read_cues("ass", text, sorted(cues, key=lambda cue: cue.start), builder)


def _cue(
    text: str, fields: _Fields, italic: set[str], latest: int, builder: Builder, line: int
) -> RawCue:
    times: list[int] = []
    for name in ("start", "end"):
        if re.fullmatch(STAMP, stamp := _value(text, fields, name)):
            latest = read_stamp(stamp)
        else:
            builder.warn(f"damaged time {excerpt(stamp)}; the text is kept, with an estimate", line)
        times.append(latest)
    if times[1] < times[0]:
        builder.warn("the cue ends before it starts; its text is kept", line)
    start, end = fields["text"]
    base = Style.ITALIC if _value(text, fields, "style") in italic else Style.PLAIN
    voice = Voice(_value(text, fields, "name"), fields.get("name"), start, start)
    return RawCue(times[0], max(times), start, end, list(_runs(text, start, end, base)), [voice])


def _tags(style: Style) -> tuple[str, str]:
    opening, closing = ("".join(f"\\{name}{on}" for name in style_letters(style)) for on in "10")
    return f"{{{opening}}}", f"{{{closing}}}"


def _stamp(milliseconds: int) -> str:
    return write_stamp(milliseconds + 5, hour_digits=1)[:-1]


class _Events:
    """The events of one file, which lists their fields in an order of its own."""

    def __init__(self, text: str = "") -> None:
        listed = _EVENTS_FORMAT.search(text)
        self._names = _field_names(listed[1] if listed else _EVENT_FIELDS)

    def around(self, text: str, places: Sequence[Place]) -> list[Place]:
        events = [line for line in file_lines(text) if line.text.lower().startswith("dialogue:")]
        counts = [bisect_right(events, start, key=lambda line: line.start) for start, _ in places]
        return [events[count - 1][:2] for count in counts if count]

    def separator(self, text: str, start: int) -> str:
        return "\n"

    def _with(self, block: str, **values: str) -> str:
        fields = _fields(block, FileLine(0, len(block), block, 0), self._names)
        return applied(block, [Patch(*fields[k], v) for k, v in values.items() if k in fields])

    def retimed(self, block: str, old: Cue, new: Cue) -> str:
        return self._with(block, start=_stamp(new.start), end=_stamp(new.end))

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        """An event has one speaker, so a cue with two becomes two events."""
        placed = placement(like.split(",", len(self._names) - 1)[-1])
        return "\n".join(
            self._with(
                like,
                start=_stamp(caption.start),
                end=_stamp(caption.end),
                name=_escape_name(speaker or ""),
                text=placed + r"\N".join(marked_up(line.words, _escape, _tags) for line in lines),
            )
            for speaker, lines in groupby(caption.lines, key=lambda line: line.speaker)
        )

    def numbered(self, block: str, number: int) -> str:
        return block


def _afresh(captions: Sequence[Caption]) -> str:
    events = _Events()
    return _HEADER + "".join(events.rewritten(_NEW_EVENT, each, False) + "\n" for each in captions)


def _write(transcript: Transcript, options: Options) -> str:
    events = _Events(transcript.source.text if transcript.source else "")
    return Writer("ass", _DIALECT, _read, _afresh, events).write(transcript, options)


FORMAT = Format(
    "ass",
    "SubStation Alpha captions",
    (".ass", ".ssa"),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
    saves_in_place=True,
)
