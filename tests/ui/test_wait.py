import time
from contextlib import suppress

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from support import wait_for as until
from virgule.errors import VirguleError
from virgule.tasks import Cancelled
from virgule.ui.wait import is_waiting, wait_for


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


def cancel_at(percent, parent):
    def look():
        if (dialog := QApplication.activeModalWidget()) and dialog.value() >= percent:
            dialog.findChild(QPushButton).click()

    QTimer(parent, interval=10, timeout=look).start()


def test_cancel_stops_work_at_its_next_report(parent):
    def work(watch):
        for _ in range(2000):
            watch(0.25)
            time.sleep(0.01)
        return "finished"

    cancel_at(25, parent)
    assert wait_for(parent, "Working…", work) is None
    assert not is_waiting()


def test_work_that_ends_in_spite_of_cancel_gives_its_result(parent):
    def work(watch):
        watch(0.5)
        with suppress(Cancelled):
            until(lambda: watch(0.5))
        return "written"

    cancel_at(50, parent)
    assert wait_for(parent, "Working…", work) == "written"


def test_the_user_is_told_of_the_works_error(app):
    def work(_):
        until(is_waiting)
        raise VirguleError("the disk is full")

    app.will_answer("OK")
    assert wait_for(app.window, "Working…", work) is None
    assert app.asked == ["the disk is full."]
