"""Which formats an export offers first, and what the user chose last time."""

from contextlib import suppress
from dataclasses import dataclass

from virgule.formats.contract import Format, FormatError
from virgule.formats.registry import WRITABLE, format_named
from virgule.formats.writer import obstacle
from virgule.preferences import Preferences
from virgule.transcript.transcript import Transcript

_FOR_READERS, _FOR_VIEWERS = ("docx", "pdf", "txt"), ("srt", "vtt")


@dataclass
class ExportPreferences(Preferences):
    """The last export's choices. Verbatim is not among them, as it brings deleted words back."""

    FILE = "export.json"

    document_format: str = ""
    caption_format: str = ""
    """For a transcript that is cut into captions."""
    speakers: bool = True
    times: bool = False
    interval: int = 0
    notes: bool = True
    omission_signs: bool = True

    def format_for(self, transcript: Transcript) -> Format:
        """Return the last choice if it can be written, else the format of a caption file."""
        name = self.document_format
        if transcript.is_captioned:
            own = transcript.source.format if transcript.source and transcript.from_captions else ""
            name = self.caption_format or own
        with suppress(FormatError):
            if not obstacle(transcript, chosen := format_named(name)):
                return chosen
        return offered_formats(transcript)[0][0]

    def choose_format(self, transcript: Transcript, target: Format) -> None:
        if transcript.is_captioned:
            self.caption_format = target.name
        else:
            self.document_format = target.name


def offered_formats(transcript: Transcript) -> tuple[list[Format], list[Format]]:
    """Return the likely formats, and the others."""
    names = _FOR_VIEWERS + _FOR_READERS if transcript.is_captioned else _FOR_READERS + _FOR_VIEWERS
    others = (each for each in WRITABLE if each.name not in names)
    return list(map(format_named, names)), sorted(others, key=lambda each: each.title.lower())
