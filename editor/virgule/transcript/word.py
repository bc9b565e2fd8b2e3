"""A word, and the caption cue that it may belong to."""

from collections.abc import Iterable
from enum import IntEnum, IntFlag
from typing import NamedTuple


class Style(IntFlag):
    """How a word is set."""

    PLAIN = 0
    ITALIC = 1
    BOLD = 2
    UNDERLINE = 4


class Role(IntEnum):
    """What a word of a caption is. `roles.roles_of` tells it for each word."""

    SPEECH = 0
    SOUND = 1
    """Part of a sound label: `[door slams]`."""
    LYRIC = 2
    SIGN = 3
    """On-screen text."""
    TRANSLATION = 4
    """Part of the second language of bilingual captions."""
    TURN = 5
    """Marks a change of speaker: a lone dash, `>>` or `MARY:`."""


class Rejected(IntFlag):
    """The aspects of a word on which the user turned a suggestion down."""

    NOTHING = 0
    MARK = 1
    CASE = 2
    QUOTE = 4
    WORDING = 8


class Word(NamedTuple):
    """A word as written, marks included. Times are milliseconds.

    Joining every `text + space` gives the document. A paragraph ends where `space` ends in a line
    feed; an empty paragraph, or the indent of one, is a word with no text.
    """

    id: int
    text: str
    space: str = " "
    start: int | None = None
    end: int | None = None
    estimated: bool = False
    speaker: str | None = None
    confidence: float | None = None
    """The recogniser's own."""
    cue: int | None = None
    """Index into `Transcript.cues`."""
    style: Style = Style.PLAIN
    file_space: str | None = None
    """The white space that followed in the file, such as a cue's line break, if not `space`."""
    flowed: bool = False
    """We break an overlong paragraph after this word; the file did not."""
    mark_settled: bool = False
    case_settled: bool = False
    mark_confidence: float | None = None
    """Of the suggestion that was accepted."""
    case_confidence: float | None = None
    wording_settled: bool = False
    language: str | None = None
    """The language that the user chose for this passage."""
    highlighted: bool = False
    note: str | None = None
    """The user's note on the passage, held by each of its words."""
    off_record: bool = False
    unheard: bool = False
    """Alignment did not find the word in the recording."""
    quote_settled: bool = False
    """The user has decided on a quotation that opens or closes here."""
    role: Role = Role.SPEECH
    """Set only where the file or the user says what the text alone does not show."""
    colour: str | None = None
    """In a caption, as `#rrggbb`."""
    place: int | None = None
    """Where its caption is on screen, as on a number pad: 2 is bottom centre, 8 top centre."""
    first_cue: int | None = None
    """The cue that it was read in, or -1 for none, once a cut has moved it to another."""
    secret_before: bool = False
    """Words that were off the record have been deleted just before this one."""
    secret_after: bool = False
    rejected: Rejected = Rejected.NOTHING
    heard_marks: str | None = None
    """The probabilities of a comma, a full stop and a question mark after it, by the sound."""
    tags: str | None = None
    """Those of its highlight, with commas between them."""
    first_wording: str | None = None
    """What first stood here, if that differs. `first_wording.first_words` reads it."""
    checked: bool = False
    """The user has checked it against the sound, and it has not been edited since."""

    @property
    def has_hard_break(self) -> bool:
        """The file or the user ends a paragraph after this word. A `flowed` break is not one."""
        return "\n" in self.space

    @property
    def ends_paragraph(self) -> bool:
        return self.flowed or self.space.endswith("\n")

    @property
    def near_secret(self) -> bool:
        """The word is off the record, or stands where such words were deleted."""
        return self.off_record or self.secret_before or self.secret_after

    @property
    def is_unsure(self) -> bool:
        """The recogniser thought the word more likely wrong than right."""
        return self.confidence is not None and self.confidence < 0.5

    @property
    def shown(self) -> str:
        """The word and its space as the editor shows them."""
        return self.text + (self.space[:-1] + "\n" if self.flowed else self.space)


def shown_words(words: Iterable[Word]) -> list[str]:
    """Return each word's `shown`, in a third of the time."""
    return [word.shown if word.flowed else word.text + word.space for word in words]


class Cue(NamedTuple):
    """The time for which a caption is shown, in milliseconds."""

    start: int
    end: int
    joined: bool = False
    """A further speaker's part of the cue before."""
