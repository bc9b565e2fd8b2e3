"""The glossary of the profile in use."""

from collections.abc import Callable
from pathlib import Path

from virgule.errors import VirguleError
from virgule.learning.profiles import DEFAULT
from virgule.learning.versions import fingerprint
from virgule.session.events import Event
from virgule.session.profile import Profile
from virgule.storage import user_home
from virgule.wording.glossary import Glossary


class StoredGlossary:
    """Holds a profile's glossary, and stores each change at once."""

    def __init__(self, profile: Profile) -> None:
        self.content, self._profile = Glossary(), profile
        self.problem: str | None = None
        """Why the file could not be read or written, the last time that was tried."""
        self.changed: Event[[]] = Event()
        self.accessed: Event[[]] = Event()
        """`problem` is up to date."""
        self.load()

    @property
    def _path(self) -> Path:
        name = "default" if self._profile.name == DEFAULT else fingerprint(self._profile.name)
        return user_home() / "glossaries" / f"{name}.json"

    def load(self) -> None:
        try:
            self._take(Glossary.load(self._path))
        except VirguleError as error:
            self._take(Glossary(), f"{error}.")

    def change(self, how: Callable[[Glossary], Glossary]) -> bool:
        """Start from the file, which another window may have changed or which may be damaged."""
        try:
            glossary = how(Glossary.load(path := self._path))
            glossary.store(path)
        except VirguleError as error:
            self._take(self.content, f"{error}.")
            return False
        self._take(glossary)
        return True

    def _take(self, glossary: Glossary, problem: str | None = None) -> None:
        self.problem = problem
        self.accessed.emit()
        if glossary != self.content:
            self.content = glossary
            self.changed.emit()
