"""Reads and writes ASS and SSA."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.lines import FileLine
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Patch
from virgule.formats.subtitles.cues.patch import applied
from virgule.formats.subtitles.cues.places import overrides
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.rebuild import Extent
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.subtitles.substation.markup import DIALECT, NAME_COMMA, runs, spelled
from virgule.formats.subtitles.substation.script import EVENT_FIELDS, Record, Script
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Role, Style

_SIGNATURE = re.compile(
    r"(?:;[^\r\n]*+\s++)*+(?:\[(?:Script Info|V4\+? Styles)\]|\[Events\]\s+(?:Format|Dialogue):)"
    r"|(?:Format:[^\r\n]*+\s++)?Dialogue: ?(?:Marked=)?\d+,\d+:\d",
    re.I,
)
_STYLE_NAMES = {Role.SIGN: "Sign", Role.LYRIC: "Song"}
_USUAL_LOOK = (
    "Arial,56,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,3,0,2,60,60,50,1"
)


def _detect(file: Input) -> bool:
    find = _SIGNATURE.search if file.suffix in (".ass", ".ssa") else _SIGNATURE.match
    return bool(find(file.head))


def _read(file: Input) -> Transcript:
    builder, text = Builder(), file.text
    check_word_count(text.count("Dialogue:"))
    script = Script(text)
    cues: list[RawCue] = []
    for event in script.events:
        latest, (start, end, _, number) = cues[-1].end if cues else 0, event.line
        if event.fields:
            cues.append(_cue(event, script, latest, builder))
        else:
            builder.warn("not a whole event; it is kept as text, with estimated times", number)
            cues.append(RawCue(latest, latest, start, end, list(runs(text, start, end))))
    # Events may be listed in any order.
    return read_cues("ass", text, sorted(cues, key=lambda cue: cue.start), builder)


def _cue(event: Record, script: Script, latest: int, builder: Builder) -> RawCue:
    times: list[int] = []
    line = event.line.number
    for name in ("start", "end"):
        if re.fullmatch(STAMP, stamp := event.value(name)):
            latest = read_stamp(stamp)
        else:
            builder.warn(f"damaged time {excerpt(stamp)}; the text is kept, with an estimate", line)
        times.append(latest)
    if times[1] < times[0]:
        builder.warn("the cue ends before it starts; its text is kept", line)
    (start, end), base = event.fields["text"], script.style_of(event)
    speaker = event.value("name").replace(NAME_COMMA, ",")
    return RawCue(
        times[0],
        max(times),
        start,
        end,
        list(runs(event.text, start, end, base.style, base.colour)),
        [Voice(speaker, event.fields.get("name"), start, start)],
        place=script.place_of(event),
        role=script.role_of(event),
    )


def _stamp(milliseconds: int) -> str:
    return write_stamp(milliseconds + 5, hour_digits=1)[:-1]


class _Events:
    """The events of one file, which lists their fields in an order of its own."""

    def __init__(self, text: str = "") -> None:
        self._script = Script(text)

    def around(self, text: str, extents: Sequence[Extent]) -> list[Extent]:
        events = [event.line for event in self._script.events if event.fields]
        counts = [bisect_right(events, start, key=lambda line: line.start) for start, _ in extents]
        return [events[count - 1][:2] for count in counts if count]

    def separator(self, text: str, start: int) -> str:
        return "\n"

    def _record(self, block: str) -> Record:
        return Record.of(block, FileLine(0, len(block), block, 0), self._script.names)

    def _with(self, block: str, **values: str) -> str:
        fields = self._record(block).fields
        return applied(block, [Patch(*fields[k], v) for k, v in values.items() if k in fields])

    def retimed(self, block: str, old: Cue, new: Cue) -> str:
        return self._with(block, start=_stamp(new.start), end=_stamp(new.end))

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        """An event has one speaker, so a cue with two becomes two events."""
        record = self._record(like)
        base = self._script.style_of(record)
        opening = overrides(record.value("text"), caption.place, base.place)
        if base.style and Style.ITALIC not in caption.words[0].style:
            opening += r"{\i0}"
        return "\n".join(
            self._with(
                like,
                start=_stamp(caption.start),
                end=_stamp(caption.end),
                name=DIALECT.escape_name(speaker or ""),
                text=opening + r"\N".join(spelled(line.words, base.colour) for line in lines),
            )
            for speaker, lines in groupby(caption.lines, key=lambda line: line.speaker)
        )

    def numbered(self, block: str, number: int) -> str:
        return block


def new_script(
    captions: Sequence[Caption], look: str = _USUAL_LOOK, size: tuple[int, int] = (1920, 1080)
) -> str:
    """`look` holds the fields of a style after its name, for a picture of this `size`."""
    styles = [_STYLE_NAMES.get(each.words[0].role, "Default") for each in captions]
    events = _Events()
    return (
        f"[Script Info]\nScriptType: v4.00+\nPlayResX: {size[0]}\nPlayResY: {size[1]}\n"
        "ScaledBorderAndShadow: yes\n\n[V4+ Styles]\n"
        "Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, "
        "BackColour, Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, "
        "BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding\n"
        + "".join(f"Style: {name},{look}\n" for name in dict.fromkeys(["Default", *styles]))
        + f"\n[Events]\nFormat: {EVENT_FIELDS}\n"
        + "".join(
            events.rewritten(f"Dialogue: 0,,,{style},,0,0,0,,", each, False) + "\n"
            for style, each in zip(styles, captions, strict=True)
        )
    )


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    events = _Events(source.text if source and source.format == "ass" else "")
    return Writer("ass", DIALECT, _read, new_script, events).write(transcript, options)


FORMAT = Format(
    "ass",
    "SubStation Alpha captions",
    (".ass", ".ssa"),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    saves_in_place=True,
)
