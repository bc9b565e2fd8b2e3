"""Traces every file of the app to an entry of licences/reviewed.toml, or stops the build."""

import json
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name

from contents import ROOT

REVIEWED = tomllib.loads((ROOT / "packaging/licences/reviewed.toml").read_text("utf-8"))
PACK_LICENCE = "CC BY-SA 4.0"

# A package's own licence seldom speaks for these, so each needs an entry of its own.
LIBRARY = re.compile(r"\.(dll|dylib)$|\.framework/|(^|/)lib[^/]*\.so(\.|$)", re.IGNORECASE)
_WORK = re.compile(r"\.(ttf|otf|dic|dict|onnx|pt|safetensors|bin|npz|xz)$", re.IGNORECASE)
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notices?\.|authors\.rst", re.IGNORECASE)
_LONGEST_NAME = 80
_OTHERS = ("speakers", "sphinx")
"""The folders of models that are not language packs."""


@dataclass
class Part:
    name: str
    licence: str
    version: str = ""
    holder: str = ""
    source: str = ""
    note: str = ""
    texts: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


class UnreviewedError(SystemExit):
    """Ends the build with its message alone."""


def review(
    entries: Iterable[tuple[str, str | None, str]], work: Path, sites: list[str] = sys.path
) -> list[Part]:
    """Take PyInstaller's (place, source, kind) of each file, and return the parts they are of."""
    owners = {
        Path(file.locate()): library
        for library in metadata.distributions(path=sites)
        for file in library.files or ()
    }
    parts: dict[str, Part] = {}
    libraries, problems = {}, set()
    for place, source, kind in entries:
        if kind == "SYMLINK" or source in (None, "-"):
            continue
        place, path = Path(place).as_posix(), Path(source)
        if library := owners.get(path):
            libraries[library.name] = library
        if kind in ("PYMODULE", "PYSOURCE"):
            place = f"{place}.py"
        if LIBRARY.search(place) and path.parent == work:  # We compiled it.
            continue
        claims = [name for name, entry in REVIEWED["parts"].items() if _claims(entry, place)]
        for name in claims:
            parts.setdefault(name, _part(name)).files.append(path)
        covered = library or _is_ours_or_pythons(path, work)
        if not claims and (not covered or LIBRARY.search(place) or _WORK.search(place)):
            problems.add(f"{place}: no entry claims this file")
    for library in libraries.values():
        try:
            parts[f"package {library.name}"] = _package(library)
        except UnreviewedError as error:
            problems.add(str(error))
    problems.update(_unlicensed_packs(ROOT / "models"))
    problems.update(
        f"{part.name}: {part.licence} is not among the allowed licences"
        for part in parts.values()
        if not chosen(part.licence)
    )
    if problems:
        lines = ["Review these, and record it in packaging/licences/reviewed.toml:"]
        raise UnreviewedError("\n  ".join(lines + sorted(problems)))
    return sorted(parts.values(), key=lambda part: part.name.lower())


def chosen(expression: str) -> list[str]:
    """Return the licences under which we take an SPDX expression, or none if it is not allowed."""
    tokens = re.findall(r"[()]|[^\s()]+(?: WITH [^\s()]+)?", expression)[::-1]

    def alternatives() -> list[str]:
        options: list[list[list[str]]] = [[]]
        while tokens and (token := tokens.pop()) != ")":
            if token == "OR":
                options.append([])
            elif token == "(":
                options[-1].append(alternatives())
            elif token != "AND":
                options[-1].append([token] if token in REVIEWED["allowed"] else [])
        return [name for names in next(filter(all, options), []) for name in names]

    return alternatives()


def declared(library: metadata.Distribution) -> str:
    """What the package says of itself, so that a change of licence is noticed."""
    fields = library.metadata.get_all
    names = [*fields("License-Expression", []), *fields("License", [])]
    classes = [c.split(" :: ")[-1] for c in fields("Classifier", []) if c.startswith("License")]
    first = [name.partition("\n")[0].strip()[:_LONGEST_NAME] for name in names if name]
    return "; ".join(first[:1] or classes)


def _package(library: metadata.Distribution) -> Part:
    entry = REVIEWED["packages"].get(canonicalize_name(library.name))
    if entry is None or declared(library) != entry.get("says", entry["licence"]):
        raise UnreviewedError(f"{library.name}: it now says {declared(library)!r}")
    files = [Path(file.locate()) for file in library.files or ()]
    texts = [f for f in files if _LICENCE_FILE.search(f.name) and f.suffix not in (".py", ".pyc")]
    licences = [entry["licence"]]
    for bill in (file for file in files if file.name.endswith(".cyclonedx.json")):
        texts.append(bill)
        licences += _crates(library.name, bill)
    licence = " AND ".join(dict.fromkeys(name for each in licences for name in chosen(each)))
    if not chosen(entry["licence"]):
        raise UnreviewedError(f"{library.name}: {entry['licence']} is not allowed")
    holder, note = entry.get("holder", ""), entry.get("note", "")
    return Part(library.name, licence, library.version, holder, note=note, texts=texts)


def _crates(package: str, bill: Path) -> Iterator[str]:
    """A wheel made from Rust lists the crates that are compiled into it."""
    for crate in json.loads(bill.read_bytes()).get("components", []):
        for terms in crate.get("licenses") or [{}]:
            expression = terms.get("expression") or terms.get("license", {}).get("id", "")
            if not chosen(expression):
                raise UnreviewedError(f"{package}: its {crate['name']} is under {expression!r}")
            yield expression


def _part(name: str) -> Part:
    entry = {key: value for key, value in REVIEWED["parts"][name].items() if key != "files"}
    return Part(name, **entry)


def _claims(entry: dict, place: str) -> bool:
    """A pattern without a folder is for the file's name, with or without `lib` before it."""
    name = place.rpartition("/")[2].lower()
    names = (place.lower(), name, name.removeprefix("lib"))
    return any(fnmatch(each, pattern.lower()) for pattern in entry["files"] for each in names)


def _is_ours_or_pythons(path: Path, work: Path) -> bool:
    ours = (ROOT / "editor", ROOT / "resources", ROOT / "packaging", work)
    pythons = (sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs"))
    return "site-packages" not in path.parts and any(map(path.is_relative_to, ours + pythons))


def _unlicensed_packs(models: Path) -> Iterator[str]:
    packs = (each for each in models.iterdir() if each.is_dir() and each.name not in _OTHERS)
    for card in (pack / "README.md" for pack in packs):
        if not card.is_file() or f"released under [{PACK_LICENCE}]" not in card.read_text("utf-8"):
            yield f"models/{card.parent.name}: no model card releases it under {PACK_LICENCE}"
