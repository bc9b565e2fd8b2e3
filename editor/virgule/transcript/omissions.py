"""The sign that stands for words which are off the record."""

from collections.abc import Sequence
from itertools import groupby, pairwise, starmap

from virgule.transcript.word import Word

OMISSION = "[…]"


def with_omissions(words: Sequence[Word]) -> list[Word]:
    """Put one sign in place of each stretch that is off the record."""
    result: list[Word] = []
    for off_record, group in groupby(words, lambda word: word.off_record):
        run = list(group)
        if off_record:
            run = [Word(run[0].id, OMISSION, run[-1].space, speaker=run[0].speaker)]
        result += run
    return result


def with_signs(words: Sequence[Word]) -> list[Word]:
    """Turn one word of each omission into a sign, in each paragraph that is left in part."""
    result, text = list(words), [at for at, word in enumerate(words) if word.text]
    public = {words[at].speaker for at in text if not words[at].off_record}
    groups = [list(group) for _, group in groupby(text, lambda at: words[at].off_record)]
    for number, group in enumerate(groups):
        first, last = group[0], group[-1]
        if not words[first].off_record:
            continue
        before = words[groups[number - 1][-1]] if number else None
        after = words[groups[number + 1][0]] if number + 1 < len(groups) else None
        places = [first] if before and _run_on(before, words[first]) else []
        if after and _run_on(words[last], after):
            whole = all(starmap(_run_on, pairwise(words[first : last + 1])))
            places += [] if whole and places else [last]
        for at in places or [first]:
            result[at] = _sign(words[at])
        if not places and words[first].speaker not in public:
            # A speaker who says nothing else is not named, so the sign joins a neighbour's turn.
            neighbour = before or after
            result[first] = result[first]._replace(speaker=neighbour.speaker if neighbour else None)
    return result


def _run_on(word: Word, following: Word) -> bool:
    return not word.has_hard_break and word.speaker == following.speaker


def _sign(word: Word) -> Word:
    """Keep the word's place in the text, in time and on screen, and nothing else of it."""
    sign = Word(word.id, OMISSION, word.space, word.start, word.end, word.estimated, word.speaker)
    settled = sign._replace(mark_settled=True, case_settled=True, wording_settled=True)
    return settled._replace(cue=word.cue, file_space=word.file_space, place=word.place)
