"""Decides what goes into the stand-alone app, from the tree and from pyproject.toml."""

import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "editor"
_OPENCC_DATA = "clib/share/opencc"

# Dependencies of dependencies that Virgule never reaches.
UNUSED_PACKAGES = {
    *("flatbuffers", "fsspec", "hf-xet", "protobuf"),
    *("coloredlogs", "humanfriendly", "mpmath", "sympy"),  # Of the ONNX Runtime for Intel Macs.
}
UNUSED_MODULES = [
    *("curses", "doctest", "lib2to3", "pdb", "pydoc_data", "readline", "tkinter", "xmlrpc"),
    "numpy.f2py",
    "lxml.isoschematron",  # Two of its stylesheets have no licence.
    *(f"PySide6.Qt{name}" for name in ("Network", "OpenGL", "OpenGLWidgets", "Qml", "Test")),
]
# What PyInstaller's hooks bring along, by its place in the app.
UNUSED_FILES = re.compile(
    r"""
    ^PySide6/(Qt/)?translations/
  | ^PySide6/(Qt/)?plugins/
      (?! platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\b
        | (iconengines|imageformats)/(lib)?qsvg
        | platforminputcontexts/lib(compose|ibus)
        | (platformthemes|styles|wayland-decoration-client)/
        | wayland-shell-integration/libxdg )
  | (^|/)(lib)?Qt6?(Egl|Network|OpenGL|Pdf|Qml|Quick|VirtualKeyboard|WaylandEgl|WlShell)
  | qwayland-egl
  | libusb-  # For hidapi's other module on Linux.
  | opengl32sw\.dll$
  | ^virgule-.*\.dist-info/  # It names the folder of the clone.
  | (^|/)(lib)?onnxruntime\.(so|dll|[\d.]+dylib)  # For C programs; the module has its own copy.
  | -asio\.dll$
  | cudnn[^/]*\.dll$  # NVIDIA's terms; without it, Whisper runs on the processor.
  | \.(pyi|pxd|pyx|h)$
    """,
    re.VERBOSE,
)
ENCODERS = re.compile(r"(^|/)libx26[45][-.][^/]*$")
# The other libraries of a Linux system stay the user's own, as drivers and themes are built
# against those. These are the ones that a desktop may lack.
FROM_LINUX = re.compile(
    r"lib(python3|ssl|crypto|sqlite3|ffi|bz2|mpdec|portaudio|jack|db-"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util))"
)


def project() -> dict:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def requirements() -> list[str]:
    return project()["dependencies"]


def is_used(package: str) -> bool:
    return canonicalize_name(package) not in UNUSED_PACKAGES


@cache
def dependencies() -> dict[str, metadata.Distribution]:
    """All that an install without extras holds, less the unused."""
    return {name: found for name, found in needed_by(requirements()).items() if is_used(name)}


def needed_by(wanted: Iterable[str]) -> dict[str, metadata.Distribution]:
    found, waiting = {}, list(wanted)
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if applies and name not in found:
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or []
    return found


def excluded_modules() -> list[str]:
    """Whatever else is installed, torch included, could come in through an optional import."""
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier()
        and module not in {"virgule", *sys.stdlib_module_names}
        and not any(canonicalize_name(owner) in dependencies() for owner in owners)
    ]
    return [*others, *UNUSED_MODULES]


def hidden_imports() -> list[str]:
    """Every module of ours, and the pedals' library, which is imported by its name."""
    files = [path.relative_to(SOURCE).with_suffix("") for path in SOURCE.rglob("*.py")]
    ours = [".".join(path.parts).removesuffix(".__init__") for path in files]
    ours.remove("virgule.__main__")
    return [*ours, "hidraw" if sys.platform == "linux" else "hid"]


def data_files(work: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file or folder that no hook collects, and its folder in the app."""
    for name in ("models", "resources"):
        yield ROOT / name, f"virgule/{name}"
    for name in ("ja.json", "th.json"):
        yield _package("budoux") / "models" / name, "budoux/models"
    yield _package("py3langid") / "data", "py3langid/data"
    for pattern in ("t2s.json", "TS*.ocd2", "CJK_*.ocd2"):
        for file in (_package("opencc") / _OPENCC_DATA).glob(pattern):
            yield file, f"opencc/{_OPENCC_DATA}"
    yield _package("spylls") / "hunspell/data/en", "spylls/hunspell/data/en"
    yield _package("unicode_rbnf") / "rbnf/en.xml", "unicode_rbnf/rbnf"
    # python-docx goes through `parts/..`.
    (empty := work / "__init__.py").touch()
    yield empty, "docx/parts"
    for file in _package("ctranslate2").glob("*.dll"):  # It loads those that it finds there.
        yield file, "ctranslate2"
    for library in dependencies().values():
        for file in library.files or ():
            if file.match("*.dist-info/METADATA"):
                yield Path(file.locate()), file.parent.name


def is_wanted(place: str, source: str) -> bool:
    """`source` is the file's path on this machine, or for a link its target in the app."""
    if UNUSED_FILES.search(Path(place).as_posix()):
        return False
    if sys.platform == "linux" and re.fullmatch(r"lib[^/]+\.so[.\d]*", place):
        return not Path(source).is_absolute() or bool(FROM_LINUX.match(place))
    return True


def _package(name: str) -> Path:
    return Path(find_spec(name).origin).parent
