"""Every format, in the order in which a file is tried against them."""

from collections.abc import Iterable
from pathlib import Path

from virgule.formats import (
    jsonl,
    other_subtitles,
    project_file,
    rttm,
    text,
)
from virgule.formats.contract import Format, FormatError
from virgule.formats.documents import (
    csv,
    docx,
    elan,
    html,
    markdown,
    otranscribe,
    pdf,
    rtf,
    textgrid,
)
from virgule.formats.recognisers.registry import RECOGNISER_FORMATS
from virgule.formats.subtitles import sami
from virgule.formats.subtitles.registry import CAPTION_FORMATS

# Those told by their bytes come first, as the rest decode the file. Plain text takes what is left.
FORMATS: list[Format] = sorted(
    [
        project_file.FORMAT,
        rtf.FORMAT,
        otranscribe.FORMAT,  # Its JSON has a "text", as the next two's has.
        html.FORMAT,  # Neither this nor SAMI need be sound XML, which later formats demand.
        sami.FORMAT,
        *other_subtitles.FORMATS,
        jsonl.FORMAT,
        rttm.FORMAT,
        *RECOGNISER_FORMATS,
        *CAPTION_FORMATS,
        *(module.FORMAT for module in (docx, pdf, textgrid, elan, csv)),
        markdown.FORMAT,
        text.FORMAT,
        text.F4,
    ],
    key=lambda each: not each.binary,
)
READABLE = tuple(each for each in FORMATS if each.read)
WRITABLE = tuple(each for each in FORMATS if each.write)
_ALIASES = {
    "text": "txt",
    "webvtt": "vtt",
    "markdown": "md",
    "maxqda": "f4",
    "elan": "eaf",
    "project": "virgule",
}


def format_named(name: str) -> Format:
    """Find a format that can be written, by its name or its extension."""
    wanted = name.lower().lstrip(".")
    wanted = _ALIASES.get(wanted, wanted)
    for each in WRITABLE:
        if wanted == each.name or f".{wanted}" in each.suffixes:
            return each
    known = ", ".join(sorted(each.name for each in WRITABLE))
    raise FormatError(f"cannot write the format {name!r}; choose one of {known}")


def format_for(path: Path) -> Format:
    try:
        return format_named(path.suffix or "txt")
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from error


def transcripts_among(paths: Iterable[Path]) -> list[Path]:
    """Return, in order, the files whose extension some format reads."""
    suffixes = {suffix.lower() for each in READABLE for suffix in each.suffixes}
    return sorted(path for path in paths if path.is_file() and path.suffix.lower() in suffixes)
