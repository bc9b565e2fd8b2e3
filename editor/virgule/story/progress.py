"""How far a transcript is reviewed."""

from collections.abc import Sequence
from typing import NamedTuple

from virgule.transcript.word import Word


class ReviewProgress(NamedTuple):
    """The decisions that were made on a transcript, and the suggestions that are left."""

    decided: int
    left: int | None = None
    """Unknown until the transcript has been open, as counting them takes the tagger."""

    @property
    def share(self) -> float | None:
        if self.left is None:
            return None if self.decided else 0
        return self.decided / (self.decided + self.left) if self.left else 1

    def __str__(self) -> str:
        if self.left is None:
            return "Partly reviewed" if self.decided else "Not reviewed"
        if not self.left:
            return "Reviewed" if self.decided else "Nothing to review"
        percent = 100 * self.decided // (self.decided + self.left)
        return f"{percent}% reviewed, {self.left:,} left"


def count_decisions(words: Sequence[Word]) -> int:
    """A full stop and the capital after it are one decision."""
    count, after_mark = 0, False
    for word in words:
        count += word.mark_settled + word.wording_settled + (word.case_settled and not after_mark)
        after_mark = word.mark_settled
    return count
