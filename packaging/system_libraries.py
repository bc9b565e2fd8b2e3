"""Installs what Qt, PortAudio and the tests need of a Linux system. Other systems need nothing."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

INSTALL = {
    "apt-get": ["apt-get", "install", "-y", "-qq", "--no-install-recommends"],
    "dnf": ["dnf", "install", "-y"],
    "pacman": ["pacman", "-S", "--needed", "--noconfirm"],
}
# Each library, and its package under each manager of INSTALL.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1 libglvnd-egl libglvnd",
    "libGL.so.1": "libgl1 libglvnd-glx libglvnd",
    "libglib-2.0.so.0": "libglib2.0-0 glib2 glib2",
    "libdbus-1.so.3": "libdbus-1-3 dbus-libs dbus",
    "libfontconfig.so.1": "libfontconfig1 fontconfig fontconfig",
    "libX11-xcb.so.1": "libx11-xcb1 libX11-xcb libx11",
    "libxkbcommon.so.0": "libxkbcommon0 libxkbcommon libxkbcommon",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0 libxkbcommon-x11 libxkbcommon-x11",
    "libxcb-cursor.so.0": "libxcb-cursor0 xcb-util-cursor xcb-util-cursor",
    "libxcb-icccm.so.4": "libxcb-icccm4 xcb-util-wm xcb-util-wm",
    "libxcb-image.so.0": "libxcb-image0 xcb-util-image xcb-util-image",
    "libxcb-keysyms.so.1": "libxcb-keysyms1 xcb-util-keysyms xcb-util-keysyms",
    "libxcb-render-util.so.0": "libxcb-render-util0 xcb-util-renderutil xcb-util-renderutil",
    "libxcb-randr.so.0": "libxcb-randr0 libxcb libxcb",
    "libxcb-shape.so.0": "libxcb-shape0 libxcb libxcb",
    "libxcb-sync.so.1": "libxcb-sync1 libxcb libxcb",
    "libxcb-xfixes.so.0": "libxcb-xfixes0 libxcb libxcb",
    "libxcb-xkb.so.1": "libxcb-xkb1 libxcb libxcb",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def exists(*patterns: str) -> bool:
    return any(any(Path("/usr").glob(pattern)) for pattern in patterns)


def missing_essentials() -> list[str]:
    missing = [packages for library, packages in QT_LIBRARIES.items() if not loads(library)]
    if not exists("share/fonts/**/*.[ot]t[fc]"):
        missing.append("fonts-dejavu-core dejavu-sans-fonts ttf-dejavu")
    if not importlib.util.find_spec("ensurepip"):
        missing.append("python{}.{}-venv python3 python".format(*sys.version_info))
    return missing


def missing_for_sound(for_tests: bool) -> list[str]:
    missing = [] if loads("libportaudio.so.2") else ["libportaudio2 portaudio portaudio"]
    plugin = "alsa-lib/libasound_module_pcm_pulse.so"
    # Elsewhere, PulseAudio's package would displace the desktop's own sound server.
    if for_tests and shutil.which("apt-get") and not shutil.which("pipewire"):
        if not exists(f"lib*/{plugin}", f"lib/*/{plugin}"):
            missing.append("libasound2-plugins")
        if not (shutil.which("pulseaudio") and shutil.which("parec")):
            missing += ["pulseaudio", "pulseaudio-utils"]
    return missing


def missing_for_app() -> list[str]:
    """PyInstaller needs objdump, and Python as a shared library. app/encoders.py needs gcc."""
    missing = [] if shutil.which("objdump") else ["binutils binutils binutils"]
    missing += [] if shutil.which("gcc") else ["gcc gcc gcc", "libc6-dev glibc-devel glibc"]
    python = "libpython{}.{}".format(*sys.version_info)
    if sys.base_prefix == "/usr" and not loads(f"{python}.so.1.0"):
        missing.append(f"{python} python3-libs python")
    return missing


def provide_system_libraries(for_tests: bool, for_app: bool = False) -> None:
    """Install what is missing, or print the command. Stop only if the window could not open."""
    if sys.platform != "linux":
        return
    missing = missing_essentials() + missing_for_sound(for_tests)
    if for_tests and not shutil.which("strace"):  # It lets the privacy tests see native code.
        missing.append("strace strace strace")
    if for_app:
        missing += missing_for_app()
    if not missing:
        return
    manager = next(filter(shutil.which, INSTALL), None)
    column = list(INSTALL).index(manager or "apt-get")
    packages = sorted({names.split()[column] for names in missing})
    if manager is None:
        print(f"Install what Debian calls: {' '.join(packages)}", file=sys.stderr)
    elif not install_packages(manager, packages):
        steps = [f"sudo {shlex.join(command)}" for command in commands(manager, packages)]
        print(f"System libraries are missing. Run:\n\n    {' && '.join(steps)}\n", file=sys.stderr)
    if missing_essentials():
        sys.exit("Then run this command again.")


def commands(manager: str, packages: list[str]) -> list[list[str]]:
    update = [["apt-get", "update", "-qq"]] if manager == "apt-get" else []
    return [*update, INSTALL[manager] + packages]


def install_packages(manager: str, packages: list[str]) -> bool:
    if os.geteuid() == 0:
        prefix = []
    elif shutil.which("sudo"):
        prefix = ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    else:
        return False
    print(f"Installing system libraries: {' '.join(packages)}", file=sys.stderr)
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    statuses = [
        subprocess.call(prefix + step, env=environment) for step in commands(manager, packages)
    ]
    return statuses[-1] == 0
