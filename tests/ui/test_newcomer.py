"""Recent files, help, the palette and small windows."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

import virgule
from support import subrip
from virgule.ui.app import MENUS
from virgule.ui.dialogs import open_file
from virgule.ui.features.playback.waveform import Waveform
from virgule.ui.shell.palette import Palette
from virgule.ui.shell.recent import Recent
from virgule.ui.shell.welcome import Welcome


def recent(app):
    return [action.text() for action in app.window.target(Recent).menu.actions()[:-2]]


def test_recent_files_reopen_and_are_forgotten(app, home):
    first, second = (
        app.open("we met at the dock before dawn", "Q&A.txt"),
        app.open("they left", "b.txt"),
    )
    assert recent(app) == ["b.txt", "Q&&A.txt"]
    app.press("Ctrl+W")
    listed = app.window.findChild(Welcome).recent
    app.wait(lambda: [row.title for row in listed.rows] == ["b.txt", "Q&A.txt"])
    listed.go_to(1)
    listed.setFocus()
    app.press("Return")
    app.wait(lambda: app.workspace and app.workspace.document.path == first)
    second.unlink()
    app.will_answer("OK")
    app.window.target(Recent).menu.actions()[1].trigger()
    app.wait(lambda: recent(app) == ["Q&&A.txt"])
    app.will_answer(app.folder / "kept.virgule")
    app.press("Ctrl+Shift+S")
    assert recent(app) == ["kept.virgule", "Q&&A.txt"]
    app.press("Ctrl+W")
    app.wait(lambda: [row.title for row in listed.rows] == ["kept.virgule"])
    app.window.commands["clear_recent"].trigger()
    assert recent(app) == []
    assert "kept" not in (home / "recent.json").read_text()


def test_the_palette_finds_a_command_by_its_menu_too(app):
    palette = Palette(app.window, MENUS, app.window.commands)
    palette.field.setText("theme dark")
    assert palette.chosen is app.window.commands["dark"]
    palette.field.setText("file")
    assert "File" in palette.chosen.text()


def test_the_side_panel_opens_wide_enough_for_its_tabs(app):
    app.open("it was cold")
    bar = app.workspace.tabs.tabBar()
    assert bar.rect().contains(bar.tabRect(bar.count() - 1))


def test_a_low_window_crushes_no_tab_and_keeps_its_room_for_the_text(app):
    open_file.open_demo(app.window.context)
    tabs, waveform = app.workspace.tabs, app.workspace.findChild(Waveform)
    app.window.resize(1000, 420)
    app.settle()
    assert not waveform.isVisible()
    for number in range(tabs.count()):
        tabs.setCurrentIndex(number)
        app.settle()
        buttons = [each for each in tabs.findChildren(QPushButton) if each.isVisible()]
        assert buttons
        assert [each.text() for each in buttons if each.height() < each.sizeHint().height()] == []
    app.window.resize(1000, 760)
    app.wait(waveform.isVisible)


def test_a_first_word_that_was_taken_for_a_speaker_can_be_made_speech(app):
    path = app.open("Paris: We left at dawn.\n\nThe road was empty.\n")
    app.push("It Is Speech")
    assert app.text.startswith("Paris: We left")
    assert app.workspace.document.transcript.speakers == []
    app.workspace.document.save()
    assert path.read_text() == "[no speaker]: Paris: We left at dawn.\n\nThe road was empty.\n"
    app.open("Ana: We left.\n\nAna: At dawn.", "twice.txt")
    assert "label" not in app.workspace.notices.texts


def test_a_narrow_window_shows_the_side_panel_only_while_it_is_wanted(app):
    app.open("we met")
    app.window.resize(560, 420)
    app.wait(app.workspace.side.isHidden)
    app.press("F6")
    assert app.workspace.side.isVisible()
    app.press("F6")
    assert app.workspace.side.isHidden() and app.editor.hasFocus()


def test_help_lists_the_keys(app):
    def find(dialog):
        (row,) = dialog.list.findItems("Loop the Selection", Qt.MatchFlag.MatchExactly)
        app.asked.append(row.text(2))
        dialog.reject()

    app.will_answer(find)
    app.window.commands["help_keys"].trigger()
    assert app.asked == ["F5"]


def test_about_gives_the_version_and_the_libraries_licences(app):
    app.will_answer(lambda box: (app.asked.append(box.detailedText()), box.reject()))
    app.window.commands["about"].trigger()
    assert virgule.__version__ in app.asked[0]
    lines = dict(line.split(" ", 1) for line in app.asked[1].lower().splitlines() if line)
    assert "lgpl" in lines["pyside6_essentials"]
    assert "cffi" in lines
    assert "torch" not in lines


def test_a_tool_set_puts_menus_and_tabs_away_but_keeps_their_keys(app):
    app.window.commands["tools_for_captions"].trigger()
    app.open(subrip("We left."), "film.srt")
    tabs, menus = app.workspace.tabs, app.window.menuBar().actions()

    def titles():
        return [tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)]

    assert titles() == ["Review", "Captions", "Glossary"] and tabs.currentIndex() == 1
    assert [each.text() for each in menus if not each.isVisible()] == ["&Interview"]
    app.press("Ctrl+H", "Ctrl+I")
    assert app.words[0].highlighted and "Interview" in titles()


def test_a_clean_read_that_is_still_on_says_so(app):
    app.window.commands["clean_read"].trigger()
    app.open("So, um, we left.")
    assert "suggesting a clean read" in app.window.status.summary.text()
    app.push("Turn Off")
    assert "clean read" not in app.window.status.summary.text()


def test_the_review_tab_follows_suggestions_that_come_while_typing(app):
    def said():
        return [each.text().strip() for each in app.workspace.panel.findChildren(QLabel)]

    app.open("We are back.")
    app.wait(lambda: "Nothing to review" in said())
    app.press("Ctrl+End")
    app.type(" so we left")
    app.wait(lambda: "Nothing to review" not in said())


def test_two_notices_are_shown_and_the_others_wait(app):
    def shown():
        labels = app.workspace.notices.findChildren(QLabel)
        return [each.text() for each in labels if each.isVisible()]

    app.open("where did you go")
    notices = app.workspace.notices
    notices.post("disk", "disk", urgent=True)
    for topic in "abcd":
        notices.post(topic, topic)
    assert shown() == ["disk", "d"]
    notices.dismiss("d")
    assert shown() == ["disk", "c"]
    app.push("2 More")
    assert shown() == ["disk", "a", "b", "c"]
    for topic in ("disk", "a"):
        notices.dismiss(topic)
    notices.post("e", "e")
    assert shown() == ["c", "e"]


@pytest.mark.parametrize("at_caret", [True, False])
def test_the_same_words_stay_in_view_as_lines_wrap_anew(app, at_caret):
    app.open("\n\n".join(["We sail at dawn, when the tide turns. " * 12] * 40))
    editor = app.editor
    position = editor.mirror.position_of(96 * 30)
    editor.move_caret(position) if at_caret else editor.scroll_to(position)
    for change in (
        lambda: app.window.resize(600, 760),
        lambda: app.press("Ctrl+=", "Ctrl+="),
        lambda: app.window.resize(1300, 760),
    ):
        change()
        app.qtbot.wait(20)
        assert 0 <= editor.caret_box(position).center().y() < editor.viewport().height()
    app.press("Ctrl+End", "Ctrl+Home")
    assert editor.verticalScrollBar().value() == 0


def test_the_palette_puts_a_whole_name_first(app):
    app.open("it was cold")
    palette = Palette(app.window, MENUS, app.window.commands)
    palette.field.setText("light")
    assert palette.chosen is app.window.commands["light"]


def test_times_and_speakers_give_way_to_the_text_in_a_narrow_window(app):
    open_file.open_demo(app.window.context)
    app.window.resize(620, 460)
    app.wait(lambda: not app.workspace.side.isVisible())
    app.wait(lambda: app.editor.gutter.width() > 0)
    app.press("F6")
    app.wait(lambda: app.editor.gutter.width() == 0)
    assert app.editor.viewport().x() == 0
