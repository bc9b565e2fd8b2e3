"""Reads the licences of the installed libraries from their own metadata."""

import re
import tomllib
from importlib import metadata

from virgule.storage import bundled

_NATIVE = (
    "Some of these carry or load other libraries: FFmpeg with its codecs (LGPL and GPL), "
    "libsndfile (LGPL 2.1), PortAudio (MIT), libusb (LGPL 2.1) and oneMKL (Intel's own terms). "
    "The English sound and word models are CMU Sphinx's (BSD)."
)
_LONGEST_NAME = 80


def licences() -> list[str]:
    if (listed := bundled("resources") / "licences.txt").is_file():  # The stand-alone app's.
        return listed.read_text("utf-8").splitlines()
    lines, waiting, seen = [], _own_requirements(), set()
    while waiting:
        requirement = waiting.pop()
        name = re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
        if name in seen or re.search(r"\bextra *==", requirement):
            continue
        seen.add(name)
        try:
            library = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # It is for another system.
        lines.append(f"{library.name} {library.version}: {_licence(library)}")
        waiting += library.requires or []
    return [*sorted(lines, key=str.lower), "", _NATIVE]


def _own_requirements() -> list[str]:
    recipe = bundled("resources").with_name("pyproject.toml")
    if recipe.is_file():
        return list(tomllib.loads(recipe.read_text("utf-8"))["project"]["dependencies"])
    try:
        return metadata.requires("virgule") or []
    except metadata.PackageNotFoundError:
        return []


def _licence(library: metadata.Distribution) -> str:
    """The `License` field may hold a name, or the licence's whole text."""
    fields = library.metadata.get_all
    names = [*fields("License-Expression", []), *fields("License", [])]
    short = [name for name in names if 0 < len(name) < _LONGEST_NAME and name != "UNKNOWN"]
    classes = [c.split(" :: ")[-1] for c in fields("Classifier", []) if c.startswith("License")]
    return " or ".join(short[:1] or classes) or "see the library's own files"
