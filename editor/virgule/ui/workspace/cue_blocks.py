"""What the waveform asks of the captions, which are another feature's."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from PySide6.QtWidgets import QMenu

from virgule.transcript.edit import Edit

Grip = Literal["start", "end", "whole"]
"""The part of a caption that is dragged."""


class CueBlock(NamedTuple):
    """A caption as the waveform draws it."""

    row: int
    start: int
    end: int
    text: str
    faulty: bool
    current: bool


class CueBlocks(Protocol):
    """A document's captions, by their rows."""

    @property
    def shots(self) -> Sequence[int]:
        """The times of the shot changes that have been found."""

    def between(self, start: float, end: float, draft: Edit | None) -> list[CueBlock]:
        """Return the captions in a stretch of time, as they would be after `draft`."""

    def dragged(self, row: int, grip: Grip, change: int, reach: float) -> Edit | None:
        """Move a caption or its edge within its rules, onto any shot change within `reach`."""

    def choose(self, row: int) -> None:
        """Put the caret at a caption."""

    def fill_menu(self, menu: QMenu, on_caption: bool) -> None: ...
