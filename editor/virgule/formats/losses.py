"""Tells beforehand what a file of some format would lack."""

from itertools import pairwise

from virgule.formats import project_file
from virgule.formats.contract import Format, Holds, Options
from virgule.formats.subtitles.cues.fine_losses import finer_losses
from virgule.formats.subtitles.registry import CAPTION_FORMATS
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import CUES_EDITED, LABELS_FACT, Transcript

_DESCRIPTIONS = {
    Holds.SPEAKERS: "speakers",
    Holds.TIMES: "times",
    Holds.WORD_TIMES: "word times",
    Holds.STYLE: "italics and other styling",
    Holds.COLOUR: "colours",
    Holds.PLACE: "positions on screen",
    Holds.CONFIDENCE: "the recogniser's confidence",
    Holds.DECISIONS: "a record of the suggestions that you rejected",
    Holds.HIGHLIGHTS: "your highlights",
}
LOOKS = Holds.STYLE | Holds.COLOUR | Holds.PLACE
"""What a viewer of captions would miss."""


def left_out(
    transcript: Transcript,
    target: Format,
    options: Options | None = None,
    among: Holds = ~Holds.NOTHING,
) -> str:
    """Name what the transcript has and a file of this format would lack, if anything."""
    has = Holds.NOTHING
    words = transcript.words
    for feature, present in (
        (Holds.SPEAKERS, any(word.speaker for word in words)),
        (Holds.TIMES, any(word.start is not None for word in words)),
        (Holds.WORD_TIMES, any(word.start is not None and not word.estimated for word in words)),
        (Holds.STYLE, any(word.style for word in words)),
        (Holds.COLOUR, any(word.colour for word in words)),
        (Holds.PLACE, any(word.place for word in words)),
        (Holds.CONFIDENCE, any(word.confidence is not None for word in words)),
        (Holds.DECISIONS, any(word.rejected for word in words)),
        (Holds.HIGHLIGHTS, any(word.highlighted or word.note for word in words)),
    ):
        if present:
            has |= feature
    kept = target.holds | (Holds.TIMES if options and options.has_times else Holds.NOTHING)
    if transcript.source and transcript.source.format == target.name and target.saves_in_place:
        kept |= ~(Holds.DECISIONS | Holds.HIGHLIGHTS)
    if transcript.facts.get(LABELS_FACT) == "off" and target.name in ("srt", "sbv"):
        kept &= ~Holds.SPEAKERS  # These can name a speaker only on screen.
    if Holds.TIMES not in kept:
        has &= ~Holds.WORD_TIMES
    names = [_DESCRIPTIONS[feature] for feature in has & among & ~kept]
    if target in CAPTION_FORMATS:
        names += finer_losses(transcript, target)
    names += ["your captions"] * loses_cues(transcript, target)
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def only_a_project_holds(transcript: Transcript) -> str:
    """Name the marks that Save must not drop, if there are any."""
    words = [word for word in transcript.words if word.text]
    marks = {
        "highlights and notes": any(word.highlighted or word.note for word in words),
        "off-the-record marks": any(word.off_record for word in words),
    }
    return " or ".join(name for name, present in marks.items() if present)


def withheld(transcript: Transcript) -> str:
    """Say how much an export leaves out as off the record, if anything."""
    count = count_off_record(transcript.words)
    if count == 1:
        return "1 word is off the record, and is left out"
    return f"{count:,} words are off the record, and are left out" if count else ""


def loses_paragraphs(transcript: Transcript) -> bool:
    """Tell whether the user broke a paragraph in a caption file, which has no place for that."""
    if not transcript.from_captions:
        return False
    return any(a.speaker == b.speaker and a.has_hard_break for a, b in pairwise(transcript.words))


def loses_cues(transcript: Transcript, target: Format) -> bool:
    """Tell whether the user has worked on captions that a file of this format cannot hold."""
    return CUES_EDITED in transcript.facts and target not in (
        project_file.FORMAT,
        *CAPTION_FORMATS,
    )
