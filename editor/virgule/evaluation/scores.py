"""Scores a pack, or a recogniser's own marks, against a reference file."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from virgule.errors import VirguleError
from virgule.evaluation.comparison import (
    Conditions,
    ScoredWord,
    compare,
    restored,
    restored_as_it_comes,
)
from virgule.evaluation.metrics import Metrics, measure
from virgule.evaluation.references import read_references
from virgule.suggest.packs.choice import Personalise, choose_packs
from virgule.transcript.transcript import Transcript


@dataclass(frozen=True)
class Result:
    """The scores of one text, or of one recogniser's texts, under one treatment."""

    name: str
    metrics: Metrics
    pairs: list[ScoredWord]


def evaluate(
    path: Path,
    conditions: Conditions,
    language: str | None = None,
    model: Path | None = None,
    recognised: Transcript | None = None,
    personalise: Personalise | None = None,
    most: int | None = None,
) -> list[Result]:
    """Score the reference's own words restored, and each recogniser's three ways.

    Those are as written, restored as they come, and restored once stripped. With `most`, only that
    many of the file's documents are taken for each recogniser.
    """
    pairs: dict[str, list[ScoredWord]] = defaultdict(list)
    taken: Counter[tuple[str, ...]] = Counter()
    for reference, systems, is_pair in read_references(path):
        taken[tuple(systems)] += 1
        if most and taken[tuple(systems)] > most:
            continue
        try:
            pack = choose_packs(reference, language, model, personalise).pack
        except VirguleError as error:
            raise VirguleError(f"{path}: {error}") from error
        if not is_pair:
            pairs[path.name] += compare(reference, restored(reference, pack, conditions))
        for name, heard in (systems | ({"recogniser": recognised} if recognised else {})).items():
            for treatment, text in (
                ("its own marks", heard),
                ("restored as it comes", restored_as_it_comes(heard, pack, conditions)),
                ("restored", restored(heard, pack, conditions)),
            ):
                pairs[f"{path.name}: {name}, {treatment}"] += compare(reference, text)
    scored = chain.from_iterable(pairs.values())
    if not any(pair.true_mark or not pair.true_core.islower() for pair in scored):
        raise VirguleError(f"{path}: the reference has no marks or capitals to score against")
    return [Result(name, measure(found), found) for name, found in pairs.items()]
