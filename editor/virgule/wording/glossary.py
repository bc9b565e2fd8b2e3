"""The user's names and terms, and the words that spelling accepts. Only what they add is kept."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.storage import user_folder, write_atomically

VERSION = 1
LONGEST_TERM = 8
"""In words; in Chinese, characters."""


class Term(NamedTuple):
    """A name or a term, in the case that the user gives it."""

    text: str
    heard: tuple[str, ...] = ()
    """What a recogniser writes for it, as far as the user has said."""


@dataclass(frozen=True)
class Glossary:
    """A profile's terms, and the words that it has added to the spelling dictionary."""

    terms: tuple[Term, ...] = ()
    words: frozenset[str] = frozenset()

    def with_terms(self, added: Iterable[Term]) -> "Glossary":
        """A term that is there already takes the new case, and keeps how it is misheard."""
        terms = {term.text.lower(): term for term in self.terms}
        for text, heard in added:
            known = terms.get(text.lower(), Term(text)).heard
            terms[text.lower()] = Term(text, tuple(dict.fromkeys((*known, *heard))))
        return replace(self, terms=tuple(terms[key] for key in sorted(terms)))

    def without(self, texts: Iterable[str]) -> "Glossary":
        gone = set(texts)
        return replace(self, terms=tuple(term for term in self.terms if term.text not in gone))

    @classmethod
    def load(cls, path: Path) -> "Glossary":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise VirguleError(f"{path}: this glossary is from a later release of Virgule")
            terms = (Term(str(t), tuple(map(str, heard))) for t, heard in stored["terms"].items())
            return cls(tuple(terms), frozenset(map(str, stored["words"])))
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise VirguleError(f"{path}: the glossary cannot be read: {error}") from error

    def store(self, path: Path) -> None:
        stored = {"version": VERSION, "terms": dict(self.terms), "words": sorted(self.words)}
        try:
            user_folder()
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise VirguleError(f"{path}: cannot be written: {error.strerror}") from error
        write_atomically(path, json.dumps(stored, ensure_ascii=False, indent=1).encode())
