import json

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidget

from virgule.ui.app import FEATURES, MENUS
from virgule.ui.command import commands_in
from virgule.ui.shell.keys.bindings import Bindings, KeyPreferences, objection
from virgule.ui.shell.keys.shortcuts import Shortcuts
from virgule.ui.shell.palette import Palette
from virgule.ui.shell.window import MainWindow

RAW = "we left at dawn and the road was empty why did you wait so long"


def rebind(app, command, key, *answers):
    """Return what the dialog said."""
    said = []

    def choose(dialog):
        app.asked.clear()
        QTest.keyClicks(dialog.field, command)
        QTest.keySequence(dialog.field, QKeySequence("Return"))
        said.extend([*app.asked, dialog.outcome.text()])
        dialog.accept()

    app.will_answer(choose, lambda catcher: QTest.keySequence(catcher, QKeySequence(key)), *answers)
    app.window.commands["keys"].trigger()
    return said


def test_the_demo_names_the_keys_as_they_are_now(app):
    rebind(app, "play or pause", "Ctrl+Shift+F12")
    app.window.commands["demo"].trigger()
    assert "Ctrl+Shift+F12 to listen, Tab to accept" in app.workspace.notices.texts["demo"]
    rebind(app, "accept and go", "Space")
    assert "Space to accept" in app.workspace.notices.texts["demo"]


def test_on_a_mac_no_default_is_lost_to_the_system_the_text_or_another_command(monkeypatch):
    commands = commands_in(MENUS)
    elsewhere = Bindings(commands, {}).keys
    monkeypatch.setattr("virgule.ui.shell.keys.bindings.IS_MAC", True)
    keys = Bindings(commands, {}).keys
    assert (keys["start_earlier"], keys["highlight"]) == (["Ctrl+Alt+Left"], ["Meta+Ctrl+H"])
    every = [key for each in keys.values() for key in each]
    assert len(set(filter(None, every))) == sum(map(len, elsewhere.values()))
    assert not [key for name in keys for key in keys[name] if objection(commands[name], key)]
    for taken in ("Alt+Left", "Alt+Shift+Right", "Ctrl+Shift+Up", "Ctrl+H", "Ctrl+M", "F11"):
        assert objection(commands["find"], taken)


def test_a_new_key_works_is_shown_and_is_kept(app):
    app.open(RAW)
    rebind(app, "find and", "Ctrl+Shift+F12")
    app.press("Ctrl+F")
    assert not app.workspace.find_bar.isVisible()
    app.press("Ctrl+Shift+F12")
    assert app.workspace.find_bar.isVisible()
    row = (
        Palette(app.window, MENUS, {"find": app.window.commands["find"]})
        .findChild(QTreeWidget)
        .topLevelItem(0)
    )
    assert row.text(1) == "Ctrl+Shift+F12"
    later = MainWindow(FEATURES, MENUS)
    assert later.commands["find"].toolTip() == "Find and Replace (Ctrl+Shift+F12)"
    later.close()
    later.deleteLater()


def test_a_conflict_is_named_and_all_can_be_reset(app):
    said = rebind(app, "find and", "Ctrl+S", "Cancel")
    assert said[0] == "Ctrl+S is the key for Save. Give it to Find and Replace?"
    assert KeyPreferences.load().changed == {}
    rebind(app, "find and", "Ctrl+S", "Give It")
    assert KeyPreferences.load().changed == {"find": ["Ctrl+S"], "save": []}
    assert rebind(app, "find and", "A") == ["A is needed for typing."]
    assert rebind(app, "find and", "Alt+F") == ["Alt+F opens the File menu."]
    app.will_answer(lambda dialog: (app.push("Reset &All"), dialog.accept()))
    app.window.commands["keys"].trigger()
    assert app.window.commands["save"].shortcut().toString() == "Ctrl+S"


def test_the_editors_own_keys_can_be_changed(app):
    app.open(RAW)
    rebind(app, "accept and go", "Space")
    assert app.workspace.panel.keys["accept"].text() == "Space"
    assert app.window.commands["accept"].text().endswith("\tSpace")
    app.press("Space")
    assert app.text.startswith("We left")
    app.caret_after("le")
    app.press("Space", "Tab")
    assert app.text.startswith("We le ft") and not app.editor.hasFocus()


def test_a_key_that_qt_knows_goes_to_its_new_command(app):
    app.open(RAW)
    rebind(app, "highlight interview ctrl+h", "Ctrl+X", "Give It")
    app.press("Ctrl+A", "Ctrl+X")
    assert app.text == RAW and all(word.highlighted for word in app.words)


@pytest.mark.parametrize("keys", [3, "Ctrl+9", [None, "Hyper+Nonsense", "q", "Left"]])
def test_damaged_preferences_cost_no_other_key(app, home, keys):
    home.mkdir(exist_ok=True)
    (home / "keys.json").write_text(json.dumps({"changed": {"find": keys, "gone": ["Ctrl+S"]}}))
    bindings = Bindings(commands_in(MENUS), KeyPreferences.load().changed)
    assert set(bindings.changed) <= {"find"} and bindings.keys["find"] in ([], ["Ctrl+F"])


def test_every_original_key_could_be_chosen(app):
    keys = app.window.target(Shortcuts).bindings.keys
    assert [
        k for name in keys for k in keys[name] if not k or objection(commands_in(MENUS)[name], k)
    ] == []
