"""Restores transcripts that nobody reviews: for the commands and the Python functions."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from virgule.learning.personal_pack import personalised
from virgule.suggest.packs.choice import Choice, NoPackError, Personalise, choose_packs
from virgule.suggest.restoration import accept_all, reviewed
from virgule.tasks import Progress, unwatched
from virgule.transcript.transcript import Transcript
from virgule.wording.advisers import Wishes, languages_of, near_misses_of, reworded, set_terms


class Restorer(NamedTuple):
    """Chooses packs as a session does, and accepts what it would suggest. It stores nothing."""

    language: str | None = None
    model: Path | None = None
    personalise: Personalise = personalised
    wishes: Wishes = Wishes()
    min_confidence: float = 0
    use_timing: bool = True

    def require_pack(self) -> None:
        """Fail before any work if a pack that is asked for by name does not exist."""
        if self.language or self.model:
            choose_packs(Transcript(), self.language, self.model)

    def packs(
        self, transcript: Transcript, warn: Callable[[str], object], without_pack: str = ""
    ) -> Choice | None:
        """Text that no pack serves is a warning here, and not an error."""
        try:
            choice = choose_packs(transcript, self.language, self.model, self.personalise)
        except NoPackError as error:
            warn("; ".join(filter(None, [str(error), without_pack])))
            return None
        for warning in choice.warnings:
            warn(warning)
        return choice

    def restored(
        self, transcript: Transcript, choice: Choice, progress: Progress = unwatched
    ) -> Transcript:
        """Reword first, so that the tagger punctuates the words that will stay."""
        wishes = self.wishes
        near_misses = near_misses_of(wishes.terms, languages_of(choice)) if wishes.terms else None
        if any(wishes):
            transcript = reworded(transcript, choice, wishes, near_misses, self.min_confidence)
        review = reviewed(transcript, choice, self.use_timing, progress)
        set_terms(review, near_misses)
        return accept_all(review, self.min_confidence)

    def punctuated(self, heard: Transcript, progress: Progress = unwatched) -> Transcript:
        """Restore a new transcription. In a language with no pack, the recogniser's marks stay."""
        choice = self.packs(heard, warn=lambda _: None)
        return self.restored(heard, choice, progress) if choice else heard
