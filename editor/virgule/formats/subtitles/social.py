"""Short captions for social video, in which each word lights up as it is spoken."""

from collections.abc import Iterator
from itertools import pairwise

from virgule.formats.contract import Format, Holds, Options
from virgule.formats.subtitles import srt
from virgule.formats.subtitles.cues.layout import Caption, captions
from virgule.formats.subtitles.substation.ass import new_script
from virgule.transcript.transcript import Transcript

_LINE_LENGTH, _LIT, _LEAST_MS = 20, "#ffff00", 20
# Bold, with a thick outline, and above the buttons that apps lay over the foot of the picture.
_LOOK = (
    "Arial,88,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,-1,0,0,0,100,100,0,0,1,6,0,2,60,60,480,1"
)
_UPRIGHT = (1080, 1920)


def _lit(transcript: Transcript) -> Iterator[Caption]:
    """Yield each caption once for each of its words."""
    short = captions(transcript, Options(speakers=False), _LINE_LENGTH, anew=True)
    for caption, following in pairwise([*short, None]):
        assert caption
        end = caption.end
        if following and following.place == caption.place:
            end = max(min(end, following.start), caption.start + _LEAST_MS)
        words, starts = caption.words, {0: caption.start}
        for at, word in enumerate(words[1:], 1):
            if max(starts.values()) + _LEAST_MS <= (word.start or 0) <= end - _LEAST_MS:
                starts[at] = word.start or 0
        for (first, start), (stop, until) in pairwise([*starts.items(), (len(words), end)]):
            colours = iter(_LIT if first <= at < stop else None for at in range(len(words)))
            lines = [
                line._replace(words=[word._replace(colour=next(colours)) for word in line.words])
                for line in caption.lines
            ]
            yield Caption(start, until, lines, caption.place)


_HOLDS = Holds.TIMES | Holds.WORD_TIMES | Holds.STYLE | Holds.PLACE
FORMATS = [
    Format(
        "ass-words",
        "ASS captions with word highlights",
        (".ass",),
        write=lambda transcript, _: new_script(list(_lit(transcript)), _LOOK, _UPRIGHT),
        holds=_HOLDS,
    ),
    Format(
        "srt-words",
        "SRT captions with word highlights",
        (".srt",),
        write=lambda transcript, _: srt.BLOCKS.afresh(list(_lit(transcript))),
        holds=_HOLDS,
    ),
]
