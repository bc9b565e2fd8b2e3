"""Finds fillers, stutters and false starts."""

from collections.abc import Iterator

from virgule.transcript.marks import Mark
from virgule.transcript.tokens import is_han, without_marks
from virgule.wording.numerals import number_word
from virgule.wording.spoken import Finding, Spoken

_LONGEST_RESTART = 4
_FILLER_REACH = 25
_BREAKS = (Mark.DASH, Mark.ELLIPSIS)


def find_disfluencies(spoken: Spoken) -> Iterator[Finding]:
    if not spoken.rules.fillers:
        return  # Without a language's lists, what is meant cannot be told from a stutter.
    keys = spoken.keys
    fillers = {at for at, key in enumerate(keys) if key in spoken.rules.fillers}
    fillers = {at for at in fillers if _is_filler(spoken, at)}
    said = [at for at in range(len(keys)) if at not in fillers]
    said_keys = [keys[at] for at in said]
    openers = {aside.partition(" ")[0] for aside in spoken.rules.asides}
    found, resume = [], 0
    for place, (at, key) in enumerate(zip(said, said_keys, strict=True)):
        ahead = said_keys[place + 1 : place + _LONGEST_RESTART + 1]
        if at < resume or not ahead:
            continue
        finding = None
        if key in ahead:
            finding = _restart(spoken, said[place : place + 2 * _LONGEST_RESTART])
        if not finding and (key.endswith("-") or ahead[0].startswith(key)):
            finding = _fragment(spoken, at, said[place + 1])
        if not finding and key in openers:
            finding = _aside(spoken, at)
        if finding:
            found.append(finding)
            resume = finding.stop
    yield from found
    fillers -= {at for each in found for at in range(each.start, each.stop)}
    for at in sorted(fillers):
        if at - 1 not in fillers or not _hesitates(spoken, at - 1):
            stop = at + 1
            while stop in fillers and _hesitates(spoken, stop - 1):
                stop += 1
            yield Finding(at, stop, "", "filler", "Filler", _after_leading_word(spoken, at))


def _hesitates(spoken: Spoken, index: int) -> bool:
    """Tell whether the sentence goes on past the word."""
    mark = spoken.marks[index]
    return spoken.goes_on(index) and (mark in (Mark.NONE, Mark.COMMA) or mark in _BREAKS)


def _after_leading_word(spoken: Spoken, index: int) -> bool:
    return spoken.key(index - 1) in spoken.rules.leading


def _is_filler(spoken: Spoken, index: int) -> bool:
    """Not `uh huh`, `the ER`, or a word that is quoted for itself."""
    before, core, after = spoken.parts[index]
    around = "".join(parts.core for parts in spoken.parts[max(index - 2, 0) : index + 3])
    return not (
        spoken.next_key(index) in spoken.rules.not_after_filler
        or (core.isupper() and not around.isupper())
        or (before and without_marks(after))
    )


def _restart(spoken: Spoken, ahead: list[int]) -> Finding | None:
    """Find words that are said again, or broken off and begun again."""
    rules, keys, start = spoken.rules, [spoken.keys[at] for at in ahead], ahead[0]
    for length in range(1, min(_LONGEST_RESTART, len(keys) - 1) + 1):
        stop, phrase = ahead[length], keys[:length]
        if not all(_hesitates(spoken, at) for at in range(start, stop)):
            return None
        if keys[length] != keys[0] or any(_may_recur(spoken, key) for key in phrase):
            continue
        repeated = keys[length : 2 * length] == phrase
        if length == 1:
            rule = _stutter_rule(spoken, start, stop)
            return Finding(start, stop, "", rule, "Stutter") if rule else None
        if keys[0] not in rules.stuttered or not spoken.is_phrase(start, ahead[length - 1] + 1):
            continue
        if repeated and phrase[-1] not in (*rules.conjunctions, spoken.key(start - 1)):
            two_clauses = (
                spoken.previous_key(start) in rules.subordinators
                and phrase[-1] not in rules.leading - rules.objects
                and spoken.marks[stop - 1] not in _BREAKS
            )
            if not two_clauses and spoken.is_phrase(stop, ahead[2 * length - 1] + 1):
                return Finding(start, stop, "", "repeat", "False start")
        # A dash after a whole phrase is as often rhetoric: `this hope -- this dream`.
        elif spoken.marks[ahead[length - 1]] is Mark.DASH and phrase[-1] in rules.leading:
            return Finding(start, stop, "", "restart", "False start")
    return None


def _may_recur(spoken: Spoken, key: str) -> bool:
    """`twenty twenty` and `room 4 4` lose their meaning with a word."""
    is_number = key[0].isdigit() or number_word(key, spoken.rules) is not None
    return is_number and key not in spoken.rules.stuttered


def _stutter_rule(spoken: Spoken, first: int, second: int) -> str | None:
    key, rules, mark = spoken.keys[first], spoken.rules, spoken.marks[first]
    broken = mark in _BREAKS or second > first + 1
    if mark not in _BREAKS and _may_join_clauses(spoken, first, second):
        return None
    if key in rules.stuttered:
        # In `if you like it, it is yours`, the comma ends a clause.
        ends_clause = mark is Mark.COMMA and key not in rules.leading and not broken
        spelled = len(key) == 1 and key.isascii() and _among_letters(spoken, first, second)
        if spelled:
            return None
        return "stutter_at_comma" if ends_clause and not spoken.opens_clause(first) else "stutter"
    if (broken and key in rules.common) or second > first + 1:
        return "stutter_other"
    is_name = spoken.parts[second].core.istitle()
    plain = len(key) > 1 and not (key in rules.doubled or is_name or is_han(key))
    return "stutter_other" if plain and mark is Mark.NONE else None


def _may_join_clauses(spoken: Spoken, first: int, second: int) -> bool:
    """Tell whether a doubled word may end one clause and then begin another."""
    rules, key = spoken.rules, spoken.keys[first]
    before = spoken.previous_key(first)
    if not before or before in rules.openers or spoken.key(second + 1) == key:
        return False
    if key in rules.particles:
        near = spoken.keys[max(first - _FILLER_REACH, 0) : first + _FILLER_REACH]
        return rules.fillers.isdisjoint(near)
    return key in rules.objects and before not in rules.fillers


def _among_letters(spoken: Spoken, first: int, second: int) -> bool:
    around = (spoken.previous_key(first), spoken.next_key(second))
    return any(len(key) == 1 and key not in spoken.rules.stuttered for key in around)


def _fragment(spoken: Spoken, start: int, stop: int) -> Finding | None:
    """Find a word that is cut off, as in `wh- what`, but not `pre- and post-war`."""
    key, following, rules = spoken.keys[start], spoken.keys[stop], spoken.rules
    if key == following or not all(_hesitates(spoken, at) for at in range(start, stop)):
        return None
    stem = key.rstrip("-")
    resumed = following.startswith(stem)
    if not stem.replace("'", "").isalpha() or is_han(stem):
        return None
    if key.endswith("-"):
        hanging = {spoken.key(stop), spoken.key(stop + 1)} & rules.conjunctions
        # After a whole word, a hyphen may be a dash, as it often is in Spanish.
        broken = stem in rules.fragments or (bool(rules.fragments) and len(stem) <= 2)
        if not resumed and (hanging or not broken or spoken.marks[start] is Mark.COMMA):
            return None
        return Finding(start, stop, "", "cut_off", "False start")
    if spoken.marks[start] is Mark.DASH and key not in rules.common:
        return Finding(start, stop, "", "cut_off", "False start")
    if key in rules.stuttered and following.startswith(f"{key}'") and spoken.opens_clause(start):
        return Finding(start, stop, "", "stutter", "Stutter")
    named = spoken.parts[start].core.isupper() and not spoken.opens_clause(start)
    if key in rules.fragments and not named and not _among_letters(spoken, start, start):
        return Finding(start, stop, "", "fragment", "False start")
    return None


def _aside(spoken: Spoken, start: int) -> Finding | None:
    """Find `you know` and its like. Only commas tell them from the same words in earnest."""
    for aside in spoken.rules.asides:
        keys = aside.split()
        stop = start + len(keys)
        if (
            spoken.keys[start:stop] == keys
            and spoken.opens_clause(start)
            and spoken.is_phrase(start, stop)
            and spoken.marks[stop - 1] is Mark.COMMA
            and spoken.goes_on(stop - 1)
        ):
            return Finding(start, stop, "", "aside", "Filler", _after_leading_word(spoken, start))
    return None
