"""The transcript with its deleted words put back. Words that were replaced or added stay."""

from collections.abc import Container, Mapping, Sequence
from itertools import groupby, pairwise

from virgule.transcript.casing import capitalised
from virgule.transcript.first_wording import ends_sentence, first_words, own_place
from virgule.transcript.tokens import split_word, with_core, word_key
from virgule.transcript.transcript import CUES_EDITED, Transcript
from virgule.transcript.word import Word


def count_changes(words: Sequence[Word]) -> int:
    """Count the places where words were changed, added or deleted."""
    return sum(changed for changed, _ in groupby(w.first_wording is not None for w in words))


def deletions(words: Sequence[Word]) -> dict[int, list[Word]]:
    """Return the first wording of each word that is as it was, but had neighbours deleted."""
    first = {at: first_words(w) for at, w in enumerate(words) if w.first_wording}
    return {at: said for at, said in first.items() if own_place(words[at], said) is not None}


def withdrawn_keys(words: Sequence[Word]) -> set[str]:
    """Find the words that are gone from the text and may be names, to be kept out of exports.

    They were replaced or taken off the record, or deleted while they looked like names.
    """
    keys, before = set[str](), Word(-1, "", "\n")
    for word in words:
        if word.first_wording or word.off_record:
            said = first_words(word)
            if word.off_record or own_place(word, said) is None:
                keys.update(word_key(each.text) for each in (word, *said))
            for left, each in pairwise([before, *said]):
                if _looks_like_name(each, left):
                    # The word that opens a sentence may be a first name.
                    named = (each, left) if left.text.isalpha() and left.text.istitle() else (each,)
                    keys.update(word_key(one.text) for one in named)
        before = word if word.text else before
    if not keys:
        return keys
    return keys - {"", *(word_key(word.text) for word in words if not word.off_record)}


def _looks_like_name(word: Word, before: Word) -> bool:
    """It has a capital inside a sentence, or is a number or an address."""
    core = split_word(word.text).core
    if any(character.isdigit() or character == "@" for character in core):
        return True
    has_capital = core != core.lower() and word_key(core).partition("'")[0] != "i"
    return has_capital and not ends_sentence(before, word)


def verbatim_words(transcript: Transcript) -> list[Word]:
    """Put deleted words back, but none beside what is off the record. A name comes back marked."""
    words, withdrawn = transcript.words, withdrawn_keys(transcript.words)
    first = deletions(words)
    for at in _near_secrets(words):
        first.pop(at, None)
    speakers: dict[str | None, str | None] = {w.speaker: w.speaker for w in words}
    for at, said in first.items():  # They may have been renamed since.
        speakers.setdefault(_own(words[at], said).speaker, words[at].speaker)
    emptied = set(range(len(transcript.cues))) - {word.cue for word in words if word.text}
    cues = () if CUES_EDITED in transcript.facts else emptied
    result, ids = list[Word](), transcript.copy()
    for at, word in enumerate(words):
        if at not in first:
            result.append(word)
        else:
            opens = not result or ends_sentence(result[-1], word)
            restored = _restored(word, _punctuated(word, first[at], opens), speakers, cues)
            result += [
                each._replace(id=ids.new_id(), off_record=word_key(each.text) in withdrawn)
                for each in restored
            ]
    return result


def _near_secrets(words: Sequence[Word]) -> set[int]:
    """What was deleted at the edge of such a passage is kept on the word beside it."""
    secret = {at for at, word in enumerate(words) if word.near_secret}
    near = set(secret)
    for step in (-1, 1):
        for at in secret:
            while 0 <= (at := at + step) < len(words) and at not in secret:
                near.add(at)
                if words[at].first_wording is None and word_key(words[at].text):
                    break
    return near


def _own(word: Word, said: Sequence[Word]) -> Word:
    return said[own_place(word, said) or 0]


def _closed_as(word: Word, model: Word) -> Word:
    """Give a word the other's space, and its closing marks if it has any."""
    before, core, after = split_word(word.text)
    closing = split_word(model.text).after or after
    text = before + core + (closing.lstrip(".") if core.endswith(".") else closing)
    return word._replace(text=text, space=model.space, flowed=model.flowed)


def _punctuated(word: Word, said: Sequence[Word], opens: bool) -> list[Word]:
    """Put the marks around the word, and an opening capital, around all that it stands for."""
    said, own = list(said), own_place(word, said) or 0
    opening, core, _ = split_word(word.text)
    lead = own
    while lead and not ends_sentence(said[lead - 1], said[lead]):
        lead -= 1
    if own == lead or not opens or word_key(core).partition("'")[0] == "i":
        said[own] = said[own]._replace(text=with_core(said[own].text, core))
    text = said[lead].text
    if opens and core[:1].isupper():
        text = with_core(text, capitalised(split_word(text).core))
    said[lead] = said[lead]._replace(text=text if split_word(text).before else opening + text)
    last = own
    while last + 1 < len(said) and not ends_sentence(said[last], said[last + 1]):
        last += 1
    if last + 1 == len(said):
        said[last] = _closed_as(said[last], word)
    else:
        said[-1] = said[-1]._replace(space=word.space)
    return said


def _restored(
    word: Word,
    said: Sequence[Word],
    speakers: Mapping[str | None, str | None],
    cues: Container[int | None],
) -> list[Word]:
    """Each has the word's highlight and style, and its own times. A lost speaker has no name."""
    own = _own(word, said).speaker
    restored = [
        word._replace(
            text=each.text,
            space=each.space,
            flowed=each.flowed,
            file_space=None,
            start=word.start if each.start is None else each.start,
            end=word.end if each.start is None else each.end,
            estimated=word.start is not None if each.start is None else each.estimated,
            speaker=word.speaker if each.speaker == own else speakers.get(each.speaker),
            cue=each.cue if each.cue in cues else word.cue,
            confidence=None,
            checked=False,
        )
        for each in said
    ]
    for at, (each, following) in enumerate(pairwise(restored)):
        if not each.space and each.text.isascii() and following.text[0].isalnum():
            restored[at] = each._replace(space=" " if each.text[-1] not in "-." else "")
    restored[-1] = restored[-1]._replace(file_space=word.file_space)
    return restored
