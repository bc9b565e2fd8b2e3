"""Gives a pack what it has learned from this user."""

from virgule.learning.profiles import profile_named
from virgule.learning.versions import Shelf
from virgule.suggest.packs.pack import Pack


def personalised(pack: Pack, profile: str | None = None) -> Pack:
    """Apply the current version of a profile: by default, of the active one."""
    shelf = Shelf.of(profile_named(profile), pack.language)
    return shelf.pack(pack, shelf.current())


def news_of_upgrade(pack: Pack) -> str:
    return (
        f"{pack.name} has a new model, which has your names and terms "
        "but must learn your style again from the queue"
    )
