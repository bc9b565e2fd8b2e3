from collections import Counter

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QLabel, QMenu

from virgule.ui.app import MENUS
from virgule.ui.command import commands_in
from virgule.ui.dialogs import open_file


def mnemonic(text):
    return QKeySequence.mnemonic(text).toString()


def repeated(items):
    return [each for each, count in Counter(items).items() if count > 1]


def titles_by_menu(window):
    holders = [window.menuBar(), *window.findChildren(QMenu)]
    return [[each.text() for each in holder.actions() if each.text()] for holder in holders]


def test_no_two_commands_share_a_key_a_name_or_a_title():
    commands = [command for menu in MENUS.values() for command in menu if command]
    marks = ((c.name, *c.keys.split(), c.title.replace("&", "")) for c in commands)
    assert repeated(each for mark in marks for each in mark) == []


def test_every_command_is_in_a_short_menu_with_a_mnemonic_of_its_own(app):
    menus = titles_by_menu(app.window)
    assert {action.text() for action in app.window.commands.values()} <= set().union(*menus)
    for titles in menus:
        assert len(titles) <= 18
        assert [title for title in titles if not mnemonic(title)] == []
        assert repeated(map(mnemonic, titles)) == [], titles


def test_no_key_or_widget_takes_the_mnemonic_of_a_menu(app):
    open_file.open_demo(app.window.context)
    buttons = app.window.findChildren(QAbstractButton)
    labels = [each for each in app.window.findChildren(QLabel) if each.buddy()]
    texts = [*MENUS, *(each.text() for each in (*buttons, *labels))]
    keys = [key for command in commands_in(MENUS).values() for key in command.keys.split()]
    assert repeated([*filter(None, map(mnemonic, texts)), *keys]) == []
