"""Builds the model of English mishearings from recognisers' output beside people's transcripts."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from virgule.errors import VirguleError
from virgule.evaluation.references import corpus_documents, corpus_reference
from virgule.suggest.packs.head import MISHEARD
from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import reviewed
from virgule.training.corpus import is_held_out_pair
from virgule.transcript.transcript import Transcript
from virgule.wording.misheard.candidates import Candidate, Candidates, Confusions, is_plain
from virgule.wording.misheard.disagreements import Alignment
from virgule.wording.misheard.findings import spoken_in
from virgule.wording.misheard.language_model import frequency
from virgule.wording.misheard.model import NETWORKS, MishearingModel, SmallNetwork
from virgule.wording.misheard.phones import Phrase
from virgule.wording.misheard.respacings import Respacings
from virgule.wording.misheard.text_evidence import TextEvidence, detector_logits, is_checked
from virgule.wording.misheard.usage import DocumentUsage

SOURCES = (
    "earnings21-vendors",
    "earnings22-vendors",
    "earnings22-whisper",
    "bitcointranscripts-whisper",
)
"""Those whose licences let what is learned from them be shipped."""
_FEWEST_RECORDINGS, _MOST_CONFUSIONS, _RAREST_CONFUSED = 2, 6, -13.0
_RIGHT_WORDS_SAMPLED = 0.06
_WORDS_OF_A_PAIR = {"earnings21-vendors": 1500}
_WORDS_OF_OTHER_PAIRS = 5000
_HIDDEN, _STEPS = 12, 250

_log = logging.getLogger(__name__)


class AlignedPair:
    """A recogniser's transcript, with what a person wrote wherever the two differ."""

    def __init__(self, document: dict[str, Any], source: str) -> None:
        reference = corpus_reference(document)
        self.id, self.source = document["id"], source
        self.transcript = next(iter(reference.recognised.values()))
        self.spoken, said = spoken_in(self.transcript), spoken_in(reference.transcript).keys
        found = [
            (Candidate(heard.start, heard.stop, tuple(said[meant.start : meant.stop])), misheard)
            for heard, meant, misheard in Alignment.of(self.spoken.keys, said).disagreements
        ]
        self.right = {candidate for candidate, _ in found}
        self.wanted = {
            at: phrase for (start, stop, phrase), _ in found for at in range(start, stop)
        }
        """What the person wrote around each word that differs."""
        self.mishearings = [candidate for candidate, misheard in found if misheard]
        self.misheard = {at for each in self.mishearings for at in range(each.start, each.stop)}
        most = _WORDS_OF_A_PAIR.get(source, _WORDS_OF_OTHER_PAIRS)
        self.sample = range(min(len(self.spoken.keys), most))
        """The words that the networks learn from, so that no source outweighs the others."""

    @cached_property
    def usage(self) -> DocumentUsage:
        return DocumentUsage(self.spoken)

    @property
    def topic(self) -> bool:
        return self.source.startswith("earnings")


def read_pairs(corpus: Path) -> Iterator[AlignedPair]:
    for source in SOURCES:
        if not (path := corpus / "pairs/en" / f"{source}.jsonl.xz").is_file():
            raise VirguleError(f"{path}: no such file; the corpus needs its pairs")
        for document in corpus_documents(path):
            yield AlignedPair(document, source)


def build_mishearing_model(corpus: Path, pack: Pack, output: Path) -> None:
    """Where `output` has a model already, fit again only the networks that read the pack.

    Those are fitted on the pairs that the pack has not seen.
    """
    if not pack.head.weights[:, MISHEARD].any():
        raise VirguleError(f"the pack {pack.id} was not trained to find misheard words")
    pairs = list(read_pairs(corpus))
    # A user's subject is none of ours, so the networks see the other subject's confusions.
    foreign = {
        topic: count_confusions([pair for pair in pairs if pair.topic != topic])
        for topic in (True, False)
    }
    if (output / NETWORKS).is_file():
        networks = MishearingModel.load(output).networks
    else:
        networks = fit_without_detector(pairs, foreign, pack)
    held_out = {
        pair: text_evidence(pair, pack, MishearingModel(foreign[pair.topic], networks))
        for pair in pairs
        if is_held_out_pair(pair.id)
    }
    networks.update(fit_with_detector(held_out))
    output.mkdir(parents=True, exist_ok=True)
    MishearingModel(count_confusions(pairs), networks).save(output)


def count_confusions(pairs: Sequence[AlignedPair]) -> Confusions:
    """Keep the mishearings of ordinary words that recur in several recordings."""
    counts: dict[Phrase, Counter[Phrase]] = defaultdict(Counter)
    recordings = defaultdict(set)
    for pair in pairs:
        for start, stop, said in pair.mishearings:
            heard = tuple(pair.spoken.keys[start:stop])
            ordinary = all(is_plain(key) and frequency(key) > _RAREST_CONFUSED for key in said)
            if ordinary and len(heard) <= 2 and len(said) <= 3 and all(map(is_plain, heard)):
                counts[heard][said] += 1
                recordings[heard, said].add(pair.id.partition("#")[0])
    uses = Counter[Phrase]()
    for pair in pairs:
        uses.update({each: n for each, n in pair.usage.counts.items() if each in counts})
    confusions = {
        heard: {
            said: float(f"{count / (uses[heard] + 5):.2g}")
            for said, count in tally.most_common(_MOST_CONFUSIONS)
            if len(recordings[heard, said]) >= _FEWEST_RECORDINGS
        }
        for heard, tally in counts.items()
    }
    return {heard: shares for heard, shares in confusions.items() if shares}


def fit_without_detector(
    pairs: Sequence[AlignedPair], confusions: dict[bool, Confusions], pack: Pack
) -> dict[str, SmallNetwork]:
    chance = random.Random(0)
    examples: dict[str, list[tuple[list[float], bool]]] = defaultdict(list)
    for pair in pairs:
        candidates = Candidates(pair.spoken, pair.usage, confusions[pair.topic])
        checked = [at for at in pair.sample if is_checked(pair.spoken, at)]
        examples["suspect"] += [
            (candidates.word_evidence(at), at in pair.misheard) for at in checked
        ]
        some = [
            at for at in checked if at in pair.misheard or chance.random() < _RIGHT_WORDS_SAMPLED
        ]
        for each in candidates.for_words(some):
            examples["candidate"].append((candidates.evidence(each), each in pair.right))
        respacings = Respacings(pair.spoken, pair.usage, pack.lexicon)
        for each in (each for at in range(len(pair.spoken.keys)) for each in respacings.at(at)):
            right = set(each.phrase) <= set(pair.wanted.get(each.start, ()))
            examples["spacing"].append((respacings.evidence(each), right))
    return {
        name: fit_network([row for row, _ in rows], [right for _, right in rows])
        for name, rows in examples.items()
    }


def text_evidence(pair: AlignedPair, pack: Pack, model: MishearingModel) -> TextEvidence:
    positions = pair.spoken.stretch.positions
    tagged = reviewed(Transcript(pair.transcript.words[: positions[pair.sample[-1]] + 1]), pack)
    detected = detector_logits(tagged.scores[positions[: len(pair.sample)]])
    return TextEvidence(pair.spoken, detected, pair.usage, pack, model)


def fit_with_detector(texts: dict[AlignedPair, TextEvidence]) -> dict[str, SmallNetwork]:
    suspects = {pair: text.suspects(pair.sample[:-3]) for pair, text in texts.items()}
    rated = {pair: text.rate_candidates(suspects[pair]) for pair, text in texts.items()}
    shortlists = {
        pair: {c: text.replacement_evidence(c, rated[pair][c]) for c in text.shortlist(rated[pair])}
        for pair, text in texts.items()
    }
    replacement = fit_network(
        [row for shortlist in shortlists.values() for row in shortlist.values()],
        [each in pair.right for pair, shortlist in shortlists.items() for each in shortlist],
    )
    rows, labels = [], []
    for pair, shortlist in shortlists.items():
        logits = dict(zip(shortlist, replacement.logits(list(shortlist.values())), strict=True))
        rows += texts[pair].word_evidence(suspects[pair], rated[pair], logits)
        labels += [at in pair.misheard for at in suspects[pair]]
    return {"replacement": replacement, "word": fit_network(rows, labels)}


def fit_network(rows: Sequence[Sequence[float]], labels: Sequence[bool]) -> SmallNetwork:
    """Minimise the log loss, so that the outputs are calibrated. The hidden layer decays most."""
    if not any(labels):
        raise VirguleError("the pairs have too few mishearings to learn from")
    values = np.array(rows, np.float32)
    low, high = np.quantile(values, [0.0005, 0.9995], axis=0).astype(np.float32)
    inputs = torch.from_numpy(SmallNetwork(low, high, low, low).scaled(rows))
    wanted, width = torch.tensor(labels, dtype=torch.float32), inputs.shape[1]
    seeded = torch.Generator().manual_seed(0)
    hidden = (0.3 * torch.randn(width, _HIDDEN, generator=seeded)).requires_grad_()
    output = (0.1 * torch.randn(width + _HIDDEN, generator=seeded)).requires_grad_()
    optimiser = torch.optim.LBFGS([hidden, output], max_iter=_STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = inputs @ output[:width] + torch.tanh(inputs @ hidden) @ output[width:]
        total = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, wanted, reduction="sum"
        )
        total = total + 2 * (hidden.square().sum() + output[width:].square().sum())
        total = (total + 0.3 * output[:width].square().sum()) / wanted.sum()
        total.backward()
        return total

    optimiser.step(loss)
    _log.info("%d examples, %d of them right: loss %.3f", len(rows), sum(labels), loss().item())
    return SmallNetwork(low, high, hidden.detach().numpy(), output.detach().numpy())
