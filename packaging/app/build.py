"""Builds the stand-alone app for this system, tries it, and packs it for download."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import desktop
from contents import ROOT, SOURCE
from trial import try_app

HERE = Path(__file__).resolve().parent
EXECUTABLES = {
    "linux": "virgule/virgule",
    "win32": "virgule/virgule.exe",
    "darwin": "Virgule.app/Contents/MacOS/virgule",
}


def run(*command: object, **environment: str) -> None:
    if status := subprocess.call([str(part) for part in command], env=os.environ | environment):
        sys.exit(status)


def freeze(output: Path, work: Path) -> None:
    run(
        *(sys.executable, "-m", "PyInstaller", HERE / "virgule.spec", "--noconfirm"),
        *("--log-level=WARN", f"--distpath={output}", f"--workpath={work}"),
        PYTHONPATH=os.pathsep.join(map(str, (HERE, SOURCE))),
        VIRGULE_HOME=str(work / "home"),
    )
    if sys.platform != "darwin":
        # Out of the machinery, to where it is seen.
        (output / "virgule/_internal/licences").rename(output / "virgule/licences")
    if sys.platform == "linux":
        desktop.add_linux_installer(output / "virgule")


def pack(output: Path, work: Path) -> Path:
    from virgule import __version__ as version

    name = f"virgule-{version}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "win32":
        (work / "associations.iss").write_text(desktop.windows_associations(), "utf-8")
        usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6/ISCC.exe")
        run(
            *(shutil.which("iscc") or usual, "/Q", f"/O{output}", f"/F{name}"),
            *(f"/DVersion={version}", f"/DApp={output / 'virgule'}", f"/DWork={work}"),
            ROOT / "packaging/windows/virgule.iss",
        )
        return output / f"{name}.exe"
    if sys.platform == "darwin":
        shutil.rmtree(disk := work / "disk", ignore_errors=True)
        run("ditto", output / "Virgule.app", disk / "Virgule.app")
        shutil.copytree(work / "virgule/licences", disk / "Licences")
        (disk / "Applications").symlink_to("/Applications")
        image = output / f"{name}.dmg"
        run("hdiutil", "create", "-ov", "-volname", "Virgule", "-srcfolder", disk, image)
        return image
    with tarfile.open(output / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(output / "virgule", "virgule", filter=_without_owner)
    return output / f"{name}.tar.gz"


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist")
    output = parser.parse_args().output.resolve()
    work = output / "work"
    freeze(output, work)
    try_app(output / EXECUTABLES[sys.platform])
    print(pack(output, work))


if __name__ == "__main__":
    main()
