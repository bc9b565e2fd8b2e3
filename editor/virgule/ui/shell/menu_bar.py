"""Lays tables of commands out as menus."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar

from virgule.ui.command import Menus

_TITLES = "&File &Edit &Review &Playback &Captions &Interview &Learning &Tools &View &Help".split()


def merged(*tables: Menus) -> Menus:
    """Draw a line between the tables' parts of a menu, but not between two submenus."""
    menus: Menus = {title: [] for title in _TITLES}
    for title, part in (each for table in tables for each in table.items()):
        menu = menus[title]
        if menu and not all(command and command.submenu for command in (menu[-1], part[0])):
            menu.append(None)
        menu += part
    return menus


def fill_menu_bar(bar: QMenuBar, menus: Menus, actions: Mapping[str, QAction]) -> None:
    for title, commands in menus.items():
        menu = bar.addMenu(title)
        for submenu, run in groupby(commands, lambda command: command.submenu if command else None):
            if submenu is None:
                menu.addSeparator()
            else:
                holder = menu.addMenu(submenu) if submenu else menu
                holder.addActions([actions[command.name] for command in run if command])
