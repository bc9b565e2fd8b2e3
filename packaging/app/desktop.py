"""Makes the icon and the file associations, in the form that each system takes."""

import shutil
import sys
from pathlib import Path

from contents import ROOT

ICON = ROOT / "resources/icons/virgule.svg"
PROJECT = ".virgule"
# Not .txt, .json or .docx: a desktop may hand every such file to the last program that claims it.
FILE_TYPES = {
    PROJECT: ("application/x-virgule", "Virgule project"),
    ".srt": ("application/x-subrip", "SubRip captions"),
    ".vtt": ("text/vtt", "WebVTT captions"),
    ".ass": ("text/x-ssa", "SubStation Alpha captions"),
    ".ssa": ("text/x-ssa", "SubStation Alpha captions"),
    ".sbv": ("text/x-sbv", "YouTube captions"),
    ".ttml": ("application/ttml+xml", "TTML captions"),
    ".otr": ("application/x-otranscribe", "oTranscribe transcript"),
}


def native_icon(folder: Path) -> str | None:
    """Linux takes the SVG as it is."""
    if sys.platform == "linux":
        return None
    return str(draw_icon(folder / ("virgule.ico" if sys.platform == "win32" else "virgule.icns")))


def draw_icon(path: Path) -> Path:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    side = 256 if path.suffix == ".ico" else 512
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(path)):
        sys.exit(f"{path}: the icon could not be written")
    return path


def add_linux_installer(app: Path) -> None:
    templates = ROOT / "packaging/linux"
    for script in templates.glob("*.sh"):
        shutil.copy(script, app)
    (folder := app / "desktop").mkdir()
    shutil.copy(ICON, folder)
    kinds = "".join(dict.fromkeys(f"{kind};" for kind, _ in FILE_TYPES.values()))
    entry = (templates / "virgule.desktop").read_text("utf-8")
    (folder / "virgule.desktop").write_text(f"{entry}MimeType={kinds}\n", "utf-8")
    shutil.copy(templates / "virgule.xml", folder)


def windows_associations() -> str:
    """Lines for the [Registry] of the installer. Only a project's default program is set."""
    line = 'Root: HKA; Subkey: "Software\\Classes\\{}"; ValueType: string; {}; Flags: {}\n'
    offered = 'ValueName: "Virgule.File"; ValueData: ""'
    return line.format(PROJECT, 'ValueData: "Virgule.File"', "uninsdeletekey") + "".join(
        line.format(f"{suffix}\\OpenWithProgids", offered, "uninsdeletevalue")
        for suffix in FILE_TYPES
    )


def mac_properties() -> dict[str, object]:
    return {
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": title,
                "CFBundleTypeExtensions": [suffix.removeprefix(".")],
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner" if suffix == PROJECT else "Alternate",
            }
            for suffix, (_, title) in FILE_TYPES.items()
        ]
    }
