"""Puts other words in the place of some, keeping their times, speaker and marks."""

from collections.abc import Callable, Sequence

from virgule.transcript.times import shares
from virgule.transcript.tokens import split_word
from virgule.transcript.word import Word


def reworded(
    words: Sequence[Word], span: range, text: str, new_id: Callable[[], int]
) -> list[Word]:
    """Return `words`, which reach one past `span` on each side, with `text` in its place."""
    first, last = words[span.start], words[span.stop - 1]
    texts, new = text.split(), []
    if texts:
        texts[0] = split_word(first.text).before + texts[0]
        texts[-1] += split_word(last.text).after
        new = [first._replace(id=new_id(), text=each, space=" ", flowed=False) for each in texts]
        new[-1] = new[-1]._replace(space=last.space, flowed=last.flowed)
        if first.start is not None and last.end is not None:
            times = shares(texts, first.start, last.end)
            new = [w._replace(start=a, end=b) for w, (a, b) in zip(new, times, strict=True)]
    return [*words[: span.start], *new, *words[span.stop :]]
