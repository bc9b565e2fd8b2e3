"""Lists all that looks misheard or invented in a transcript, without a window."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from virgule.suggest.packs.choice import Choice
from virgule.suggest.restoration import reviewed
from virgule.suggest.words.advice import Adviser, with_advice
from virgule.suggest.words.anchored import AnchoredAdviser
from virgule.tasks import Progress, part, unwatched
from virgule.transcript.suggestion import LISTED_FROM, Placed, Rewording
from virgule.transcript.transcript import Transcript
from virgule.wording.advisers import advisers, near_misses_of
from virgule.wording.glossary import Term
from virgule.wording.misheard.findings import Revision, Snapshot, WordCheck
from virgule.wording.misheard.respellings import Respellings
from virgule.wording.spoken import adviser

Listener = Callable[[WordCheck, Progress], Iterable[Revision]]
"""Gives a second opinion from the recording."""


def word_findings(
    transcript: Transcript,
    choice: Choice | None,
    *,
    terms: Sequence[Term] = (),
    corrections: Iterable[tuple[str, str]] = (),
    least: float = LISTED_FROM,
    listener: Listener | None = None,
    progress: Progress = unwatched,
) -> list[Placed]:
    """Return the findings in the order of the text. `choice` is None if no pack serves."""
    share = 0.1 if listener else 1
    if choice:
        snapshot = Snapshot.of(reviewed(transcript, choice, progress=part(progress, 0, share / 2)))
    else:
        snapshot = Snapshot.untagged(transcript)
    words, respellings, found = (
        transcript.words,
        Respellings(corrections),
        AnchoredAdviser(transcript),
    )
    check = WordCheck(snapshot, [*(term.text for term in terms), *respellings.terms], least)
    for revision in check.from_text(progress=part(progress, share / 2, share)):
        found.revise(words, revision.cleared, revision.found)
    for revision in listener(check, part(progress, share, 1)) if listener else ():
        found.revise(words, revision.cleared, revision.found)
    language = choice.pack.language if choice else ""
    near_misses = near_misses_of(terms, [language]) if terms else None
    asked: list[Adviser] = [
        adviser(respellings, Rewording.RESPELLED),
        *advisers(False, False, near_misses),
        found,
    ]
    listed = with_advice((), asked, transcript, range(len(words)), language)
    return sorted(
        (each for each in listed if each.suggestion.confidence >= least), key=itemgetter(0)
    )
