"""One recording as the recogniser hears it, for a transcript that exists already."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from virgule.speech.recognise.recogniser import HeardWord, Recogniser
from virgule.speech.recognise.stream import recognise
from virgule.speech.sound import FRAME_MS, Integers, Sound
from virgule.tasks import Progress


class HeardStretch(NamedTuple):
    """What was heard in a stretch, and the frames of each window that it was heard in."""

    words: list[HeardWord]
    windows: list[Integers]


class Listener:
    """Loads the model only when it is needed, and hears no stretch twice."""

    def __init__(self, model: Path, sound: Sound, language: str) -> None:
        self.sound, self._model, self._language = sound, model, language
        self._heard: dict[range, HeardStretch] = {}

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self._model)

    @cached_property
    def language(self) -> str:
        return self.recogniser.code_of(self._language)

    def hear(self, frames: range, progress: Progress) -> HeardStretch:
        if frames not in self._heard and (whole := self._heard.get(range(self.sound.frames))):
            inside = (own[(own >= frames.start) & (own < frames.stop)] for own in whole.windows)
            return HeardStretch(
                [
                    word
                    for word in whole.words
                    if (word.start + word.end) // 2 // FRAME_MS in frames
                ],
                [own for own in inside if len(own)],
            )
        if frames not in self._heard:
            hearing = HeardStretch([], [])
            for heard in recognise(
                self.sound,
                self.recogniser,
                language=self.language,
                start=frames.start * FRAME_MS,
                stop=frames.stop * FRAME_MS,
                weigh_marks=True,
                progress=progress,
            ):
                hearing.words.extend(heard.words)
                hearing.windows.append(heard.encoded.window.frames)
            self._heard[frames] = hearing
        return self._heard[frames]
