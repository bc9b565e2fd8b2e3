"""Collects what a reader finds into a transcript."""

import math
import re
from collections.abc import Iterable, Sequence

from virgule.errors import excerpt
from virgule.formats.contract import FormatError
from virgule.transcript.flow import flowed
from virgule.transcript.source import Source
from virgule.transcript.times import TYPICAL_WORD_MS, shares, with_estimated_times
from virgule.transcript.tokens import script_joins, tokenize
from virgule.transcript.transcript import LONGEST_WORD, MOST_WORDS, Transcript
from virgule.transcript.word import Cue, Style, Word

_SPACES = re.compile(r"[^\S\u00a0\u202f]+")
LATEST_MS = 1000 * 3600 * 1000
# JSON can spell these, but no text file or editor can hold them.
_UNWRITABLE = re.compile("[\0\ud800-\udfff\ufdd0\ufdd1]")


def milliseconds(seconds: object) -> int | None:
    """Read a number of seconds, given as a number or as text. None stays None."""
    if seconds is None or seconds == "":
        return None
    try:
        value = float(seconds)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError) as error:
        raise FormatError(f"{excerpt(str(seconds))} is not a time in seconds") from error
    if math.isinf(value):
        raise FormatError(f"{seconds} is not a time in seconds")
    return None if math.isnan(value) else round(value * 1000)


def shared_times(
    texts: list[str], start: int | None, end: int | None
) -> Sequence[tuple[int | None, int | None]]:
    """Without an end, only the first word has a time, and without a start only the last."""
    if start is not None and end is not None:
        return shares(texts, start, end)
    if end is not None and len(texts) > 1:
        return [*[(None, None)] * (len(texts) - 1), (max(end - TYPICAL_WORD_MS, 0), end)]
    return [(None if index else start, None) for index in range(len(texts))]


def check_word_count(count: int) -> None:
    if count > MOST_WORDS:
        raise FormatError(f"holds more than {MOST_WORDS:,} words; split it first")


class Builder:
    """Collects words and cues into a transcript.

    Times are milliseconds. A change of speaker starts a paragraph.
    """

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.cues: list[Cue] = []
        self._warnings: list[str] = []

    def warn(self, message: str, line: int | None = None) -> None:
        self._warnings.append(message if line is None else f"line {line}: {message}")

    def add_cue(self, start: int, end: int, joined: bool = False) -> int:
        """Return the number to give the cue's words."""
        self.cues.append(Cue(start, max(start, end), joined))
        return len(self.cues) - 1

    def add_word(
        self,
        text: str,
        start: int | None = None,
        end: int | None = None,
        speaker: str | None = None,
        *,
        space: str = " ",
        estimated: bool = False,
        confidence: float | None = None,
        cue: int | None = None,
        style: Style = Style.PLAIN,
    ) -> None:
        """Add one word as it is. `space` is what followed it in the file."""
        number = len(self.words)
        check_word_count(number + 1)
        if len(text) > LONGEST_WORD:
            raise FormatError(f"the word {excerpt(text)} has more than {LONGEST_WORD:,} characters")
        if start is None:
            end = None
        else:
            if start < 0:
                start = 0
            if end is not None and end < start:
                end = start
            if (end or start) > LATEST_MS:
                raise FormatError(f"the time of {excerpt(text)} is past 1,000 hours")
        last_speaker = self.words[-1].speaker if number else None
        speaker = last_speaker if speaker == last_speaker else tidy(speaker or "") or None
        if speaker != last_speaker:
            self.end_paragraph()
        self.words.append(
            Word(
                number,
                tidy(text),
                " " if space else "",
                start,
                end,
                estimated,
                speaker,
                confidence,
                cue,
                style,
                None if space in ("", " ") else space,
            )
        )

    def add_text(
        self,
        text: str,
        start: int | None = None,
        end: int | None = None,
        speaker: str | None = None,
        *,
        confidence: float | None = None,
        cue: int | None = None,
    ) -> None:
        """Add any number of words that share one stretch of time."""
        tokens = list(tokenize(text.strip() + " "))
        times = shared_times([word for word, _ in tokens], start, end)
        for (word, space), (begins, ends) in zip(tokens, times, strict=True):
            self.add_word(
                word,
                begins,
                ends,
                speaker,
                space=space,
                estimated=begins is not None and len(tokens) > 1,
                confidence=confidence,
                cue=cue,
            )

    def join_by_script(self, places: Iterable[int]) -> None:
        """Drop the space before each of these words, if its script has none."""
        for at in places:
            word = self.words[at - 1]
            if word.space == " " and script_joins(word.text, self.words[at].text):
                self.words[at - 1] = word._replace(space="")

    def end_paragraph(self) -> None:
        if self.words:
            self.words[-1] = self.words[-1]._replace(space="\n")

    def build(
        self, source: Source | None = None, language: str | None = None, estimate: bool = True
    ) -> Transcript:
        """Finish. With `estimate`, untimed words among timed ones get times between theirs."""
        words = flowed(with_estimated_times(self.words) if estimate else self.words)
        if words:
            words[-1] = words[-1]._replace(space="")
        return Transcript(words, self.cues, source, language, self._warnings)


def tidy(text: str) -> str:
    """Return a word or a name as the editor can hold it."""
    if text.isprintable() and " " not in text:
        return text
    return _UNWRITABLE.sub("\ufffd", _SPACES.sub(" ", text.strip()))
