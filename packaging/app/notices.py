"""Writes the app's `licences` folder: its terms, the list of its parts, and their texts."""

import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import virgule
from contents import ROOT
from licensing import Part, chosen

TEXTS = ROOT / "packaging/licences/texts"
BASE_OF_LGPL = "GPL-3.0-only"
"""The LGPL 3 is a list of additions to it, so its text has to come too."""


def write(parts: list[Part], folder: Path) -> list[Path]:
    """Return the files that were written."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    copies = {"packages/Virgule/LICENSE": ROOT / "LICENSE", "packages/Python/LICENSE": _pythons()}
    for part in parts:
        for text in part.texts:
            inside = text.as_posix().split("site-packages/")[-1].split(".dist-info/")[-1]
            copies[f"packages/{part.name}/{inside.removeprefix('licenses/')}"] = text
    for licence in {BASE_OF_LGPL, *(name for part in parts for name in chosen(part.licence))}:
        # An exception only permits more, and its text comes with the package.
        name = licence.partition(" WITH ")[0].removesuffix("-only").removesuffix("-or-later")
        copies[f"texts/{name}.txt"] = TEXTS / f"{name}.txt"
    versions = [f"{part.name}=={part.version}" for part in parts if part.version]
    for package, version in _debian_packages(parts):
        copies[f"packages/{package}/copyright"] = Path("/usr/share/doc", package, "copyright")
        versions.append(f"# From the system: {package} {version}")
    for place, text in copies.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, folder / place)
    terms = (TEXTS.with_name("terms.txt")).read_text("utf-8")
    heading = f"Virgule {virgule.__version__}, with Python {platform.python_version()}"
    (folder / "README.txt").write_text("\n\n".join([heading, terms, *map(_entry, parts)]), "utf-8")
    (folder / "requirements.txt").write_text("\n".join(versions) + "\n", "utf-8")
    return [path for path in folder.rglob("*") if path.is_file()]


def _entry(part: Part) -> str:
    native = sorted({file.name for file in part.files})
    lines = [
        f"{part.name} {part.version}".strip() + f": {part.licence}",
        part.holder and f"Copyright {part.holder}",
        part.note,
        part.source and f"Source: {part.source}",
        native and f"Files: {', '.join(native)}",
    ]
    return "\n    ".join(filter(None, lines))


def _pythons() -> Path:
    places = (
        Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix)
    )
    return next(filter(Path.is_file, places))


def _debian_packages(parts: list[Part]) -> Iterator[tuple[str, str]]:
    """The libraries taken from the building system have their exact notices there."""
    if not shutil.which("dpkg-query"):
        return
    files = [file for part in parts for file in part.files]
    names = [f"*/{f.name}" for f in files if f.resolve().is_relative_to("/usr/lib")]
    owners = {line.partition(": ")[0] for line in _dpkg("--search", *names)}
    if owners:
        for line in _dpkg("--show", "--showformat=${Package} ${Version}\\n", *sorted(owners)):
            package, version = line.split()
            if Path("/usr/share/doc", package, "copyright").is_file():
                yield package, version


def _dpkg(*arguments: str) -> list[str]:
    done = subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True, check=False)
    return done.stdout.splitlines()
