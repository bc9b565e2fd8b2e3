"""Tells speaker labels (`Mara:`) from speech that holds a colon (`Thus:`)."""

import re
from collections import Counter
from collections.abc import Sequence

NAME = r"(?P<name>[^\W_][\w.'’()/&@#-]{0,29}(?:,? [\w.'’()/&@#-]{1,30}){0,4})"
LABEL = rf"(?:>> ?|- ?)?\[?{NAME}\]? ?:(?=\s|$)"
"""What may be a label, at the start of a line. `speaker_names` decides."""

_NUMBERED = re.compile(
    r"(?:speaker|spk|voice|participant|channel)(?:[ _-]?\d+|[ _-][a-z])|(?:ch|s|p)_?\d+", re.I
)
_PLACEHOLDER = re.compile(
    r"[a-z]|\d+|channel \S+ .+|(?:speaker|guest|interviewee|respondent|participant|source|subject"
    r"|caller|man|woman|unknown|unidentified)(?: speaker)?(?: ?\d+)?",
    re.IGNORECASE,
)
_NOT_NAMES = frozenset(
    "note notes warning example step tip title date thus so first second third "
    "finally remember again look listen well okay ok and but then now quote one two three update "
    "ps here this that it the i we you he she they my our yes no yeah also however anyway "
    "basically problem reason result summary chapter part rule what why how when where in on for "
    "at to is was".split()
)
_ROLES = ("source", "subject")
"""People in an interview, but on their own the heading of a memo or a credit."""
_PARTICLES = frozenset("de da del der den di du la le van von bin al of the".split())
_MOST_NUMBERS_ONCE_EACH = 4
_LONGEST_ODD_NAME = 24


def speaker_names(candidates: Sequence[str | None]) -> set[str]:
    """Choose the real speakers, given the would-be label (or None) of each passage in turn."""
    counts = Counter(name for name in candidates if name and _may_be_name(name))
    opener = candidates[0] if counts and candidates[0] in counts else None
    numbers = [name for name in counts if name.isdigit()]
    # Bare numbers are a list, unless the text opens with a label and they are few or take turns.
    if not opener or sum(counts[n] for n in numbers) == len(numbers) > _MOST_NUMBERS_ONCE_EACH:
        for number in numbers:
            del counts[number]
    mostly = counts.total() > 1 and 2 * counts.total() >= len(candidates)
    names = {
        name
        for name, count in counts.items()
        if _NUMBERED.fullmatch(name)
        or (count > 1 and (mostly or opener or _is_capitalised(name)))
        or (_is_capitalised(name) and (mostly or name == opener))
        or (mostly and name == opener and " " not in name)
    }
    # Once a file has speakers, someone who speaks only once is written as they are.
    cases = set(map(_case, names)) - {"mixed"}
    names |= {name for name in counts if _case(name) in cases}
    if all(name.lower() in _ROLES and counts[name] == 1 for name in names):
        names = set()
    return names | taking_turns(candidates, names)


def taking_turns(candidates: Sequence[str | None], names: set[str]) -> set[str]:
    """Find the labels that alternate with another, whatever they look like."""
    labels = [name for name in candidates if name]
    all_labelled = len(labels) == len(candidates)
    found = set()
    for first, other, third in zip(labels, labels[1:], labels[2:], strict=False):
        if first != third or first == other:
            continue
        if all_labelled or (other in names and 2 * len(labels) >= len(candidates)):
            found.add(first)
        if all_labelled and len(other.split()) <= 3 and len(other) <= _LONGEST_ODD_NAME:
            found.add(other)
    return found


def is_placeholder(name: str) -> bool:
    """Tell a label such as `Speaker 1`, `B` or `Guest`, which is someone else in each file."""
    return bool(_NUMBERED.fullmatch(name) or _PLACEHOLDER.fullmatch(name))


def looks_like_name(name: str) -> bool:
    """Judge a name by its own shape, where the layout already suggests a heading."""
    if name.endswith(".") and len(name.split()[-1]) > 3:
        return False
    return bool(_NUMBERED.fullmatch(name)) or (_is_capitalised(name) and _may_be_name(name))


def _may_be_name(name: str) -> bool:
    words = name.lower().split()
    if len(name) == 1 and name.isupper():
        return True
    if _is_capitalised(name) and len(words) > 1:
        return words[0] not in _NOT_NAMES - {"the"}
    if not any(map(str.isalpha, name)):
        return name.isdigit() and len(name) <= 2
    return len(words) <= 2 and _NOT_NAMES.isdisjoint(words)


def _case(name: str) -> str:
    if _is_capitalised(name):
        return "upper" if name.isupper() else "title"
    return "lower" if name.islower() and " " not in name else "mixed"


def _is_capitalised(name: str) -> bool:
    return not name[0].islower() and all(
        not word[0].islower() or word in _PARTICLES for word in name.split()
    )
