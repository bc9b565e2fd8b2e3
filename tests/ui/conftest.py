import threading

import pytest
from PySide6.QtWidgets import QApplication

from driver import Driver
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.shell.window import MainWindow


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
        lambda: all(t in threads or t.name.startswith("Dummy") for t in threading.enumerate())
    )
