"""The recipe that PyInstaller runs. build.py starts it."""

import sys
from pathlib import Path

import contents
import desktop
import encoders
import licensing
import notices

import virgule

work = Path(workpath)
found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    pathex=[str(contents.SOURCE)],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.excluded_modules(),
    datas=[(str(path), place) for path, place in contents.data_files(work)],
)
files = [entry for entry in found.binaries + found.datas if contents.is_wanted(*entry[:2])]
files = encoders.without_encoders(files, work)
if not any("portaudio" in place for place, _, _ in files):
    sys.exit("PortAudio is not installed, so the app would have no sound.")

parts = licensing.review([*files, *found.pure, *found.scripts], work)
for path in notices.write(parts, work / "licences"):
    files.append((str(path.relative_to(work)), str(path), "DATA"))
files.append(("virgule/resources/licences.txt", str(work / "licences/README.txt"), "DATA"))

modules, icon = PYZ(found.pure), desktop.native_icon(work)
# A Windows program either has a console or cannot print, so there it takes two launchers.
consoles = {"virgule": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["virgulew"] = False
launchers = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*launchers, files, name="virgule")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Virgule.app",
        icon=icon,
        bundle_identifier="virgule.editor",
        version=virgule.__version__,
        info_plist=desktop.mac_properties(),
    )
