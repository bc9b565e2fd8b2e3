"""Caption formats, and the reading, patching and cutting of cues that they share."""

from virgule.formats.contract import Format, Holds
from virgule.formats.subtitles import ass, json3, sbv, scc, srt, stl, ttml, vtt
from virgule.transcript.transcript import CUES_EDITED, Transcript

# Those with a signature come before those told by a time line, which any of them may quote.
FORMATS = [module.FORMAT for module in (stl, scc, json3, ttml, vtt, ass, srt, sbv)]


def loses_cues(transcript: Transcript, target: Format) -> bool:
    """Tell whether the user has worked on captions that a file of this format cannot hold."""
    holds_all = target.holds == ~Holds.NOTHING
    return CUES_EDITED in transcript.facts and not (holds_all or target in FORMATS)
