"""How each language writes its marks and capitals. The data is in `resources/languages`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from virgule.errors import VirguleError
from virgule.storage import bundled
from virgule.transcript.casing import capitalised
from virgule.transcript.marks import Mark, mark_in
from virgule.transcript.tokens import is_han, split_word


@dataclass(frozen=True, eq=False)
class Conventions:
    """Marks are named as in `Mark`, in lower case."""

    name: str = ""
    marks: Mapping[str, str] = field(default_factory=dict)
    """Spellings that differ from the English ones, with any space before the mark."""
    inverted: Mapping[str, str] = field(default_factory=dict)
    """What opens the clause that a mark closes."""
    quotes: Sequence[str] = ()
    """The opening and the closing quotation mark. Without them, none is suggested."""
    withheld: Sequence[str] = ()
    """Richer marks that are never suggested."""
    everyday: Sequence[str] = ()
    """Richer marks that need only lead their family to be suggested."""
    script: str = ""
    """If `latin`, words in other scripts keep their case."""
    has_case: bool = True
    spaced: bool = True
    titles: Sequence[str] = ()
    capitalised: Sequence[str] = ()
    elisions: Sequence[str] = ()
    abbreviations: Sequence[str] = ()
    ordinal_dot: bool = False
    capital_after_colon: bool = False
    small_after_colon: Sequence[str] = ()
    """Words that mostly open a list there, and not a sentence."""
    no_comma_in: Sequence[str] = ()
    """Phrases that no comma parts."""
    tags: Sequence[str] = ()
    """Phrases that a comma sets off where they end a sentence."""
    exclamations: Sequence[str] = ()
    """The first one or two words of clauses that are exclaimed."""
    temperature: float = 1
    """Above 1 where the pack is too sure of its marks on text unlike its sources."""

    def spelling(self, mark: Mark) -> str:
        return self.marks.get(mark.name.lower(), mark.text)

    def widened(self, word: str) -> str:
        """Respell the mark of `好,`, which recognisers often write for `好，`."""
        if self.spaced:
            return word
        before, core, after = split_word(word)
        mark = mark_in(after)
        if not is_han(core) or mark is Mark.NONE or after.count(mark.text) != 1:
            return word
        narrow = mark.text.isascii()
        return before + core + after.replace(mark.text, self.spelling(mark)) if narrow else word

    def opener(self, mark: Mark) -> str:
        return self.inverted.get(mark.name.lower(), "")

    def split_elision(self, core: str) -> tuple[str, str]:
        """Split `l'Europe` into `l'` and `Europe`."""
        at = core.replace("’", "'").find("'") if self.elisions else 0
        if 0 < at < len(core) - 1 and core[:at].lower() in self.elisions:
            return core[: at + 1], core[at + 1 :]
        return "", core

    def opening(self, core: str) -> str:
        """Return the form that starts a sentence."""
        elided, stem = self.split_elision(core)
        return capitalised(elided) + stem if elided else capitalised(core)

    def inside(self, core: str) -> str:
        """Return the core without a capital that only an elision at a sentence's start can have."""
        elided, stem = self.split_elision(core)
        return elided.lower() + stem

    def opens_exclamation(self, keys: Sequence[str], index: int) -> bool:
        return any(" ".join(keys[index : index + n]) in self.exclamations for n in (1, 2))

    def may_end_in_dot(self, keys: Sequence[str], index: int) -> bool:
        """Tell a word whose dot need not end its sentence. `z b` lists both halves of `z. B.`."""
        key = keys[index]
        pairs = (" ".join(keys[at : at + 2]) for at in (index - 1, index) if at >= 0)
        listed = any(each in self.abbreviations for each in (key, *pairs))
        return listed or (self.ordinal_dot and key.isdigit() and len(key) < 3)


PLAIN = Conventions()


@cache
def conventions_of(language: str) -> Conventions:
    path = bundled("resources") / "languages" / f"{language}.toml"
    return read_conventions(path) if path.is_file() else PLAIN


@cache
def shipped_languages() -> frozenset[str]:
    return frozenset(path.stem for path in (bundled("resources") / "languages").glob("*.toml"))


def read_conventions(path: Path) -> Conventions:
    try:
        return Conventions(**tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise VirguleError(f"{path}: not usable as a language's conventions: {error}") from error
