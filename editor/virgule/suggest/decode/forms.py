"""Spells a word in each case that the tagger can ask for."""

import re
from collections.abc import Mapping
from functools import lru_cache

from virgule.suggest.packs.pack import Pack
from virgule.transcript.casing import Case, capitalised, case_of, is_latin, lower, upper
from virgule.transcript.tokens import is_address

_STEM = re.compile(r"(.+?)(['’]s|\.)?")
_SHOUTED_PREFIX = re.compile(r"[A-Z][a-z]{1,2}(?=[A-Z]{3})")
_SMALL_WORDS = {
    *"a an and at by for in of on the to upon".split(),
    *"al am de der des du el en et la le les sous sur".split(),
}


def case_is_fixed(core: str, pack: Pack) -> bool:
    """Tell addresses, handles, paths and other scripts, which pass through."""
    foreign = pack.conventions.script == "latin" and not is_latin(core)
    return foreign or (not core.isalpha() and (is_address(core) or core[0] in "@#/\\<"))


@lru_cache(maxsize=1 << 15)
def forms_of(core: str, pack: Pack, keep_own: bool) -> tuple[str, ...]:
    """Return the word's form for each `Case`. With `keep_own`, its present form is among them."""
    elided, small = pack.conventions.split_elision(lower(core))
    lexicon = pack.lexicon
    match = _STEM.fullmatch(small)
    stem, ending = match.groups("") if match else (small, "")
    known = lexicon.get(small) or (stem in lexicon and lexicon[stem] + ending)
    if known and lower(known) == small:
        forms = [small, known, known, known]
    elif not keep_own and (prefix := _SHOUTED_PREFIX.match(core)):
        forms = [prefix[0] + capitalised(small[prefix.end() :])] * len(Case)
    else:
        forms = [small, capitalised(small), upper(stem) + ending, _mixed(stem, ending, lexicon)]
    forms = [elided + form for form in forms]
    if keep_own:
        forms[case_of(core)] = core
    return tuple(forms)


def _mixed(stem: str, ending: str, lexicon: Mapping[str, str]) -> str:
    """Guess at a mixed form that the lexicon lacks."""
    if "/" in stem:
        return "/".join(lexicon.get(part) or capitalised(part) for part in stem.split("/")) + ending
    if "-" in stem:
        first, *others = stem.split("-")
        rest = [part if part in _SMALL_WORDS else capitalised(part) for part in others]
        return "-".join([lexicon.get(first) or capitalised(first), *rest]) + ending
    if stem[:2] in ("mc", "o'", "o’", "d'", "d’"):
        return capitalised(stem[:2]) + capitalised(stem[2:]) + ending
    if len(stem) <= 4 and ending not in ("", "."):
        return upper(stem) + ending
    if len(stem) <= 5 and stem.endswith("s"):
        return upper(stem[:-1]) + "s"
    return capitalised(stem) + ending
