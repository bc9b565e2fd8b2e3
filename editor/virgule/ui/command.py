"""A command of the window, as data."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Generic, TypeVar

_Target = TypeVar("_Target")


@dataclass(frozen=True)
class Command(Generic[_Target]):
    """An entry of the menus, the palette and the list of keys."""

    name: str
    title: str
    _: KW_ONLY
    on: type[_Target]
    """What the functions below are given. While the window has none, the command is disabled."""
    run: Callable[[_Target], object]
    enabled: Callable[[_Target], bool] | None = None
    ticked: Callable[[_Target], bool] | None = None
    keys: str = ""
    """The default keys, with spaces between them."""
    submenu: str = ""
    in_editor: bool = False
    """The editor handles the keys itself, as they also serve for typing."""


Menus = dict[str, list[Command[Any] | None]]
"""By title. None draws a line."""


def commands_in(menus: Menus) -> dict[str, Command[Any]]:
    return {command.name: command for menu in menus.values() for command in menu if command}


def plain_title(title: str) -> str:
    return title.replace("&", "").rstrip("…")


def place_of(menu: str, command: Command[Any]) -> str:
    return plain_title(" > ".join(filter(None, (menu, command.submenu))))


def under(submenu: str, *commands: Command[Any]) -> list[Command[Any]]:
    return [replace(command, submenu=submenu) for command in commands]
