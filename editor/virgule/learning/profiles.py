"""Profiles, which keep one client's house style and names from another's."""

from dataclasses import dataclass, field

from virgule.errors import VirguleError
from virgule.preferences import Preferences

DEFAULT = "Default"
_LONGEST_NAME = 60


@dataclass
class LearningPreferences(Preferences):
    """The user's profiles and choices about learning."""

    FILE = "learning.json"

    profile: str = DEFAULT
    others: list[str] = field(default_factory=list)
    automatic: bool = True
    contributor: str = ""

    @property
    def profiles(self) -> list[str]:
        names = [DEFAULT, *self.others, self.profile]
        return list(dict.fromkeys(name for name in names if isinstance(name, str)))


def profile_named(name: str | None, create: bool = False) -> str:
    """Return the profile's own spelling, or with None the active one."""
    preferences = LearningPreferences.load()
    if name is None:
        return preferences.profile
    name = " ".join(name.split())
    for known in preferences.profiles:
        if known.casefold() == name.casefold():
            return known
    if not create:
        raise VirguleError(f"there is no profile {name!r}, only {', '.join(preferences.profiles)}")
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise VirguleError(f"a profile's name has 1 to {_LONGEST_NAME} printable characters")
    preferences.others.append(name)
    preferences.store()
    return name


def activate(name: str) -> str:
    """Make the profile the active one, creating it if need be."""
    name = profile_named(name, create=True)
    preferences = LearningPreferences.load()
    preferences.profile = name
    preferences.store()
    return name


def contributor_label(given: str | None) -> str:
    """Return the user's label in exports. One that is given is kept for the next time."""
    preferences = LearningPreferences.load()
    if given is not None:
        preferences.contributor = " ".join(given.split())
        preferences.store()
    return preferences.contributor or "anonymous"
