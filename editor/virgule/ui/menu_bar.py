"""Lays the table of commands out as menus."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar

from virgule.ui.actions import MENUS


def fill_menu_bar(bar: QMenuBar, actions: Mapping[str, QAction]) -> None:
    for title, commands in MENUS.items():
        menu = bar.addMenu(title)
        for submenu, run in groupby(commands, lambda command: command.submenu if command else None):
            if submenu is None:
                menu.addSeparator()
            else:
                holder = menu.addMenu(submenu) if submenu else menu
                holder.addActions([actions[command.name] for command in run if command])
