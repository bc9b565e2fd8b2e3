"""Holds the glossary of the profile in use, and stores each change at once."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from virgule.errors import VirguleError
from virgule.learning.profiles import DEFAULT
from virgule.learning.versions import fingerprint
from virgule.storage import user_home
from virgule.wording.glossary import Glossary


class Keeper(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.glossary, self.profile = Glossary(), DEFAULT

    @property
    def _path(self) -> Path:
        name = "default" if self.profile == DEFAULT else fingerprint(self.profile)
        return user_home() / "glossaries" / f"{name}.json"

    def load(self, profile: str) -> None:
        self.profile = profile
        try:
            self._take(Glossary.load(self._path))
        except VirguleError as error:
            self._take(Glossary())
            self.failed.emit(f"{error}.")

    def change(self, how: Callable[[Glossary], Glossary]) -> bool:
        """Start from the file, which another window may have changed or which may be damaged."""
        try:
            glossary = how(Glossary.load(path := self._path))
            glossary.store(path)
        except VirguleError as error:
            self.failed.emit(f"{error}.")
            return False
        self._take(glossary)
        return True

    def _take(self, glossary: Glossary) -> None:
        if glossary != self.glossary:
            self.glossary = glossary
            self.changed.emit()
