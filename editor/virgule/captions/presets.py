"""Named limits for captions: those in `resources/captions`, and the user's own."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from virgule.captions.timecode import DEFAULT_RATE
from virgule.errors import VirguleError
from virgule.formats.frame_rates import FrameRate
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.storage import bundled, user_folder, user_home, write_atomically
from virgule.transcript.roles import DASHES

DEFAULT_PRESET = "netflix"
PRESET_FACT = "caption preset"
LIMITS = {
    "line_length": (8, 120),
    "lines": (1, 4),
    "reading_speed": (1, 100),
    "shortest_ms": (0, 10_000),
    "longest_ms": (1000, 60_000),
    "gap_frames": (0, 30),
}
_FOLDER = "captions"


@dataclass(frozen=True)
class Preset:
    """A house style for captions in one language. The defaults are Netflix's for English."""

    line_length: int = 42
    lines: int = 2
    reading_speed: float = 20
    shortest_ms: int = 834
    longest_ms: int = 7000
    gap_frames: int = 2
    dash: str = "-"
    """Opens each speaker's line, with any space. If it is empty, speakers share no caption."""
    first_dash: bool = True

    def __post_init__(self) -> None:
        if not (isinstance(self.dash, str) and re.fullmatch(f"(?:[{DASHES}] ?)?", self.dash)):
            raise ValueError('dash must be a dash, with or without a space after it, or ""')
        if not isinstance(self.first_dash, bool):
            raise ValueError("first_dash must be true or false")
        for field in (each for each in fields(self) if each.name in LIMITS):
            value, (least, most) = getattr(self, field.name), LIMITS[field.name]
            if type(value) not in (int, field.type) or not least <= value <= most:
                kind = "a whole number" if field.type is int else "a number"
                raise ValueError(f"{field.name} must be {kind} from {least} to {most}")
        if self.shortest_ms > self.longest_ms:
            raise ValueError("shortest_ms is more than longest_ms")

    def rules(self, rate: FrameRate = DEFAULT_RATE, on_frames: bool = False) -> CueRules:
        gap = math.ceil(1000 * self.gap_frames / rate.per_second)
        limits = self.line_length, self.lines, self.reading_speed, self.shortest_ms, self.longest_ms
        return CueRules(
            *limits, gap, self.dash or None, self.first_dash, rate if on_frames else None
        )


def _files(*folders: Path) -> dict[str, Path]:
    return {path.stem.lower(): path for each in folders for path in sorted(each.glob("*.toml"))}


def shipped_presets() -> dict[str, Path]:
    return _files(bundled("resources") / _FOLDER)


def preset_files() -> dict[str, Path]:
    return _files(user_home() / _FOLDER) | shipped_presets()


def load_preset(name: str, language: str = "en") -> Preset:
    """Take a preset's name or the path of its file. A table such as `[zh]` is for that language."""
    known = preset_files()
    path = known.get(name.lower()) or Path(name)
    if not path.is_file():
        raise VirguleError(f"there is no preset {name!r}; choose from {', '.join(sorted(known))}")
    try:
        values = _values(path)
        own = values.get(language)
        return _preset(values | (own if isinstance(own, dict) else {}))
    except (OSError, ValueError) as error:
        raise VirguleError(f"{path}: not usable as a preset: {error}") from error


def _values(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8-sig"))


def _preset(values: Mapping[str, Any]) -> Preset:
    limits = {name: value for name, value in values.items() if not isinstance(value, dict)}
    names = [field.name for field in fields(Preset)]
    if unknown := sorted(limits.keys() - names):
        raise ValueError(f"{unknown[0]} is not one of {', '.join(names)}")
    return Preset(**limits)


def store_preset(name: str, preset: Preset, language: str = "") -> str:
    """Keep a preset of the user's own, and return the name that it goes by.

    If its file has a table for this language, only that changes. Other tables always stay.
    """
    name = name.strip().lower()
    if not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise VirguleError("a preset's name is up to 40 letters, digits, spaces and hyphens")
    if name in shipped_presets():
        raise VirguleError(f"{name} is built in; give your preset another name")
    try:
        path = preset_files().get(name) or user_folder(_FOLDER) / f"{name}.toml"
        values = _values(path) if path.is_file() else {}
        own = values.get(language)
        (own if isinstance(own, dict) else values).update(asdict(preset))
    except (OSError, ValueError) as error:
        raise VirguleError(f"the preset cannot be stored: {error}") from error
    write_atomically(path, _as_toml(values).encode())
    return name


def _as_toml(values: Mapping[str, Any]) -> str:
    """TOML lists the tables after the plain values."""
    tables = {name: value for name, value in values.items() if isinstance(value, dict)}
    lines = [
        f"{name} = {json.dumps(value)}\n" for name, value in values.items() if name not in tables
    ]
    return "".join(lines + [f"\n[{name}]\n{_as_toml(table)}" for name, table in tables.items()])
