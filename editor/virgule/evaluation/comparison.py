"""Strips a text, restores it, and lines the result up with its reference word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import accept_all, reviewed
from virgule.suggest.spoken_words import read_speech
from virgule.transcript.authorship import Author, with_choices
from virgule.transcript.casing import lower
from virgule.transcript.marks import Mark, mark_in
from virgule.transcript.tokens import UNITS, is_han
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


@dataclass(frozen=True)
class Conditions:
    """What the tagger is given besides the bare words."""

    timing: bool = True
    turns: bool = True
    marks: bool = False
    """Keep the punctuation, and restore case alone."""
    marks_by: Author | None = None


class ScoredWord(NamedTuple):
    """A word of the reference, and the same word of the text being scored."""

    true_core: str
    true_mark: Mark
    core: str
    mark: Mark
    confidence: float | None
    """Of the mark, where one was suggested."""


class _Token(NamedTuple):
    position: int
    key: str
    core: str
    mark: Mark


def _tokens(words: Sequence[Word]) -> list[_Token]:
    """List what can carry a mark: spoken words, and a `"` or a `%` that stands alone."""
    speech = read_speech([word.text for word in words])
    tokens = []
    stops = [*speech.positions[1:], len(words)]
    for at, stop, key, parts, mark in zip(
        speech.positions, stops, speech.keys, speech.parts, speech.marks, strict=False
    ):
        lone = [
            _Token(later, text[0], text[0], mark_in(text[1:]))
            for later in range(at + 1, stop)
            if (text := words[later].text) and (text[0] == '"' or text[0] in UNITS)
        ]
        own = mark_in(parts.after) if any(token.mark for token in lone) else mark
        tokens += [_Token(at, key, parts.core, own), *lone]
    return tokens


def stripped(transcript: Transcript, conditions: Conditions) -> Transcript:
    """Return the spoken words in lower case, without what the conditions withhold."""
    words, bare = transcript.words, []
    if conditions.marks:
        return Transcript(
            [_plain(word, lower(word.text), word.space, conditions) for word in words],
            transcript.cues,
        )
    tokens = _tokens(words)
    stops = [*(token.position for token in tokens[1:]), len(words)]
    for (at, key, core, _), stop in zip(tokens, stops, strict=False):
        ends_turn = conditions.turns and any(word.has_hard_break for word in words[at:stop])
        space = "\n" if ends_turn else "" if is_han(key) else " "
        bare.append(_plain(words[at], lower(core), space, conditions))
    return Transcript(bare, transcript.cues)


def _plain(word: Word, text: str, space: str, conditions: Conditions) -> Word:
    return word._replace(
        text=text,
        space=space if conditions.turns else " " * bool(space),
        speaker=word.speaker if conditions.turns else None,
        cue=word.cue if conditions.timing else None,
        flowed=False,
        mark_settled=conditions.marks,
        case_settled=False,
        quote_settled=conditions.marks,
        mark_confidence=None,
    )


def restored(transcript: Transcript, pack: Pack, conditions: Conditions) -> Transcript:
    return accept_all(reviewed(stripped(transcript, conditions), pack, conditions.timing))


def restored_as_it_comes(transcript: Transcript, pack: Pack, conditions: Conditions) -> Transcript:
    """Restore the text with its own marks and capitals, as a user would."""
    given = with_choices(transcript, conditions.marks_by, None)
    if not conditions.turns:  # As plain text, which has no confidences to tell its author by.
        plain = (w._replace(speaker=None, confidence=None) for w in given.words)
        words = [word._replace(space=" " * bool(word.space)) for word in plain]
        given = Transcript(words, facts=given.facts)
    return accept_all(reviewed(given, pack, conditions.timing))


def matches(true_keys: Sequence[str], keys: Sequence[str]) -> list[tuple[int, int]]:
    """Pair indexes. Where the texts differ, only a match whose next word matches too counts."""
    if true_keys == keys:
        return [(at, at) for at in range(len(keys))]
    blocks = Levenshtein.opcodes(true_keys, keys).as_matching_blocks()
    return [(block.a + n, block.b + n) for block in blocks for n in range(block.size - 1)]


def compare(reference: Transcript, scored: Transcript) -> list[ScoredWord]:
    truth, result = _tokens(reference.words), _tokens(scored.words)
    found = matches([token.key for token in truth], [token.key for token in result])
    return [
        ScoredWord(
            true.core, true.mark, own.core, own.mark, scored.words[own.position].mark_confidence
        )
        for true, own in ((truth[i], result[j]) for i, j in found)
    ]
