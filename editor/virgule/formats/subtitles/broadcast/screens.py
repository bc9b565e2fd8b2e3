"""Prepares captions for a decoder that shows one at a time, in a small set of characters."""

import unicodedata
from collections.abc import Container, Iterator

from virgule.formats.contract import FormatError, Options
from virgule.formats.subtitles.cues.layout import Caption, captions, labelled
from virgule.formats.subtitles.cues.markup import JOINER
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript

_LEAST_SHOWN_MS = 200
_PLAINER = {
    **dict.fromkeys("’‘‚‹›", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009", " "),
    **dict.fromkeys("♫♬♩", "♪"),
    **dict.fromkeys(JOINER + "\u200b\u200e\u200f\u00ad", ""),
    "—": "--",
    "…": "...",
    "€": "EUR",
    "œ": "oe",
}


def screens(transcript: Transcript, options: Options, line_length: int) -> list[Caption]:
    """Return captions that never overlap. A sign joins the speech that it is shown beside."""
    result: list[Caption] = []
    wanted = labelled(captions(transcript, options, line_length))
    for caption in sorted(wanted, key=lambda each: each.start):
        last = result[-1] if result else None
        if last is None or last.end <= caption.start:
            result.append(caption)
        elif caption.start - last.start < _LEAST_SHOWN_MS or caption.words[0].role:
            end = last.end if caption.words[0].role else max(last.end, caption.end)
            result[-1] = last._replace(end=end, lines=[*last.lines, *caption.lines])
        else:
            result[-1:] = [last._replace(end=caption.start), caption]
    return result


def spelled_in(caption: Caption, characters: Container[str], title: str) -> Caption:
    """Put plainer marks for those that the format lacks. A letter that it lacks is an error."""

    def plain(text: str) -> Iterator[str]:
        for character in unicodedata.normalize("NFC", text):
            plainer = _PLAINER.get(character, unicodedata.normalize("NFKC", character))
            spelled = character if character in characters else plainer
            if not all(each in characters for each in spelled):
                raise FormatError(
                    f"{title} has no character {character!r}, which the caption at "
                    f"{clock(caption.start)} needs; change it, or choose TTML"
                )
            yield spelled

    lines = [
        line._replace(words=[word._replace(text="".join(plain(word.text))) for word in line.words])
        for line in caption.lines
    ]
    return caption._replace(lines=lines)
