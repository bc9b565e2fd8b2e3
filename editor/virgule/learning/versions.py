"""The learned versions of each profile and language, and which of them is in use."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from virgule.errors import VirguleError
from virgule.storage import user_folder, user_home, write_atomically
from virgule.suggest.packs.pack import ENCODER, HEAD, TERMS, Pack

UNFINISHED = "unfinished"
"""The folder from which deep learning resumes."""
_ROOT, _FACTS, _STATE = "learned", "version.json", "state.json"
_ABANDONED_AFTER_S = 86_400


def fingerprint(name: str) -> str:
    """Stands for a document or a profile where its name should not be stored."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class Version:
    """A learned model. Neither it nor its folder ever changes, as taggers are cached by them."""

    kind: str
    """`quick` or `deep`."""
    base: str
    """The id of the pack that it was learned on, and the only one that its weights fit."""
    words: int
    held_back: int
    wrong_before: int
    wrong_after: int
    documents: list[str]
    """The fingerprint of each that it has learned from."""
    errors: dict[str, list[int]] = field(repr=False)
    """By example, the wrong words in each block when that was held back."""
    tuned_on: list[str] = field(default_factory=list, repr=False)
    """The examples that its encoder has learned."""
    has_head: bool = True
    """Without one, it adds only terms to its pack."""
    deep: str | None = None
    """The id of the version that it builds on: a deep one, or one for an earlier pack."""
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    number: int = 0
    time: float = 0

    @property
    def result(self) -> str:
        return (
            f"tested on {self.held_back:,} corrected words that were held back, it got "
            f"{self.wrong_after:,} wrong, and the model before it {self.wrong_before:,}"
        )


class Trial(NamedTuple):
    """How a version that took over by itself has done on the corrections made since."""

    version: str
    former: str | None
    checked: float
    words: int = 0
    wrong: int = 0
    rival_wrong: int = 0
    """For the better of the former version and the pack itself."""
    lost: bool = False


@dataclass(frozen=True)
class _WithTermsAlone(Pack):
    """A pack that takes only the terms from a version, as the weights are another encoder's."""

    def file(self, name: str) -> Path:
        return Pack.file(self if name == TERMS else replace(self, learned=None), name)


class Shelf:
    """One profile's versions for one language. Looking at it creates nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, profile: str, language: str) -> "Shelf":
        return cls(user_home() / _ROOT / fingerprint(profile) / language)

    @property
    def has_unfinished(self) -> bool:
        return (self.folder / UNFINISHED).is_dir()

    def versions(self) -> list[Version]:
        found = (self.version(path.parent.name) for path in self.folder.glob(f"*/{_FACTS}"))
        return sorted(filter(None, found), key=lambda version: version.number)

    def version(self, name: str | None) -> Version | None:
        with suppress(OSError, ValueError, TypeError):
            version = Version(**json.loads((self.folder / str(name) / _FACTS).read_bytes()))
            return version if version.id == name else None
        return None

    def current(self) -> Version | None:
        """It may have been learned on an earlier pack."""
        return self.version(self._state().get("current"))

    def current_folder(self) -> Path | None:
        """Return the current version's folder, even if its facts cannot be read."""
        name = self._state().get("current")
        return self.folder / str(name) if name and (self.folder / str(name)).is_dir() else None

    def lacks_files(self, version: Version, base: Pack) -> bool:
        """The pack's own file would be taken in silence, and may not fit the others."""
        own = [each for each in self.lineage() if each.base == base.id]
        names = [
            TERMS,
            *[HEAD] * (bool(own) and version.has_head),
            *[ENCODER] * any(v.kind == "deep" for v in own),
        ]
        return not all((self.folder / version.id / name).is_file() for name in names)

    def lineage(self) -> list[Version]:
        """Return the current version, the one that it builds on, and so on."""
        found, version = [], self.current()
        while version and version not in found:
            found.append(version)
            version = self.version(version.deep)
        return found

    def pack(self, base: Pack, version: Version | None) -> Pack:
        if version is None:
            return base
        pack = replace(base, id=f"{base.id}+{version.id}", learned=self.folder / version.id)
        return pack if version.base == base.id else _WithTermsAlone(**asdict(pack))

    def to_learn_again(self, pack: Pack) -> str | None:
        """If the pack was replaced and learning has not run since, return the kind that it lost."""
        lineage = self.lineage()
        if not lineage or lineage[0].base == pack.id or self.last_tried(pack):
            return None
        return "deep" if any(version.kind == "deep" for version in lineage) else "quick"

    def use(self, version: Version | None) -> None:
        """A version that the user chose is on no trial."""
        self._note(current=version and version.id, trial=None)

    def trial(self) -> Trial | None:
        with suppress(TypeError):
            return Trial(**self._state().get("trial") or {})
        return None

    def note_trial(self, trial: Trial, back_to: Version | None = None) -> None:
        self._note(trial=trial._asdict())
        if trial.lost:
            self._note(current=back_to and back_to.id)

    def last_tried(self, pack: Pack) -> float:
        """Return when learning last read the queue for this pack, with or without a gain."""
        state = self._state()
        return float(state.get("tried", 0)) if state.get("base") == pack.id else 0

    def note_try(self, pack: Pack, when: float) -> None:
        self._note(base=pack.id, tried=when)

    def _state(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.folder / _STATE).read_bytes()))
        return {}

    def _note(self, **facts: object) -> None:
        write_atomically(self.made() / _STATE, json.dumps(self._state() | facts).encode())

    def made(self, name: str = "") -> Path:
        try:
            user_folder(_ROOT)
            (self.folder / name).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise VirguleError(f"{self.folder}: cannot be made: {error.strerror}") from error
        return self.folder / name

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield a folder to fill, which is deleted unless it is published."""
        for old in self.folder.glob("draft-*"):
            if old.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                shutil.rmtree(old, ignore_errors=True)
        folder = self.made(f"draft-{uuid4().hex}")
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self, draft: Path, version: Version) -> Version:
        numbers = [each.number for each in self.versions()]
        number = max([self._state().get("count", 0), *numbers]) + 1
        version = replace(version, number=number, time=time.time())
        write_atomically(draft / _FACTS, json.dumps(asdict(version)).encode())
        draft.rename(self.folder / version.id)
        former = self.current()
        trial = Trial(version.id, former.id if former else None, version.time)
        self._note(current=version.id, count=number, trial=trial._asdict())
        return version

    def erase(self, documents: set[str] | None, unfinished: bool) -> int:
        """Delete the versions learned from these fingerprints, or all, and maybe what is begun."""
        versions, current = self.versions(), self.current()
        kept = [v for v in versions if documents is not None and documents.isdisjoint(v.documents)]
        names = {_STATE, *(version.id for version in kept)}
        # Nothing tells what a version with damaged facts has learned from, so it goes too.
        spares_drafts = not unfinished and documents is not None and kept == versions
        for path in self.folder.iterdir():
            is_draft = path.name.startswith((UNFINISHED, "draft-", "."))
            if path.name not in names and not (is_draft and spares_drafts):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if current and current not in kept:
            earlier = [version for version in kept if version.number < current.number]
            self._note(current=earlier[-1].id if earlier else None, tried=0, trial=None)
        return len(versions) - len(kept)


def erase_versions(documents: Iterable[str] | None, unfinished: bool, profile: str | None) -> int:
    """Delete what was learned from these documents, in this profile. None stands for all."""
    prints = None if documents is None else set(map(fingerprint, documents))
    found = (user_home() / _ROOT).glob(f"{fingerprint(profile) if profile else '*'}/*")
    return sum(Shelf(folder).erase(prints, unfinished) for folder in found if folder.is_dir())
