"""Measures the findings about words with the recording.

python tests/benchmarks/second_opinion.py CORPUS [fit] [show]

`KINDS` lists who wrote each transcript and which model checks it. The person's has half of base's
mishearings put in. The models must have been downloaded. `fit` also prints weights for
`wording/misheard/sound_evidence.py`.
"""

import random
import sys
from collections import defaultdict
from functools import cache, partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
from misheard_words import LEAST, Tally

import virgule
from virgule.formats.builder import Builder
from virgule.formats.text import read_text
from virgule.speech.recognise.models import model_of_size
from virgule.speech.recognise.recogniser import Recogniser
from virgule.speech.recognise.stream import recognise
from virgule.speech.second_opinion import Comparison
from virgule.speech.sound import streamed
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.restoration import reviewed
from virgule.suggest.words.anchored import AnchoredAdviser
from virgule.tasks import unwatched
from virgule.transcript.transcript import Transcript
from virgule.wording.misheard import findings, sound_evidence
from virgule.wording.misheard.disagreements import Alignment

KINDS = [
    *((writer, "small") for writer in ("tiny", "base", "turbo", "person")),
    ("tiny", "base"),
    ("small", "base"),
    ("small", "tiny"),
]


@cache
def windows(size, audio):
    """Each text is forced on a window only once."""
    with streamed(audio, unwatched) as sound:
        heard = list(recognise(sound, Recogniser(model_of_size(size).found()), language="en"))
    for window in heard:
        window.encoded.score = partial(_scored, cache(window.encoded.score))
    return heard


def _scored(score, texts, language):
    return score(tuple(texts), language)


def transcribed(size, audio):
    """Confidences are left out, as most files have none."""
    builder = Builder()
    for word in (word for window in windows(size, audio) for word in window.words):
        builder.add_word(word.text, word.start, word.end)
    return builder.build()


def with_some_errors(reference, machine):
    heard, said, chance = (
        findings.spoken_in(machine),
        findings.spoken_in(reference),
        random.Random(0),
    )
    texts = [word.text for word in said.stretch.spoken]
    for ours, theirs, _ in reversed(Alignment.of(heard.keys, said.keys).misheard):
        if chance.random() < 0.5:
            texts[theirs.start : theirs.stop] = [heard.stretch.spoken[at].text for at in ours]
    return read_text(" ".join(texts))


def checked(transcript):
    snapshot = findings.Snapshot.of(reviewed(transcript, choose_packs(transcript, "en")))
    return findings.WordCheck(snapshot, least=LEAST)


def findings_of(check, heard):
    comparison, words = Comparison(check), check.spoken.stretch.words
    found = AnchoredAdviser(Transcript(list(words)))
    listened = chain.from_iterable(map(comparison.revisions, heard))
    for revision in [*check.from_text(), *listened, *comparison.closing(), *comparison.rejudged()]:
        found.revise(words, revision.cleared, revision.found)
    return list(found.standing(range(len(words))))


def noting(examples, name, kind, transcript, reference):
    """Return a `with_sound` that also lists its inputs, each with the truth."""
    said = findings.spoken_in(reference).keys
    errors = Alignment.of(findings.spoken_in(transcript).keys, said).misheard
    wrong = {at for each in errors for at in each.heard}
    right = {
        (ours.start, ours.stop, tuple(said[theirs.start : theirs.stop]))
        for ours, theirs, _ in errors
    }

    def with_sound(text, hearing, rates):
        # A window that is judged again replaces its first examples.
        disputed = {at for each in hearing.disputes for at in range(*each.candidate[:2])}
        for at in hearing.fits.keys() - disputed:
            inputs = sound_evidence.word_inputs(text, hearing, rates, at)
            examples["UNDISPUTED"][name, kind, at] = (name, at in wrong, inputs)
        for each in hearing.disputes:
            misheard, key = not wrong.isdisjoint(range(*each.candidate[:2])), (name, kind, each[0])
            inputs = sound_evidence.dispute_inputs(text, hearing, rates, each)
            examples["DISPUTED"][key] = (name, misheard, inputs)
            if misheard:
                inputs = sound_evidence.mending_inputs(hearing, each)
                examples["MENDED"][key] = (name, each.candidate in right, inputs)
        return sound_evidence.with_sound(text, hearing, rates)

    return with_sound


def fitted(examples):
    """Logistic regression by Newton's method, with a little decay on all but the bias."""
    truths, inputs = (np.array([each[at] for each in examples], float) for at in (1, 2))
    weights = np.zeros(inputs.shape[1])
    decay = np.diag([1e-3, *[1] * (len(weights) - 1)])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + decay
        weights += np.linalg.solve(curvature, inputs.T @ (truths - chances) - decay @ weights)
    return tuple(weights.round(1).tolist())


def main(corpus):
    paths = sorted((corpus / "speech/en").glob("*.opus"))
    paths = [p for p in paths if p.with_suffix(".txt").exists() and not p.name.startswith("ami")]
    examples, runs = defaultdict(dict), []
    for audio in paths:
        reference = virgule.load(audio.with_suffix(".txt"))
        for kind in KINDS:
            writer, checker = kind
            if writer == "person":
                transcript = with_some_errors(reference, transcribed("base", audio))
            else:
                transcript = transcribed(writer, audio)
            run = partial(findings_of, checked(transcript), windows(checker, audio))
            runs.append((audio.stem, kind, transcript, reference, run))
            noted = noting(examples, audio.stem, kind, transcript, reference)
            with patch.object(findings, "with_sound", noted):
                run()
    examples = {name: list(rows.values()) for name, rows in examples.items()}
    if "fit" in sys.argv:
        print(*(f"{name} = {fitted(rows)}" for name, rows in examples.items()), sep="\n")
    tallies, together = defaultdict(Tally), Tally()
    for name, kind, transcript, reference, run in runs:
        # Each recording is judged with weights that were fitted without it.
        unseen = {k: fitted([r for r in rows if r[0] != name]) for k, rows in examples.items()}
        with patch.multiple(sound_evidence, **unseen):
            found = run()
        tallies[kind].add(transcript, reference, found)
        together.add(transcript, reference, found)
    for kind, tally in tallies.items():
        tally.report("{}'s, checked by {}".format(*kind), rates=(3, 4))
    together.report("all", rates=())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
