"""MicroDVD, LRC and other old subtitle formats, which FFmpeg reads for us."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import NamedTuple, NoReturn

from virgule.formats.builder import Builder, check_word_count
from virgule.formats.contract import Format, FormatError, Holds, Input
from virgule.formats.lines import filled_lines, with_line_feeds
from virgule.formats.styles import STYLE_TAGS
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.raw_cue import OPEN_ENDED_MS, laid_out
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.timestamps import read_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style


class _Kind(NamedTuple):
    demuxer: str
    title: str
    suffixes: tuple[str, ...]
    signature: str
    """A pattern that the start of such a file fits."""
    line: str = ""
    """A pattern for each line, where FFmpeg would pass over any other in silence."""


_LRC_TIME = r"\[\d+:\d\d(?:\.\d+)?\]"
_LRC_TAG = r"\[(?:ti|ar|al|au|by|re|ve|la|id|offset|length|tool|#):[^\]\n]*\]"
_MICRODVD, _MPL2 = r"\{(?:\d+|DEFAULT)\}\{\d*\}", r"\[\d+\]\[\d*\]"
_TMP = r"\d\d?:\d\d:\d\d[:=]"
_KINDS = (
    _Kind("microdvd", "MicroDVD", (".sub",), _MICRODVD, _MICRODVD),
    _Kind("mpl2", "MPL2", (".mpl",), rf"{_MPL2}.*+(?:\s++{_MPL2}|\s*$)", _MPL2),
    _Kind("vplayer", "TMPlayer", (".sub",), rf"{_TMP}[^\s\d].*+\s++{_TMP}(?![ \d])", _TMP),
    _Kind("lrc", "LRC", (".lrc",), _LRC_TAG, rf"{_LRC_TIME}|\[\w+:[^\]]*\]$"),
    _Kind("subviewer", "SubViewer 2", (".sub",), r"\[INFORMATION\]"),
    _Kind("subviewer1", "SubViewer 1", (".sub",), r"(?s:.{0,500})\*{8} START SCRIPT \*{8}"),
    _Kind("realtext", "RealText", (".rt",), r"(?i:<window\b)"),
    _Kind("jacosub", "JACOsub", (".jss",), r"(?:#.*+\s++)*+(?:\d+:\d\d:\d\d\.\d+ +){2}[A-Z]"),
    _Kind("pjs", "Phoenix", (".pjs",), r'\d+, *\d+, *".*"\s+\d+, *\d+, *"'),
    _Kind("mpsub", "MPlayer", (".sub",), r"(?:[A-Z]+=.*+\s++)*?FORMAT=(?:TIME|\d)"),
)
_REFUSED = {
    "Spruce STL": r"(?:(?:\$|//).*+\s++)*+\d\d(?::\d\d){3} *, *\d\d(?::\d\d){3} *,",
    "MacCaption MCC": r"File Format=MacCaption",
    "VobSub": r"# VobSub index file",
    "AQTitle": r"-->> \d+",
}
_ASS_PIECE = re.compile(
    r"(?P<brace>\\\{\{\})|\{(?P<tags>\\[^{}]*)\}|(?P<line>\\N)|<(?P<time>\d+:\d\d\.\d+)>"
)
_STATES_RATE = re.compile(r"\{[01]\}\{[01]?\}\d+(?:\.\d+)?(?!\S)")


def _plain(text: str) -> str:
    """FFmpeg misreads a time beside a no-break space. Those of French punctuation stay."""
    return re.sub("(?<!«)\xa0(?![?!:;»])", " ", with_line_feeds(text))


def _detect(kind: _Kind, file: Input) -> bool:
    if kind.demuxer == "lrc" and file.suffix == ".lrc" and re.search(_LRC_TIME, file.head):
        return True
    return re.match(kind.signature, _plain(file.head)) is not None


def _read(kind: _Kind, file: Input) -> Transcript:
    import av

    builder, text = Builder(), _plain(file.text)
    check_word_count(text.count("\n"))
    if kind.line:
        text = "\n".join(_timed_lines(kind, text, builder))
    text = text.lstrip()
    if kind.demuxer == "microdvd" and not _STATES_RATE.match(text):
        builder.warn("the file does not state its frame rate, which is taken to be 23.976")
    cues, content = [], f"{text}\n".encode(errors="replace")
    try:
        with av.open(BytesIO(content), "r", kind.demuxer) as source:
            stream = source.streams.subtitles[0]
            for packet in source.demux(stream):
                if packet.pts is None or not packet.time_base:
                    continue
                start = max(round(1000 * packet.pts * packet.time_base), 0)
                length = round(1000 * (packet.duration or 0) * packet.time_base)
                end = start + (length if packet.duration and length >= 0 else OPEN_ENDED_MS)
                lines = (getattr(each, "ass", b"") for each in packet.decode())
                runs = list(_ass_runs(b"".join(lines).decode(errors="replace"), start, end))
                if any(run.text.strip() for run in runs):
                    cues.append((start, end if end > start else start + OPEN_ENDED_MS, runs))
    except av.FFmpegError as error:
        raise FormatError(f"damaged {kind.title} subtitles: {error.strerror}") from error
    if not cues:
        raise FormatError(f"these {kind.title} subtitles hold no timed text")
    return read_cues(kind.demuxer, *laid_out(cues), builder)


def _timed_lines(kind: _Kind, text: str, builder: Builder) -> list[str]:
    lines: list[str] = []
    for number, line in filled_lines(text):
        if re.match(kind.line, line):
            lines.append(line)
        elif lines and not (re.fullmatch(_LRC_TAG, lines[-1]) or _STATES_RATE.fullmatch(lines[-1])):
            builder.warn("no time was understood; the text is added to the cue before", number)
            lines[-1] += f" {line}"
        else:
            builder.warn("left out: text before the first time", number)
    return lines


def _ass_runs(event: str, start: int, end: int) -> Iterator[Run]:
    """FFmpeg decodes every format to the text of an ASS event, after eight other fields."""
    text, at, style, time = event.split(",", 8)[-1], 0, Style.PLAIN, None
    for piece in (*_ASS_PIECE.finditer(text), None):
        if shown := text[at : piece.start() if piece else None]:
            yield Run(0, 0, shown.replace("\\h", " "), style, time)
            time = None
        if not piece:
            return
        at = piece.end()
        if piece["time"]:  # LRC's word times, which a repeated line carries along.
            time = stamp if start - 1000 <= (stamp := read_stamp(piece["time"])) <= end else None
        elif piece["tags"]:
            for letter, on in re.findall(r"\\([ibur])([01]?)(?![a-z])", piece["tags"]):
                flag = STYLE_TAGS.get(letter, style)
                style = style | flag if on == "1" else style & ~flag
        else:
            yield Run(0, 0, "\n" if piece["line"] else "{", style)


def _refused_name(file: Input) -> str | None:
    head = with_line_feeds(file.head)
    return next((name for name, pattern in _REFUSED.items() if re.match(pattern, head)), None)


def _refuse(file: Input) -> NoReturn:
    raise FormatError(f"{_refused_name(file)} subtitles cannot be opened; convert them to SRT")


FORMATS = [
    *(
        Format(
            kind.demuxer,
            f"{kind.title} subtitles",
            kind.suffixes,
            partial(_detect, kind),
            partial(_read, kind),
            holds=Holds.TIMES | Holds.STYLE,
        )
        for kind in _KINDS
    ),
    Format("refused", "subtitles", (), lambda file: bool(_refused_name(file)), _refuse),
]
