"""Tells the dots of abbreviations, which the tagger knows nothing of, from full stops."""

from virgule.suggest.stretch import Stretch

_LONGEST, _CASING_REACH = 4, 60
_VOWELS = frozenset("aeiouy")


def may_be_abbreviated(stretch: Stretch, index: int, by_hand: bool) -> bool:
    """Tell initials, `Sgt.` and `no. 5`, and in a person's text `Rev.` and `fig. two` too."""
    speech = stretch.speech
    core, *following = (parts.core for parts in speech.parts[index : index + 2])
    if len(core) > _LONGEST or not core.isalpha():
        return False
    if len(core) == 1 or (core.istitle() and _VOWELS.isdisjoint(core.lower())):
        return True
    before_number = any(each[0].isdigit() for each in following)
    if not by_hand:
        return before_number and core.lower() == "no"
    # A writer who capitalises the sentences around would have done so here.
    cased = any(
        speech.parts[at].core.istitle()
        and len(speech.keys[at]) > 1
        and not stretch.spoken[at].case_settled
        for at in range(max(index - _CASING_REACH, 0), index)
    )
    return before_number or not core.islower() or (cased and any(map(str.islower, following)))
