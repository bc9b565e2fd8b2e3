"""The transcript: one list of words, which paragraphs and cues group independently."""

import copy
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import attrgetter, is_not
from pathlib import Path
from typing import NamedTuple

from virgule.errors import call_each
from virgule.transcript.line_ends import has_wide_marks, only_wraps
from virgule.transcript.marks import mark_after
from virgule.transcript.omissions import with_omissions
from virgule.transcript.source import Source
from virgule.transcript.word import Cue, Word, shown_words

MOST_WORDS = 1_000_000
LONGEST_WORD = 10_000
"""In characters. Each keystroke lays out the whole of its word again."""
CUES_EDITED = "cues edited"
"""The fact that the cues are the user's own work, to be written as they are."""
LANGUAGE_FACT = "language"
"""The language that the user chose for the document."""
RATE_FACT = "frame rate"
"""The name of the frame rate that the captions are timed to, if one was chosen."""
NO_LEARNING_FACT = "do_not_learn"
RECOGNISER_FACT = "recogniser"
"""The name of the speech model with which Virgule transcribed the recording."""
SECOND_OPINION_FACT = "second opinion"
"""What checking the words against the recording found. No export holds it."""
LABELS_FACT = "caption labels"
"""`on` or `off`: whether captions name their speakers on screen, if the user has said."""


class Cueing(NamedTuple):
    """What a splice sets beside the words."""

    cues: Mapping[int, Cue] = {}
    """By number. New ones follow the last; none is ever removed, so numbers keep their meaning."""
    facts: Mapping[str, str | None] = {}
    """None drops a fact."""


NO_CUEING = Cueing()


class Change(NamedTuple):
    """Tells listeners which words were replaced, and which paragraphs that rewrote."""

    start: int
    old: Sequence[Word]
    new: Sequence[Word]
    first_paragraph: int
    old_paragraphs: int
    new_paragraphs: int
    cueing: Cueing = NO_CUEING
    retexted: Sequence[int] | None = None
    """What `retexted_places` found, so that no listener need read all of a bulk accept."""
    unfinished: bool = False
    """It is a piece of a long edit, and more follow."""

    @property
    def only_moves_a_break(self) -> bool:
        """Tell the layout's own changes, which alter nothing that is tagged or worth storing."""
        if len(self.old) != 1 or len(self.new) != 1 or self.cueing != NO_CUEING:
            return False
        return self.old[0]._replace(flowed=False) == self.new[0]._replace(flowed=False)


class Paragraph(NamedTuple):
    """One speaker's paragraph, as it is written to a file."""

    words: list[Word]

    @property
    def speaker(self) -> str | None:
        return self.words[0].speaker

    @property
    def start(self) -> int | None:
        return next((word.start for word in self.words if word.start is not None), None)

    @property
    def end(self) -> int | None:
        return max((word.end for word in self.words if word.end is not None), default=None)

    @property
    def text(self) -> str:
        return one_line(self.words)


class Tagging(NamedTuple):
    """A model's stored answers, from which a project's pending suggestions come back."""

    model: str
    checksum: int
    """Of the words that were tagged. The scores are void for any others."""
    scores: bytes


@dataclass(eq=False)
class Transcript:
    """The words of a document, with its cues and what is known of its file."""

    words: list[Word] = field(default_factory=list, repr=False)
    cues: list[Cue] = field(default_factory=list, repr=False)
    source: Source | None = field(default=None, repr=False)
    language: str | None = None
    warnings: list[str] = field(default_factory=list)
    """What the reader could not understand, each with its line."""
    audio: Path | None = None
    caret: int = 0
    playhead: int = 0
    tagging: Tagging | None = field(default=None, repr=False)
    facts: dict[str, str] = field(default_factory=dict)
    """What the user chose for this document, such as its language."""
    identity: str | None = None
    """Random, and the same in every project that is made from this document."""
    read_from: Path | None = None
    """Writing a project over this file saves it whole; writing anywhere else is an export."""

    def __post_init__(self) -> None:
        self.listeners: list[Callable[[Change], None]] = []
        self.paragraph_starts = [0, *_starts_after(self.words, 0)]
        self._next_id = max((word.id for word in self.words), default=-1) + 1

    def copy(self) -> "Transcript":
        """Return a snapshot that later edits leave alone."""
        snapshot = copy.copy(self)
        snapshot.words, snapshot.cues = list(self.words), list(self.cues)
        snapshot.facts, snapshot.listeners = dict(self.facts), []
        snapshot.paragraph_starts = list(self.paragraph_starts)
        return snapshot

    def new_id(self) -> int:
        self._next_id += 1
        return self._next_id - 1

    def reserve_ids_of(self, draft: "Transcript") -> None:
        """Hand out no id that a copy has, so that its words can be taken in."""
        self._next_id = max(self._next_id, draft._next_id)

    @property
    def text(self) -> str:
        """The words that are on the record, with a blank line between paragraphs."""
        return "\n\n".join(one_line(with_omissions(each.words)) for each in self.paragraphs())

    @property
    def from_captions(self) -> bool:
        return self.source is not None and bool(self.source.spans)

    @property
    def is_captioned(self) -> bool:
        """Whether the cues are captions, which a recogniser's segments are not."""
        return self.from_captions or CUES_EDITED in self.facts

    @property
    def speakers(self) -> list[str]:
        return [name for name in dict.fromkeys(map(attrgetter("speaker"), self.words)) if name]

    def paragraphs(self) -> Iterator[Paragraph]:
        """Yield the paragraphs to write. A break of ours counts once a sentence ends there."""
        words: list[Word] = []
        punctuated = has_wide_marks(self.words)
        for word in self.words:
            if not word.text:
                ends = word.ends_paragraph
            else:
                if words and word.speaker != words[-1].speaker:
                    yield Paragraph(words)
                    words = []
                if words and word.cue is not None and only_wraps(words[-1], word, punctuated):
                    words[-1] = words[-1]._replace(space="")
                words.append(word)
                ends = word.has_hard_break or (word.flowed and mark_after(word.text).ends_sentence)
            if ends and words:
                yield Paragraph(words)
                words = []
        if words:
            yield Paragraph(words)

    def paragraph_of(self, index: int) -> int:
        """Return the number of the shown paragraph that holds this word."""
        return bisect_right(self.paragraph_starts, index) - 1

    def word_range(self, paragraph: int, count: int = 1) -> range:
        starts = self.paragraph_starts
        stop = starts[paragraph + count] if paragraph + count < len(starts) else len(self.words)
        return range(starts[paragraph], stop)

    def shown_text(self, paragraph: int, count: int = 1) -> str:
        """Return these paragraphs as the editor shows them, with any closing line feed."""
        span = self.word_range(paragraph, count)
        return "".join(shown_words(self.words[span.start : span.stop]))

    def set_fact(self, name: str, value: str | None) -> None:
        if value is None:
            self.facts.pop(name, None)
        else:
            self.facts[name] = value

    def splice(
        self,
        start: int,
        count: int,
        new: Sequence[Word],
        cueing: Cueing = NO_CUEING,
        unfinished: bool = False,
    ) -> None:
        """Replace `count` words. Every change to a transcript comes through here."""
        for number, cue in sorted(cueing.cues.items()):
            self.cues[number : number + 1] = [cue]
        for name, value in cueing.facts.items():
            self.set_fact(name, value)
        old = self.words[start : start + count]
        first, last = self.paragraph_of(start), self.paragraph_of(start + count)
        self.words[start : start + count] = new
        retexted, shift = retexted_places(old, new), len(new) - count
        kept = self.paragraph_starts[first + 1 : last + 1]
        inner = _starts_after(new, start) if retexted is None else kept
        later = [index + shift for index in self.paragraph_starts[last + 1 :]]
        self.paragraph_starts[first + 1 :] = inner + later
        paragraphs = first, last - first + 1, len(inner) + 1
        change = Change(start, old, new, *paragraphs, cueing, retexted, unfinished)
        call_each(self.listeners, change)


_ALL_BUT_TEXT = attrgetter("id", "space", "flowed", "start", "end", "speaker", "language")


def retexted_places(old: Sequence[Word], new: Sequence[Word]) -> list[int] | None:
    """Return where two runs differ, if each word keeps its id, space, times, speaker and language.

    Accepting marks and capitals is such a change. It may span the document and alter few words.
    """
    if len(old) != len(new):
        return None
    places = list(compress(range(len(new)), map(is_not, old, new)))
    for at in places:
        was, now = old[at], new[at]
        if not (was.text and now.text and _ALL_BUT_TEXT(was) == _ALL_BUT_TEXT(now)):
            return None
    return places


def _starts_after(words: Sequence[Word], start: int) -> list[int]:
    return [index for index, word in enumerate(words, start + 1) if word.ends_paragraph]


def one_line(words: Sequence[Word]) -> str:
    """Join words with single spaces, where they have any."""
    return "".join([word.text + " " if word.space else word.text for word in words]).strip()
