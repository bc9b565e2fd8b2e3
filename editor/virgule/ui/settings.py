"""The window's own preferences."""

from dataclasses import dataclass
from typing import NamedTuple

from virgule.preferences import Preferences


class ToolSet(NamedTuple):
    """A kind of work, with the menus and tabs that it does without."""

    title: str
    hidden_menus: tuple[str, ...] = ()
    hidden_tabs: tuple[str, ...] = ()


TOOL_SETS = {
    "all": ToolSet("Everything"),
    # The Learning menu stays, as it is where a confidential document is forgotten.
    "interviews": ToolSet("Interviews", ("Captions",), ("Captions", "Learning")),
    "captions": ToolSet("Captions", ("Interview",), ("Interview", "Learning")),
    "data": ToolSet("Training Data", ("Captions", "Interview"), ("Captions", "Interview")),
}


@dataclass
class Settings(Preferences):
    """The window's look, and its threshold for accepting in bulk."""

    FILE = "settings.json"

    theme: str = "system"
    text_size: int = 13
    click_plays: bool = True
    threshold: int = 90
    geometry: str = ""
    tool_set: str = "all"
