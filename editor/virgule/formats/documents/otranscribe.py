"""oTranscribe's `.otr`: JSON around the HTML of its editor."""

from pathlib import Path, PureWindowsPath

from virgule.formats.contract import Format, Holds, Input
from virgule.formats.documents.html_reader import read_fragment, stamp_time
from virgule.transcript.transcript import Transcript

_FIELDS = {"text", "media", "media-source", "media-time"}


def _detect(file: Input) -> bool:
    data = file.json
    if not isinstance(data, dict) or not isinstance(data.get("text"), str):
        return False
    return data.keys() <= _FIELDS and (len(data) > 1 or "</p>" in data["text"])


def _read(file: Input) -> Transcript:
    transcript = read_fragment(file.json["text"])
    media = file.json.get("media")
    if media and not file.json.get("media-source"):
        transcript.audio = Path(PureWindowsPath(media).name)
    transcript.playhead = max(stamp_time(str(file.json.get("media-time") or "")) or 0, 0)
    return transcript


FORMAT = Format(
    "otr",
    "oTranscribe",
    (".otr",),
    _detect,
    _read,
    holds=Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
)
