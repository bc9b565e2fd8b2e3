"""Gives a document's paragraphs their times and speakers' names."""

from collections.abc import Sequence

from virgule.formats.contract import Options
from virgule.formats.headings import NO_SPEAKER, in_brackets
from virgule.formats.passages import FIRM_BREAK
from virgule.formats.read_back import Labelling, forms_that_read_back
from virgule.formats.timestamps import write_stamp
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Word

_STAMP_ID = -1


def is_time_stamp(word: Word) -> bool:
    return word.id == _STAMP_ID


def _full_time(time: int) -> str:
    """Inside a line, only a time with its hours is read back as one."""
    return f"[{write_stamp(time)[:-4]}]"


def _with_time_stamps(paragraph: Paragraph, interval: int) -> Paragraph:
    """Put its time before the first word of each interval."""
    words, reached = list[Word](), (paragraph.start or 0) // interval
    for word in paragraph.words:
        if word.start is not None and word.start // interval > reached:
            reached, before = word.start // interval, words[-1]
            words[-1] = before._replace(space=" ")
            stamp = Word(_STAMP_ID, _full_time(word.start), speaker=word.speaker)
            if (before.highlighted, before.note) == (word.highlighted, word.note):
                stamp = stamp._replace(highlighted=word.highlighted, note=word.note)
            words.append(stamp)
        words.append(word)
    return Paragraph(words)


def time_label(time: int | None) -> str:
    return "" if time is None else f"[{clock(time)}] "


def speaker_label(speaker: str | None, form: Labelling) -> str:
    if speaker is None:
        return f"[{NO_SPEAKER}]: "
    return f"[{in_brackets(speaker)}]: " if form else f"{speaker}: "


def headed(transcript: Transcript, options: Options) -> list[tuple[str, str, Paragraph]]:
    """Return each paragraph, after the `[00:12] ` and the `Mara: ` to write before it.

    Either may be empty. A name such as `man in hat` gets brackets if it would be read as speech.
    """
    paragraphs = list(transcript.paragraphs())
    times = [time_label(each.start if options.times else None) for each in paragraphs]
    if options.interval > 0:
        times = ["" if each.start is None else f"{_full_time(each.start)} " for each in paragraphs]
        paragraphs = [_with_time_stamps(each, 1000 * options.interval) for each in paragraphs]
    if not (options.speakers and any(each.speaker for each in paragraphs)):
        return [(time, "", each) for time, each in zip(times, paragraphs, strict=True)]
    said = [(each.speaker, each.text) for each in paragraphs]

    def labels(forms: Sequence[Labelling]) -> list[str]:
        # A paragraph with no label would belong to the speaker before.
        lasts = [None, *(speaker for speaker, _ in said)]
        return [
            speaker_label(speaker, form) if speaker or last or form else ""
            for (speaker, _), last, form in zip(said, lasts, forms, strict=False)
        ]

    def lines(forms: Sequence[Labelling]) -> list[str]:
        parts = zip(times, labels(forms), said, strict=True)
        return [time + label + text + FIRM_BREAK for time, label, (_, text) in parts]

    forms, _ = forms_that_read_back(said, lines, surest=Labelling.BRACKETS)
    return list(zip(times, labels(forms), paragraphs, strict=True))
