"""The excerpts on which trust is fitted: recognisers' output and people's text, with answers."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from virgule.errors import VirguleError
from virgule.evaluation.references import corpus_documents, corpus_reference, corpus_transcript
from virgule.suggest.packs.head import MARKS, softmax
from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import reviewed
from virgule.suggest.stretch import Floats
from virgule.suggest.trust.weights import END_TO_END, FITTED_LENGTH, PERSON, TWO_STAGE
from virgule.training.corpus import is_development, is_held_out_pair
from virgule.transcript.casing import capitalised
from virgule.transcript.differences import differences
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_PEOPLE = (
    *("archive-tw", "bangbangcon-talks", "changelog", "earnings21", "earnings22", "fomc-press"),
    *("gum", "presidential-speeches", "scotus", "uk-covid-inquiry", "uk-postoffice-inquiry"),
    *("whitehouse-briefings", "wikipedia-featured", "ami", "icsi", "nwit-talks", "srccon"),
)
_NEVER_TRAINED_ON = ("fomc-press",)
_PAIRS = (
    *("earnings21-vendors", "earnings22-vendors", "earnings22-whisper"),
    "bitcointranscripts-whisper",
)
"""Only these are licensed for training, and not kept for tests."""
_TWO_STAGE = ("amazon", "google", "speechmatics")
_THOROUGH_REVIEWERS = ("#varmur", "#aassoiants")
"""Of those who corrected Bitcoin Transcripts, only these went over the marks too."""
_SAMPLES_A_SOURCE, _SEEN_PAIRS_A_SOURCE = 5, 12
_MOST_SLIPS = 0.01
_PLAIN_MARKS = str.maketrans("’;:!—–", "',,.,,", '"“”‘()')


class Sample(NamedTuple):
    """An excerpt of a text, and a person's transcript of the same speech."""

    source: str
    id: str
    text: Transcript
    truth: Transcript
    kind: int = PERSON
    repunctuated: bool = True
    """The truth's marks are a person's own, and the pack has not learned them from this text."""


def samples_in(corpus: Path) -> list[Sample]:
    paths = {source: corpus / f"train/en/{source}.jsonl.xz" for source in _PEOPLE}
    paths |= {source: corpus / f"pairs/en/{source}.jsonl.xz" for source in _PAIRS}
    if missing := next((path for path in paths.values() if not path.is_file()), None):
        raise VirguleError(f"{missing}: trust is fitted on this source, but the corpus lacks it")
    samples: list[Sample] = []
    for source in _PEOPLE:
        path = paths[source]
        samples += person_samples(
            path, FITTED_LENGTH, _SAMPLES_A_SOURCE, source in _NEVER_TRAINED_ON
        )
    for source in _PAIRS:
        samples += _machine_samples(paths[source])
    return samples


def _machine_samples(path: Path) -> Iterator[Sample]:
    """The pack has learned the marks of the independent pairs that are not held out."""
    seen = 0
    for pair in corpus_documents(path):
        held_out, independent = is_held_out_pair(pair["id"]), pair["kind"] == "independent"
        usable = held_out if independent else pair["id"].endswith(_THOROUGH_REVIEWERS)
        if usable or held_out or (seen := seen + 1) <= _SEEN_PAIRS_A_SOURCE:
            kind = TWO_STAGE if pair["recogniser"].startswith(_TWO_STAGE) else END_TO_END
            # Few such recordings are held out, so more is taken of each.
            most = _SAMPLES_A_SOURCE if held_out and independent and kind == END_TO_END else 1
            for sample in pair_samples(pair, FITTED_LENGTH, most):
                yield sample._replace(kind=kind, repunctuated=usable)


def excerpt(transcript: Transcript, start: int, length: int) -> Transcript:
    """Cut at the ends of sentences, where there are any near."""
    words = transcript.words

    def edge(at: int) -> int:
        near = range(max(at, 1), min(at + 60, len(words)))
        return at and next((i for i in near if mark_after(words[i - 1].text).ends_sentence), at)

    return Transcript(words[edge(start) : edge(start + length)], transcript.cues)


def pair_samples(document: dict[str, Any], length: int, most: int) -> Iterator[Sample]:
    """Spread excerpts over a pair. Its opening is left out, as those of calls are all alike."""
    human, systems, _ = corpus_reference(document)
    ((name, machine),) = systems.items()
    count = min(most, max(len(machine.words) // length, 1))
    step, changes = len(machine.words) // count, differences(machine.words, human.words)
    for number in range(count):
        text = excerpt(machine, number * step + max(step - length, 0), length)
        first, last = (
            at + sum(len(each.new) - len(each.old) for each in changes if each.old.stop <= at)
            for at in (text.words[0].id, text.words[-1].id)
        )
        truth = Transcript(human.words[max(first - 5, 0) : last + 6])
        yield Sample(name, document["id"], text, truth)


def person_samples(path: Path, length: int, most: int, unseen: bool = False) -> Iterator[Sample]:
    """Take development documents, or any if the source is `unseen`. Every other has no turns.

    Excerpts are counted from the end, as calls and briefings open with prepared remarks.
    """
    documents = (each for each in corpus_documents(path) if unseen or is_development(each["id"]))
    wholes = [(each["id"], corpus_transcript(each)) for each in islice(documents, most)]
    starts = (
        (name, whole, max(len(whole.words) - back, 0))
        for back in range(length, (most + 1) * length, length)
        for name, whole in wholes
        if back == length or back <= len(whole.words)
    )
    for number, (name, whole, start) in enumerate(islice(starts, most)):
        text = excerpt(whole, start, length)
        text = _in_one_paragraph(text) if number % 2 else text
        yield Sample(path.name.partition(".")[0], name, text, text)


def _in_one_paragraph(text: Transcript) -> Transcript:
    return Transcript([w._replace(speaker=None, space=" " * bool(w.space)) for w in text.words])


def restyled(words: Sequence[Word], scores: Floats, rng: random.Random) -> list[Word]:
    """Write a text as another person might: with other commas, plainer marks and a few slips."""
    lightness, slips = rng.uniform(-0.5, 1), _MOST_SLIPS * rng.random() ** 2
    plainness, bare_stutters = rng.choice([0.7, 0.95, 1]), rng.random() < 0.5
    commas = softmax(scores[:, MARKS].astype(float))[:, Mark.COMMA].tolist()
    keys, result = [*(word_key(word.text) for word in words), ""], []
    for word, comma, following in zip(words, commas, keys[1:], strict=True):
        text = word.text
        if rng.random() < plainness:
            text = text.replace("--", ",").rstrip("-").translate(_PLAIN_MARKS)
        stutter = bare_stutters and word_key(text) == following
        if stutter or rng.random() < lightness * (1 - comma**3):
            text = text.removesuffix(",")
        elif rng.random() < -lightness * comma**0.5 and text[-1:].isalpha():
            text += ","
        if rng.random() < 10 * slips:
            text = text.removesuffix(".")
        if rng.random() < slips / 2:
            text = capitalised(text)
        result.append(word._replace(text=text if word_key(text) else word.text))
    return result


def scores_of(texts: Iterable[Transcript], pack: Pack, cache: Path) -> Iterator[Floats]:
    """Tag each text once for each pack, so that fitting again takes no tagging."""
    cache.mkdir(parents=True, exist_ok=True)
    for text in texts:
        words = "".join(word.text + word.space for word in text.words)
        path = cache / f"{pack.id}-{hashlib.sha256(words.encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            np.save(path, reviewed(text, pack).scores)
        yield np.load(path)
