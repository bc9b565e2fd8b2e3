"""The excerpts on which trust is fitted: recognisers' output and people's text, with answers."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from virgule.evaluation.references import corpus_documents, corpus_reference, corpus_transcript
from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import reviewed
from virgule.suggest.stretch import Floats
from virgule.training.corpus import is_development
from virgule.transcript.differences import differences
from virgule.transcript.marks import mark_after
from virgule.transcript.transcript import Transcript


class Sample(NamedTuple):
    """An excerpt of a text, and a person's transcript of the same speech."""

    source: str
    id: str
    text: Transcript
    truth: Transcript


def excerpt(transcript: Transcript, start: int, length: int) -> Transcript:
    """Cut at the ends of sentences, where there are any near."""
    words = transcript.words

    def edge(at: int) -> int:
        near = range(max(at, 1), min(at + 60, len(words)))
        return at and next((i for i in near if mark_after(words[i - 1].text).ends_sentence), at)

    return Transcript(words[edge(start) : edge(start + length)], transcript.cues)


def pair_samples(document: dict[str, Any], length: int, most: int) -> Iterator[Sample]:
    """Spread excerpts over a pair. Its opening is left out, as those of calls are all alike."""
    human, systems = corpus_reference(document)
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
    """Take development documents, or any if the source is `unseen`. Every other has no turns."""
    documents = (each for each in corpus_documents(path) if unseen or is_development(each["id"]))
    for number, document in enumerate(islice(documents, most)):
        whole = corpus_transcript(document)
        text = excerpt(whole, max(len(whole.words) - length, 0) // 2, length)
        text = _in_one_paragraph(text) if number % 2 else text
        yield Sample(path.name.partition(".")[0], document["id"], text, text)


def _in_one_paragraph(text: Transcript) -> Transcript:
    return Transcript([w._replace(speaker=None, space=" " * bool(w.space)) for w in text.words])


def scores_of(texts: Iterable[Transcript], pack: Pack, cache: Path) -> Iterator[Floats]:
    """Tag each text once for each pack, so that fitting again takes no tagging."""
    for text in texts:
        words = "".join(word.text + word.space for word in text.words)
        path = cache / f"{pack.id}-{hashlib.sha256(words.encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            np.save(path, reviewed(text, pack).scores)
        yield np.load(path)
