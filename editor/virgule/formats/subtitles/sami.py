"""Microsoft's SAMI. FFmpeg's reader runs its languages together, and drops times in silence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count
from virgule.formats.contract import Format, FormatError, Holds, Input
from virgule.formats.html_tokens import html_tokens
from virgule.formats.styles import HTML_STYLES
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.raw_cue import OPEN_ENDED_MS, laid_out
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

_SIGNATURE = re.compile(r"(?:<[?!][^<>]*>\s*)*<sami\b", re.IGNORECASE)
_START = re.compile(r"(-?\d{1,10})(?:\.\d*)?(?:ms)?", re.IGNORECASE)


@dataclass
class _Paragraph:
    """Text in one language, which is shown until that language's next time."""

    start: int
    language: str = ""
    names_speaker: bool = False
    runs: list[Run] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs).strip()


def _paragraphs(html: str, builder: Builder) -> Iterator[_Paragraph]:
    paragraph, style = None, Style.PLAIN
    for token in html_tokens(html):
        if isinstance(token, str):
            if paragraph:
                paragraph.runs.append(Run(0, 0, token, style))
        elif flag := HTML_STYLES.get(token.name):
            style = style & ~flag if token.closes else style | flag
        elif token.name == "br" and paragraph:
            paragraph.runs.append(Run(0, 0, "\n"))
        elif token.name == "sync" and not token.closes:
            if time := _START.fullmatch(stated := token.get("start").strip()):
                start = max(int(time[1]), 0)
            else:
                builder.warn(f"damaged time {excerpt(stated)}; the text joins the cue before")
                start = paragraph.start if paragraph else 0
            paragraph, style = _Paragraph(start), Style.PLAIN
            yield paragraph
        elif token.name == "p" and paragraph and not token.closes:
            if paragraph.text or paragraph.language:
                yield (paragraph := _Paragraph(paragraph.start))
            paragraph.language = token.get("class").lower()
            paragraph.names_speaker = token.get("id").lower() == "source"


def _read(file: Input) -> Transcript:
    builder = Builder()
    check_word_count(file.text.count("\n"))
    paragraphs = list(_paragraphs(file.text, builder))
    if not (languages := [each.language for each in paragraphs if each.text]):
        raise FormatError("these SAMI subtitles hold no timed text")
    first = next(filter(None, languages), "")
    if set(languages) - {first, ""}:
        builder.warn("only the first of the file's languages is read")
    shown: dict[int, list[Run]] = {}
    for each in paragraphs:
        if each.language in (first, ""):
            runs = shown.setdefault(each.start, [])
            if each.text and each.names_speaker:
                runs.append(Run(0, 0, f"[{each.text.rstrip(':')}]: "))
            elif each.text:
                runs += [*each.runs, Run(0, 0, "\n")]
    starts = sorted(shown)
    ends = [*starts[1:], starts[-1] + OPEN_ENDED_MS]
    cues = [(start, end, shown[start]) for start, end in zip(starts, ends, strict=True)]
    return read_cues("sami", *laid_out([cue for cue in cues if cue[2]]), builder)


FORMAT = Format(
    "sami",
    "SAMI subtitles",
    (".smi", ".sami"),
    lambda file: bool(_SIGNATURE.match(file.head)),
    _read,
    holds=Holds.TIMES | Holds.STYLE,
)
