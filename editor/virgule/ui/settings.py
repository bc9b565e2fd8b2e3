"""The window's own preferences."""

from dataclasses import dataclass

from virgule.preferences import Preferences


@dataclass
class Settings(Preferences):
    """The window's look, and its threshold for accepting in bulk."""

    FILE = "settings.json"

    theme: str = "system"
    text_size: int = 13
    click_plays: bool = True
    threshold: int = 90
    geometry: str = ""
