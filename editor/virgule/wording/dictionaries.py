"""Reads Hunspell dictionaries: the user's, the system's, and the English one of spylls."""

import os
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from virgule.errors import VirguleError
from virgule.storage import user_home

USER_DICTIONARIES = "dictionaries"
_LINES_AT_ONCE = 2000
_SHARED = ("hunspell", "myspell", "myspell/dicts")
_MAC_OFFICE = Path("/Applications/LibreOffice.app/Contents/Resources")


def _folders() -> list[Path]:
    named = [Path(each) for each in os.environ.get("DICPATH", "").split(os.pathsep) if each]
    shared = [Path(root, "share", name) for root in ("/usr", "/usr/local") for name in _SHARED]
    offices = (Path(os.environ.get("PROGRAMFILES", "/"), "LibreOffice/share"), _MAC_OFFICE)
    return [
        user_home() / USER_DICTIONARIES,
        *named,
        *shared,
        *(root / "Library/Spelling" for root in (Path.home(), Path("/"))),
        *(folder for office in offices for folder in sorted(office.glob("extensions/dict-*"))),
    ]


def dictionaries_for(language: str) -> list[Path]:
    """Return their paths without a suffix. English has all of its main spellings, others one."""
    found: dict[str, Path] = {}
    for folder in _folders():
        for path in sorted(folder.glob("*.aff")):
            name = path.stem.replace("-", "_")
            if name.partition("_")[0] == language and path.with_suffix(".dic").is_file():
                found.setdefault(name, path.with_suffix(""))
    own = [path for path in found.values() if path.parent == user_home() / USER_DICTIONARIES]
    if language == "en":
        american = found.get("en_US") or _bundled()
        return own or [american, *filter(None, [found.get("en_GB")])]
    home = found.get(f"{language}_{language.upper()}")
    return own or ([home] if home else list(found.values())[:1])


def _bundled() -> Path:
    spec = find_spec("spylls")
    assert spec and spec.origin
    return Path(spec.origin).parent / "hunspell/data/en/en_US"


def read_dictionary(path: Path) -> Any:
    from spylls.hunspell import Dictionary, readers

    try:
        rules, context = readers.read_aff(readers.FileReader(f"{path}.aff"))
        lines = readers.FileReader(f"{path}.dic", encoding=context.encoding)
        stems = readers.read_dic([], aff=rules, context=context)
        flag_sets: dict[frozenset[str], frozenset[str]] = {}
        while some := list(islice(lines, _LINES_AT_ONCE)):
            _add(stems, readers.read_dic(some, aff=rules, context=context), flag_sets)
        return Dictionary(rules, stems)
    except Exception as error:  # spylls names no errors of its own.
        raise VirguleError(f"{path}.dic: not usable as a Hunspell dictionary: {error}") from error


def _add(stems: Any, more: Any, flag_sets: dict[frozenset[str], frozenset[str]]) -> None:
    """spylls gives each stem containers of its own, which are half of its memory."""
    for word in more.words:
        flags = frozenset(word.flags)
        word.flags = flag_sets.setdefault(flags, flags)
        word.data, word.alt_spellings = None, tuple(word.alt_spellings)
        stems.append(word, lower=())
    for key, words in more.lowercase_index.items():
        stems.lowercase_index[key] += words
