"""Finds the words of Chinese and Thai, and the phrases of Japanese, which no spaces show."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

from virgule.transcript.line_ends import ends_line
from virgule.transcript.times import shares
from virgule.transcript.tokens import UNSPACED_SCRIPTS, split_word
from virgule.transcript.word import Word

_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_KANA, _THAI = re.compile("[\u3041-\u30ff]"), re.compile("[\u0e00-\u0e7f]")


@cache
def _segmenter(language: str) -> Callable[[str], list[str]]:
    if language == "zh":
        import rjieba

        return lambda text: list(rjieba.cut(text))
    import budoux

    load = (
        budoux.load_default_thai_parser if language == "th" else budoux.load_default_japanese_parser
    )
    return load().parse


def _runs(words: Sequence[Word], language: str) -> Iterator[tuple[list[int], list[str], list[str]]]:
    """Yield the positions of each run of such words, their texts, and the pieces that they make."""

    def is_unspaced(at: int) -> bool:
        return not words[at].text.isascii() and bool(_UNSPACED.search(words[at].text))

    for unspaced, group in groupby(range(len(words)), is_unspaced):
        if not unspaced:
            continue
        places = list(group)
        # A space tells nothing at the end of a line or a cue, or if most characters have one.
        spaced = len(places) > 4 and all(words[at].space for at in places[:-1])
        texts = [
            word.text
            + " " * bool(word.space and not (spaced or _wraps(word, words[at + 1 : at + 2])))
            for at, word in zip(places, map(words.__getitem__, places), strict=True)
        ]
        whole = "".join(texts)
        own = (
            "th"
            if _THAI.search(whole)
            else "ja"
            if language == "ja" or _KANA.search(whole)
            else "zh"
        )
        yield places, texts, _segmenter(own)(whole)


def _wraps(word: Word, following: Sequence[Word]) -> bool:
    same_turn = following and not word.has_hard_break and word.role is following[0].role
    return bool(same_turn) and (ends_line(word) or word.cue != following[0].cue)


def whole_words(words: Sequence[Word], language: str) -> tuple[dict[int, str], set[int]]:
    """Return the word or phrase that each is part of, and those that the next one continues."""
    wholes: dict[int, str] = {}
    joined: set[int] = set()
    for places, texts, pieces in _runs(words, language):
        owners = [number for number, piece in enumerate(pieces) for _ in piece]
        last = None
        for at, offset in zip(places, accumulate(map(len, texts), initial=0), strict=False):
            before, core, _ = split_word(words[at].text)
            first = offset + len(before)
            if owners[first] == last and not texts[at - 1 - places[0]].endswith(" "):
                joined.add(at - 1)
            last = owners[first + max(len(core) - 1, 0)]
            wholes[at] = split_word(pieces[last].strip()).core
    return wholes, joined


def split_at_phrases(words: Sequence[Word], language: str, new_id: Callable[[], int]) -> list[Word]:
    """A run of kana or of Thai is read as one word, however long. Part it where a line may end."""
    cuts: dict[int, list[int]] = {}
    if not any(_KANA.search(w.text) or _THAI.search(w.text) for w in words if not w.text.isascii()):
        return list(words)
    for places, texts, pieces in _runs(words, language):
        edges = set(accumulate(map(len, pieces)))
        for at, offset in zip(places, accumulate(map(len, texts), initial=0), strict=False):
            before, core, _ = split_word(words[at].text)
            inside = range(len(before) + 1, len(before) + len(core))
            cuts[at] = [cut for cut in inside if offset + cut in edges]
    return [part for at, word in enumerate(words) for part in _parts(word, cuts.get(at), new_id)]


def _parts(word: Word, cuts: Sequence[int] | None, new_id: Callable[[], int]) -> list[Word]:
    if not cuts or word.role or word.start is None:
        return [word]
    texts = [word.text[start:stop] for start, stop in pairwise([0, *cuts, len(word.text)])]
    inner = word._replace(space="", file_space=None, flowed=False, estimated=True)
    parts = [
        inner._replace(id=new_id() if number else word.id, text=text, start=start, end=end)
        for number, (text, (start, end)) in enumerate(
            zip(texts, shares(texts, word.start, word.end or word.start), strict=True)
        )
    ]
    last = parts[-1]._replace(space=word.space, file_space=word.file_space, flowed=word.flowed)
    return [*parts[:-1], last]
