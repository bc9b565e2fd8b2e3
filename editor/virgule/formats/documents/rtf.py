"""Rich Text Format, in which f4 and MAXQDA save transcripts. Only its text is read."""

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.documents.styled_text import StyledText
from virgule.transcript.transcript import Transcript


def _read(file: Input) -> Transcript:
    from striprtf.striprtf import rtf_to_text

    plain = rtf_to_text(file.text, errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells a character beyond the first 65,536 as its two UTF-16 halves.
    plain = plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = StyledText()
    for paragraph in plain.split("\n"):
        text.add(paragraph)
        text.part("\n\n")
    return text.build(Builder())


FORMAT = Format(
    "rtf",
    "Rich Text document",
    (".rtf",),
    lambda file: file.head.startswith("{\\rtf"),
    _read,
    holds=Holds.SPEAKERS | Holds.TIMES,
)
