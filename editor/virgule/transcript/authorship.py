"""The user's choices about a document's marks, which are kept among its facts."""

from enum import StrEnum

from virgule.transcript.transcript import Transcript

AUTHOR_FACT = "marks_by"
"""An `Author`, if the user has said who punctuated the text."""
COMMAS_FACT = "commas"
"""One of `Commas`, if the user has chosen."""
SURVEY_FACT = "survey"
"""The traits of the text as it came, which reviewing it would otherwise hide."""


class Author(StrEnum):
    """Who wrote the marks and capitals that a text came with."""

    PERSON = "person"
    RECOGNISER = "recogniser"


class Commas(StrEnum):
    """Light commas are those that nearly every writer would put; full ones include the optional."""

    LIGHT = "light"
    FULL = "full"


def commas_of(transcript: Transcript) -> Commas:
    return Commas.LIGHT if transcript.facts.get(COMMAS_FACT) == Commas.LIGHT else Commas.FULL


def with_choices(transcript: Transcript, author: str | None, commas: str | None) -> Transcript:
    """Return a copy that holds each choice that is given."""
    chosen = transcript.copy()
    for fact, kind, value in ((AUTHOR_FACT, Author, author), (COMMAS_FACT, Commas, commas)):
        if value is not None:
            if value not in set(kind):
                raise ValueError(f"{fact} must be {' or '.join(kind)}, not {value!r}")
            chosen.set_fact(fact, str(value))
    return chosen
