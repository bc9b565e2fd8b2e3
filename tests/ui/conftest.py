import threading

import pytest
from PySide6.QtWidgets import QApplication

from driver import PATIENCE_MS, Driver
from scripted_tagger import scripted_scores
from virgule.suggest.taggers.encoder import EncoderTagger
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.shell.window import MainWindow


@pytest.fixture(autouse=True)
def scripted_english(request, monkeypatch):
    """English is tagged from a script, unless the test is marked `real_model`."""
    real = EncoderTagger.score

    def score(tagger, stretch):
        return scripted_scores(stretch) if tagger._pack.language == "en" else real(tagger, stretch)

    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setattr(EncoderTagger, "score", score)


@pytest.fixture(autouse=True)
def keys_of_a_pc(monkeypatch):
    """The tests press and expect these on a Mac too. test_keys.py checks a Mac's own."""
    monkeypatch.setattr("virgule.ui.shell.keys.bindings.IS_MAC", False)


@pytest.fixture
def app(qtbot, tmp_path):
    """A user at the real window. The test fails if it leaves a thread or a dialog behind."""
    QApplication.setStyle("Fusion")
    threads = set(threading.enumerate())
    window = MainWindow(FEATURES, MENUS)
    window.resize(1180, 760)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    driver = Driver(qtbot, window, tmp_path)
    yield driver
    if window.workspace:
        window.workspace.document.history.mark_saved()
    window.close()
    window.deleteLater()
    driver.stop()
    qtbot.waitUntil(
        lambda: all(t in threads or t.name.startswith("Dummy") for t in threading.enumerate()),
        timeout=PATIENCE_MS,
    )
