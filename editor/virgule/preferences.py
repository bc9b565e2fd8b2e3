"""Small sets of the user's choices, each kept as a JSON file in the data folder."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import ClassVar, Self

from virgule.errors import VirguleError
from virgule.storage import user_folder, user_home, write_atomically


@dataclass
class Preferences:
    """Subclass it as a dataclass whose every field has a default."""

    FILE: ClassVar[str]

    @classmethod
    def load(cls) -> Self:
        """Take what is usable of the file. Preferences must never keep the editor from starting."""
        chosen = cls()
        with suppress(OSError, ValueError, AttributeError):
            stored = json.loads((user_home() / cls.FILE).read_bytes())
            for name in (field.name for field in fields(cls)):
                if type(stored.get(name)) is type(getattr(chosen, name)):
                    setattr(chosen, name, stored[name])
        return chosen

    def store(self) -> None:
        with suppress(OSError, VirguleError):
            write_atomically(user_folder() / self.FILE, json.dumps(asdict(self)).encode())
