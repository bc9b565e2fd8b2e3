"""Gives a pack what it has learned from this user."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from virgule.errors import VirguleError
from virgule.learning.database import opened, queue_path
from virgule.learning.lessons import Taught
from virgule.learning.profiles import profile_named
from virgule.learning.versions import Shelf
from virgule.suggest.packs.pack import Lessons, Pack, installed_packs
from virgule.suggest.taggers.tagger import load_tagger
from virgule.wording.glossary import Term


def personalised(pack: Pack, profile: str | None = None) -> Pack:
    """Apply a profile's current version, names and habits. By default, the active profile's."""
    profile = profile_named(profile)
    shelf = Shelf.of(profile, pack.language)
    problem = damage_of(shelf, pack)
    pack = shelf.pack(pack, None if problem else shelf.current())
    lessons = Lessons(pack.terms, {})
    with suppress(VirguleError, OSError):  # The queue's own commands report its faults.
        if queue_path().is_file():
            with opened() as database:
                lessons = Taught(database, profile).for_pack(pack)
    if lessons == Lessons(pack.terms, {}) and not problem:
        return pack
    return replace(pack, lessons=lessons._replace(problem=problem))


def damage_of(shelf: Shelf, base: Pack) -> str | None:
    """Say so if the version that should be in use cannot be loaded."""
    folder, version = shelf.current_folder(), shelf.current()
    if folder is None:
        return None
    if version and not shelf.lacks_files(version, base):
        try:
            load_tagger(shelf.pack(base, version))
        except VirguleError:
            load_tagger(base)  # If the pack itself is at fault, that is the error.
        else:
            return None
    name = f"{base.language}-{version.number}" if version else base.name
    return f"{folder}: the learned version {name} is damaged; learn again to replace it"


def expected_names(
    glossary: Iterable[Term], personalise: Callable[[Pack], Pack] = personalised
) -> tuple[str, ...]:
    """Return what the recogniser should listen for: these terms, then all that were learned."""
    learned = (term for pack in installed_packs().values() for term in personalise(pack).terms)
    return (*(term.text for term in glossary), *learned)


def news_of_upgrade(pack: Pack) -> str:
    return (
        f"{pack.name} has a new model, which has your names and terms "
        "but must learn your style again from the queue"
    )
