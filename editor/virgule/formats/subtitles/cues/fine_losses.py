"""What captions lose in another caption format, beyond what its `Holds` says."""

import re

from virgule.formats.contract import Format, Holds
from virgule.formats.subtitles.cues.colours import BASIC_COLOURS
from virgule.transcript.transcript import Transcript

_BROADCAST = ("scc", "stl")
_OWN_TO_A_FORMAT = {
    "exact positions": re.compile(r"\\(?:pos|move)\(|\d X1:\d| (?:line|position):[1-9][\d.]*%"),
    "karaoke and other effects": re.compile(r"\\(?:[kK][fo]?\d|fade?\(|t\()"),
    "ruby readings": re.compile(r"<rt[\s.>]|:ruby\s*="),
}


def finer_losses(transcript: Transcript, target: Format) -> list[str]:
    source, names = transcript.source, []
    if source and source.spans and source.format != target.name:
        names = [name for name, sign in _OWN_TO_A_FORMAT.items() if sign.search(source.text)]
    if Holds.PLACE not in target.holds:
        names = [name for name in names if name != "exact positions"]
    colours = {word.colour for word in transcript.words} - {None, *BASIC_COLOURS.values()}
    return names + ["exact colours"] * bool(colours and target.name in _BROADCAST)
