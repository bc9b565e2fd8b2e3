"""Fits suggestions that change words in among those for marks and case."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from virgule.suggest.stretch import Stretch
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Aspect, Placed, Rewording
from virgule.transcript.transcript import Transcript

_LONGEST_WORDING = 30
_UNASKED = (Rewording.MISHEARD, Rewording.DOUBTED, Rewording.HYPHENS)
"""The user may never decide these, so the marks and capitals of their words do not wait."""

Adviser = Callable[[Stretch, str], Iterable[Placed]]
"""Suggests other wording in a language, for runs of words that begin in the stretch's target."""


def with_advice(
    suggestions: Iterable[Placed],
    advisers: Sequence[Adviser],
    transcript: Transcript,
    span: range,
    language: str,
) -> Iterator[Placed]:
    """Yield the span's wordings, and those of its other suggestions that need not wait on one."""
    wider = range(max(span.start - _LONGEST_WORDING, 0), span.stop)
    words = transcript.words
    stretch = Stretch.around(words, wider, _LONGEST_WORDING, captioned=transcript.is_captioned)
    found = [placed for adviser in advisers for placed in adviser(stretch, language)]
    covered, waiting, dropped = set[int](), set[int](), set[int]()
    for placed in sorted(found, key=_precedence):
        run = range(placed.position, placed.position + placed.suggestion.length)
        if covered.isdisjoint(run) and not any(words[at].wording_settled for at in run):
            covered.update(run)
            if placed.suggestion.kind not in _UNASKED:
                waiting.update(run)
            if not placed.suggestion.value:
                dropped.add(placed.position)
            if placed.position in span:
                yield placed
    for placed in suggestions:
        # A comma before words that are to go may be there only for them.
        leads_in = placed.suggestion.value is Mark.COMMA and placed.position + 1 in dropped
        # Either end of a quotation waits on a wording.
        ends = {placed.position}
        if placed.suggestion.aspect is Aspect.QUOTE:
            ends.add(placed.suggestion.reach(placed.position).start)
        if waiting.isdisjoint(ends) and not leads_in:
            yield placed


def _precedence(placed: Placed) -> tuple[bool, bool, int, int]:
    """Of wordings that overlap, the removal of invented text wins, and a mere doubt loses."""
    kind, length = placed.suggestion.kind, placed.suggestion.length
    return kind is not Rewording.INVENTED, kind in _UNASKED, placed.position, -length
