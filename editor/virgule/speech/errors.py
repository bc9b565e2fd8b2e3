"""Why listening gave no result. The window tells them apart without loading any model's code."""

from pathlib import Path

from virgule.errors import VirguleError


class ModelError(VirguleError):
    """A speech model is missing or damaged, or could not be downloaded."""


class RecogniserNeededError(VirguleError):
    """The work can be tried again once Whisper has been downloaded."""


class WrongRecordingError(VirguleError):
    """The recording does not seem to be the transcript's."""

    def __init__(self, recording: Path, sign: str, advice: str = "") -> None:
        super().__init__(f"{recording}: {sign}; is it the right recording? {advice}".rstrip())


class HardToHearError(WrongRecordingError, RecogniserNeededError):
    """Without Whisper, a noisy recording cannot be told from a wrong one."""
