"""The caption formats, in the order in which a file is tried against them."""

from virgule.formats.subtitles import sbv, social, srt, token_cues, vtt, youtube
from virgule.formats.subtitles.broadcast import scc, stl
from virgule.formats.subtitles.substation import ass
from virgule.formats.subtitles.timed_text import ttml

# Those with a signature come before those told by a time line, which any of them may quote.
CAPTION_FORMATS = [
    *youtube.FORMATS,
    *(module.FORMAT for module in (stl, scc, ttml, token_cues, vtt, ass, srt, sbv)),
    *social.FORMATS,
]
