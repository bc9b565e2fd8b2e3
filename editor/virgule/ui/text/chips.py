"""Where a suggestion shows in the text, and in what words it is described."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from virgule.transcript.decisions import follower_core, quoted_core
from virgule.transcript.edit import common_ends
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.suggestion import OPTIONAL, Aspect, Placed, Rewording
from virgule.transcript.tokens import split_word
from virgule.transcript.word import Word
from virgule.ui.text.mirror import qt_length

_THIN_SPACE = "\u2009"
"""Keeps a replacement from running into the words that it replaces."""


class Chip(NamedTuple):
    """A shaded place in the document. A mark with its capital has two."""

    placed: Placed
    start: int
    end: int
    letters: str = ""
    """How the characters from `start` to `end` are shown. Without these, they are to go."""
    ghost: str = ""
    """Text that is drawn after `end`, and is not in the document."""
    crowded: bool = False
    """No space follows for the ghost to be drawn in, so it goes before `end`."""
    beyond: str = ""
    """Another suggestion's ghost, which is drawn between `end` and this one."""

    @property
    def rewords(self) -> bool:
        return self.placed.suggestion.aspect is Aspect.WORDING

    def moved(self, by: int) -> "Chip":
        return self._replace(start=self.start + by, end=self.end + by)

    def holds_caret(self, position: int) -> bool:
        if self.letters or self.rewords:
            return self.start <= position < self.end
        return position == self.end


def chips_of(
    placed: Placed, words: Sequence[Word], position_of: Callable[[int], int]
) -> list[Chip]:
    index, suggestion = placed
    word, start = words[index], position_of(index)
    if suggestion.aspect is Aspect.QUOTE:
        return _quote_chips(placed, words, position_of)
    if suggestion.aspect is Aspect.WORDING:
        return _wording_chips(placed, words, position_of)
    if isinstance(suggestion.value, str):
        return [_letters_chip(placed, word, start, suggestion.value)]
    end = start + qt_length(word.text)
    present, conventions = mark_after(word.text), suggestion.conventions
    changes = suggestion.value is not present or conventions.widened(word.text) != word.text
    struck = len(split_word(word.text).after) if present and changes else 0
    ghost = conventions.spelling(suggestion.value).strip() if changes else ""
    crowded = bool(ghost) and not word.space and index + 1 < len(words)
    chips = [Chip(placed, end - struck, end, "", ghost, crowded)]
    if suggestion.opener is not None and (opener := conventions.opener(suggestion.value)):
        opening = index - suggestion.opener
        if opener not in split_word(words[opening].text).before:
            at = position_of(opening)
            chips.append(Chip(placed, at, at, ghost=opener, crowded=True))
    if suggestion.follower and suggestion.follower.opening != suggestion.follower.inside:
        index += suggestion.follower.distance
        if core := follower_core(word, words[index], suggestion, suggestion.value):
            chips.append(_letters_chip(placed, words[index], position_of(index), core))
    return chips


def _wording_chips(
    placed: Placed, words: Sequence[Word], position_of: Callable[[int], int]
) -> list[Chip]:
    first, suggestion = placed
    last = first + suggestion.length - 1

    def end_of(index: int) -> int:
        return position_of(index) + qt_length(words[index].text)

    if not suggestion.value:  # What is to go may run over several paragraphs.
        ends = [at for at in range(first, last) if words[at].ends_paragraph]
        runs = zip([first, *(at + 1 for at in ends)], [*ends, last], strict=True)
        return [Chip(placed, position_of(start), end_of(end)) for start, end in runs]
    # The outer marks stay. Room in the last letter, unlike a space, counts when lines wrap.
    start = position_of(first) + qt_length(split_word(words[first].text).before)
    end = end_of(last) - qt_length(split_word(words[last].text).after)
    ghost = "" if suggestion.kind is Rewording.DOUBTED else f"{_THIN_SPACE}{suggestion.value}"
    return [Chip(placed, start, end, ghost=ghost, crowded=bool(ghost))]


def _quote_chips(
    placed: Placed, words: Sequence[Word], position_of: Callable[[int], int]
) -> list[Chip]:
    last, suggestion = placed
    first = suggestion.reach(last).start
    start, end = position_of(first), position_of(last) + qt_length(words[last].text)
    opening, closing = suggestion.conventions.quotes
    chips = [
        Chip(placed, end, end, ghost=closing),
        Chip(placed, start, start, ghost=opening, crowded=True),
    ]
    if core := quoted_core(words[first], suggestion):
        chips.append(_letters_chip(placed, words[first], start, core))
    return chips


def side_by_side(chips: Iterable[Chip]) -> Iterator[Chip]:
    """Move a closing quotation mark past the mark that is suggested for the same place."""
    ghosts: dict[int, str] = {}
    for chip in chips:
        if chip.ghost and not chip.crowded:
            chip = chip._replace(beyond=ghosts.get(chip.end, ""))
            ghosts[chip.end] = chip.ghost
        yield chip


def _letters_chip(placed: Placed, word: Word, start: int, core: str) -> Chip:
    before, present, _ = split_word(word.text)
    head, tail = common_ends(present, core)
    letters = core[head : len(core) - tail]
    start += qt_length(before + core[:head])
    return Chip(placed, start, start + qt_length(letters), letters)


def headline(placed: Placed, words: Sequence[Word]) -> str:
    value = placed.suggestion.value
    if placed.suggestion.aspect is Aspect.QUOTE:
        return "Quotation marks"
    if placed.suggestion.kind is Rewording.MISHEARD:
        heard = split_word(str(placed.suggestion.runner_up)).core
        return f"{_named(str(value))}, not {_named(heard)}"
    if placed.suggestion.kind is Rewording.DOUBTED:
        return f"{placed.suggestion.reason}: {_named(str(value))}"
    if placed.suggestion.kind is Rewording.INVENTED and (count := placed.suggestion.length) > 1:
        return f"{placed.suggestion.reason}: remove {count:,} words"
    if isinstance(value, str):
        reason = placed.suggestion.reason
        return f"{reason}: {_named(value) if value else 'remove'}" if reason else _named(value)
    present = mark_after(words[placed.position].text)
    if value is present:
        opener = placed.suggestion.conventions.opener(value)
        return f"Open with {opener}" if opener else f"Full-width {value.label}"
    if value is Mark.NONE:
        return f"Remove the {present.label}"
    return value.label.capitalize() + (f", not {present.label}" if present else "")


def odds(placed: Placed, stepped_to: bool = False) -> tuple[str, str]:
    """Return a line on the probability and one on the runner-up."""
    suggestion = placed.suggestion
    if suggestion.kind in (Rewording.MISHEARD, Rewording.DOUBTED):
        mend = "type what was said" if stepped_to else "correct it"
        other = "Accept" if suggestion.kind is Rewording.MISHEARD else "Keep it"
        return (
            f"The text is {percent(suggestion.confidence)} likely to be wrong",
            f"{other}, or {mend}.",
        )
    if suggestion.aspect is Aspect.WORDING:
        return f"{percent(suggestion.confidence)} likely", "This changes the words."
    if suggestion.reason == OPTIONAL:
        is_comma = suggestion.value is Mark.COMMA
        remark = "Optional: many do without it." if is_comma else "A close call."
        return f"{percent(suggestion.confidence)} likely", remark
    own, other = percent(suggestion.confidence), percent(suggestion.runner_up_confidence)
    name = _named(suggestion.runner_up)
    return f"{own} likely", f"As likely: {name}" if own == other else f"Otherwise: {name}, {other}"


def _named(value: Mark | str) -> str:
    return f"“{value[:30]}”" if isinstance(value, str) else value.label


def percent(probability: float) -> str:
    # Rounded down, so that what shows as 90% is accepted above 90%.
    return "under 1%" if probability < 0.01 else f"{min(int(100 * probability), 99)}%"
