import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

import desktop
from virgule.formats.registry import READABLE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")


def test_only_files_that_open_are_claimed():
    assert set(desktop.FILE_TYPES) <= {suffix for each in READABLE for suffix in each.suffixes}


@pytest.mark.qt_log_ignore("Table of contents")  # Qt says so of each ICNS file that it wrote.
@pytest.mark.parametrize("name", ["virgule.ico", "virgule.icns"])
def test_the_icon_is_drawn_for_other_systems(qapp, tmp_path, name):
    image = QImage(str(desktop.draw_icon(tmp_path / name)))
    assert image.width() >= 256
    assert image.pixelColor(image.width() // 8, image.height() // 2).name() == "#2563c9"


@pytest.fixture
def account(tmp_path, monkeypatch):
    (home := tmp_path / 'Zoë "Z" $HOME').mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return home


@pytest.fixture
def download(tmp_path):
    (folder := tmp_path / "download").mkdir()
    (folder / "virgule").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n')
    (folder / "virgule").chmod(0o755)
    desktop.add_linux_installer(folder)
    return folder


@linux_only
def test_install_upgrade_and_uninstall_leave_only_the_users_data(account, download, tmp_path):
    app, share = account / ".local/lib/virgule", account / ".local/share"
    (download / "old").touch()
    subprocess.run([download / "install.sh"], check=True)
    (download / "old").unlink()
    subprocess.run([download / "install.sh"], check=True)
    assert not (app / "old").exists()
    shutil.rmtree(download)
    subprocess.run([app / "install.sh"], check=True)
    subprocess.run([account / ".local/bin/virgule", "--demo"], check=True)
    assert (tmp_path / "opened").read_text() == "--demo\n"
    entry = share / "applications/virgule.desktop"
    assert f'Exec="{tmp_path}/Zoë \\\\"Z\\\\" \\\\$HOME/.local/lib' in entry.read_text("utf-8")
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", entry], check=True)

    (share / "Virgule").mkdir()
    (share / "Virgule/corrections").touch()
    subprocess.run([app / "uninstall.sh"], check=True)
    assert not list(account.rglob("*virgule*"))
    assert (share / "Virgule/corrections").exists()


@linux_only
def test_a_command_that_pip_installed_is_left_alone(account, download):
    (command := account / ".local/bin/virgule").parent.mkdir(parents=True)
    command.write_text("from pip")
    for script in ("install.sh", "uninstall.sh"):
        subprocess.run([download / script], check=True)
        assert command.read_text() == "from pip"
