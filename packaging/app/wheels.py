"""Checks, from any one system, that Virgule installs on all that docs/install.md names.

python packaging/app/wheels.py resolve       each system and Python needs wheels alone
python packaging/app/wheels.py licences      the app's licence check, on each system's wheels
python packaging/app/wheels.py lowest [...]  the app's trial, and pytest with the rest of the
                                             arguments, on the lowest versions that are allowed
python packaging/app/wheels.py sizes         what an install takes, and each dependency's share
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import contents
import licensing
from trial import try_app

ROOT, INTEL_MAC = contents.ROOT, "x86_64-apple-darwin"
SYSTEMS = {
    "x86_64-manylinux_2_28": {},
    "x86_64-pc-windows-msvc": {},
    "aarch64-apple-darwin": {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
    INTEL_MAC: {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
}
ALLOWED = SpecifierSet(contents.project()["requires-python"])
PYTHONS = list(ALLOWED.filter(f"3.{minor}" for minor in range(30)))
NOT_NAMED = {(INTEL_MAC, "3.14")}
"""ONNX Runtime stopped making wheels for Intel Macs before that Python."""
_QT_MODULES = re.compile(r"PySide6/(Qt(Core|Gui|Widgets|DBus|Svg)\.(pyd|abi3)|(Qt/)?plugins/)")


def uv(*arguments: object, system: str = "", python: str = "") -> str:
    target = [f"--python-platform={system}", f"--python-version={python}"] if system else []
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments), *target]
    environment = os.environ | SYSTEMS.get(system, {})
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"uv {' '.join(command[4:])}\n{done.stderr}")
    return done.stdout


def resolve(_: Path) -> None:
    def check(system: str, python: str) -> None:
        pins = ("pip", "compile", "pyproject.toml", "--no-header", "--no-annotate")
        wheels = uv(*pins, "--only-binary=:all:", system=system, python=python)
        # pip takes the newest release even if it has to be compiled.
        if built := set(uv(*pins, system=system, python=python).split()) - set(wheels.split()):
            sys.exit(f"{system}, Python {python}: pip would take {built}, and not wheels alone")

    named = sorted(set(product(SYSTEMS, PYTHONS)) - NOT_NAMED)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: check(*each), named))
    print(f"Wheels alone serve {len(named)} pairs of a system and a Python")


def licences(work: Path) -> None:
    for system in SYSTEMS:
        install = ("pip", "install", "-r", "pyproject.toml", "--only-binary=:all:")
        uv(*install, f"--target={work / system}", system=system, python=PYTHONS[0])
        print(f"Licences for {system}", flush=True)
        licensing.review(list(bundled_from(work / system)), work, [str(work / system)])


def bundled_from(site: Path) -> Iterator[tuple[str, str, str]]:
    """List what PyInstaller would take of these packages, as far as licences go."""
    files = {
        file.as_posix(): site / file
        for library in metadata.distributions(path=[str(site)])
        if contents.is_used(library.name)
        for file in library.files or ()
        if not contents.UNUSED_FILES.search(file.as_posix())
    }
    qt = {place for place in files if place.startswith(("PySide6/", "shiboken6/"))}
    # Of Qt it takes only what our modules and plug-ins link to, and a binary names its links.
    waiting = list(filter(_QT_MODULES.match, qt))
    unlinked = {place for place in qt if licensing.LIBRARY.search(place)} - set(waiting)
    while waiting:
        binary = files[waiting.pop()].read_bytes().lower()
        linked = {place for place in unlinked if b"%s\0" % _link_to(place) in binary}
        unlinked -= linked
        waiting += linked
    for place in files.keys() - unlinked:
        is_judged = licensing.LIBRARY.search(place) or place.endswith(".dist-info/METADATA")
        if is_judged and not contents.ENCODERS.search(place):
            yield place, str(files[place]), "BINARY"


def _link_to(place: str) -> bytes:
    return re.search(r"([^/]+\.framework/.*|[^/]+)$", place)[0].lower().encode()


def lowest(work: Path, *tests: str) -> None:
    """Each bound is pinned, so one that cannot be installed beside the others is an error too."""
    pins = [each.replace(">=", "==") for each in contents.requirements()]
    uv("venv", work, f"--python={sys.executable}")
    uv("pip", "install", f"--python={work}", *pins, "--editable", ".[test]")
    programs = work / ("Scripts" if sys.platform == "win32" else "bin")
    try_app(programs / "virgule")
    pytest = [programs / "python", "-X", "utf8", "-m", "pytest", "-p", "no:cacheprovider"]
    sys.exit(subprocess.call([*pytest, *tests], cwd=ROOT))


def sizes(work: Path) -> None:
    """A dependency's share is what would go with it: its files, and those that it alone needs."""
    uv("pip", "install", ".", f"--target={work}", f"--python={sys.executable}")
    megabytes = {
        canonicalize_name(library.name): sum(f.locate().stat().st_size for f in library.files) / 1e6
        for library in metadata.distributions(path=[str(work)])
    }
    print(f"{sum(megabytes.values()):6.1f} MB in all\n{megabytes['virgule']:6.1f} virgule")
    direct = {canonicalize_name(Requirement(each).name) for each in contents.requirements()}
    every = contents.needed_by(direct).keys()
    shares = {
        name: sum(megabytes[each] for each in every - contents.needed_by(direct - {name}).keys())
        for name in direct
    }
    for name in sorted(shares, key=shares.get, reverse=True):
        print(f"{shares[name]:6.1f} {name}")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (resolve, licences, lowest, sizes)}
    name, *rest = sys.argv[1:] or [""]
    if name not in tasks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        tasks[name](Path(folder), *rest)
