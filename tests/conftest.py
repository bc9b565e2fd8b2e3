import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from virgule.session.wording import WordingPreferences
from virgule.suggest.packs.pack import installed_pack

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # There, Qt finds no fonts by itself when it draws off screen.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home") / "virgule"
    monkeypatch.setenv("VIRGULE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_misheard_words(request, home):
    """In the window they arrive in the background, and would change where Tab goes."""
    if "app" in request.fixturenames:
        WordingPreferences(misheard=False).store()


@pytest.fixture(scope="session")
def pack():
    return installed_pack("en")


@pytest.fixture(scope="session", autouse=True)
def sound_folder():
    """Points ALSA at the tests' own sound server, so that no test reaches a real speaker."""
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        (Path(name) / "alsa.conf").write_text("pcm.default { type pulse }\n")
        patch.setenv("ALSA_CONFIG_PATH", f"{name}/alsa.conf")
        patch.setenv("PULSE_SERVER", f"unix:{name}/socket")
        yield Path(name)


@pytest.fixture
def sound_server(sound_folder):
    """A real PulseAudio with a null sink."""
    if not (sys.platform == "linux" and shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("needs PulseAudio, on Linux")
    socket = sound_folder / "socket"
    server = subprocess.Popen(
        [
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=error"),
            "--load=module-null-sink sink_name=silent norewinds=1",
            f"--load=module-native-protocol-unix auth-anonymous=1 socket={socket}",
        ],
        env=os.environ | {"HOME": str(sound_folder), "XDG_RUNTIME_DIR": str(sound_folder)},
        stderr=subprocess.DEVNULL,
    )
    while not socket.exists():
        assert server.poll() is None, "PulseAudio did not start"
        time.sleep(0.02)
    yield server
    server.kill()
    server.wait()
    socket.unlink(missing_ok=True)
