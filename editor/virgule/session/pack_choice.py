"""Chooses the packs for work that nobody reviews: the commands and the Python functions."""

from collections.abc import Callable
from pathlib import Path

from virgule.learning.personal_pack import personalised
from virgule.suggest.packs.choice import Choice, NoPackError, Personalise, choose_packs
from virgule.transcript.transcript import Transcript


def packs_for(
    transcript: Transcript,
    language: str | None,
    model: Path | None,
    warn: Callable[[str], object],
    personalise: Personalise = personalised,
    without_pack: str = "",
) -> Choice | None:
    """Choose as a session does. Text that no pack serves is a warning here, and not an error."""
    try:
        choice = choose_packs(transcript, language, model, personalise)
    except NoPackError as error:
        warn("; ".join(filter(None, [str(error), without_pack])))
        return None
    for warning in choice.warnings:
        warn(warning)
    return choice
