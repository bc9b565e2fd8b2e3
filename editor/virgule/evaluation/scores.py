"""Scores a pack, or a recogniser's own marks, against a reference file."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from virgule.errors import VirguleError
from virgule.evaluation.comparison import Conditions, Pair, compare, restored
from virgule.evaluation.metrics import Metrics, measure
from virgule.evaluation.references import read_references
from virgule.suggest.packs.choice import Personalise, choose_packs
from virgule.transcript.transcript import Transcript


@dataclass(frozen=True)
class Result:
    name: str
    metrics: Metrics
    pairs: list[Pair]


def evaluate(
    path: Path,
    conditions: Conditions,
    language: str | None = None,
    model: Path | None = None,
    recognised: Transcript | None = None,
    personalise: Personalise | None = None,
) -> list[Result]:
    """Score the reference's own words restored, and each recogniser's as written and restored."""
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for reference, systems in read_references(path):
        try:
            pack = choose_packs(reference, language, model, personalise).pack
        except VirguleError as error:
            raise VirguleError(f"{path}: {error}") from error
        pairs[path.name] += compare(reference, restored(reference, pack, conditions))
        for name, heard in (systems | ({"recogniser": recognised} if recognised else {})).items():
            pairs[f"{path.name}: {name}, its own marks"] += compare(reference, heard)
            ours = restored(heard, pack, conditions)
            pairs[f"{path.name}: {name}, restored"] += compare(reference, ours)
    if not any(pair.true_mark or not pair.true_core.islower() for pair in pairs[path.name]):
        raise VirguleError(f"{path}: the reference has no marks or capitals to score against")
    return [Result(name, measure(found), found) for name, found in pairs.items()]
