"""Measures the findings about words with the recording, checked by Whisper small.

python tests/benchmarks/second_opinion.py CORPUS [fit] [show]

The transcripts are Whisper tiny's, Whisper base's, and the person's with half of base's mishearings
put in, which stands for a strong recogniser. The three models must have been downloaded. `fit` also
prints weights for `wording/misheard/sound_evidence.py`.
"""

import random
import sys
from collections import defaultdict
from functools import partial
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
from virgule.tasks import unwatched
from virgule.wording.misheard import findings, sound_evidence
from virgule.wording.misheard.disagreements import Alignment
from virgule.wording.misheard.report import word_findings


def windows(size, audio):
    with streamed(audio, unwatched) as sound:
        return list(recognise(sound, Recogniser(model_of_size(size).found()), language="en"))


def transcribed(size, audio):
    builder = Builder()
    for word in (word for window in windows(size, audio) for word in window.words):
        builder.add_word(word.text, word.start, word.end, confidence=word.confidence)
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


def replayed(heard, check, _progress):
    comparison = Comparison(check)
    for window in heard:
        yield from comparison.revisions(window)
    yield from comparison.closing()


def noting(examples, name, transcript, reference):
    """Return a `with_sound` that also lists its inputs, each with the truth."""
    said = findings.spoken_in(reference).keys
    errors = Alignment.of(findings.spoken_in(transcript).keys, said).misheard
    wrong = {at for each in errors for at in each.heard}
    right = {
        (ours.start, ours.stop, tuple(said[theirs.start : theirs.stop]))
        for ours, theirs, _ in errors
    }

    def with_sound(text, hearing):
        for at in hearing.agreed:
            examples["AGREED"].append(
                (name, at in wrong, sound_evidence.word_inputs(text, hearing, at))
            )
        for each in hearing.disputes:
            misheard = not wrong.isdisjoint(range(*each.candidate[:2]))
            examples["DISPUTED"].append(
                (name, misheard, sound_evidence.dispute_inputs(text, hearing, each))
            )
            if misheard:
                examples["MENDED"].append(
                    (name, each.candidate in right, sound_evidence.mending_inputs(each))
                )
        return sound_evidence.with_sound(text, hearing)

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
    examples, runs = defaultdict(list), []
    for audio in paths:
        reference, base = virgule.load(audio.with_suffix(".txt")), transcribed("base", audio)
        given = {"tiny": transcribed("tiny", audio), "base": base}
        given["strong"] = with_some_errors(reference, base)
        listener = partial(replayed, windows("small", audio))
        for kind, transcript in given.items():
            choice = choose_packs(transcript, "en")
            run = partial(word_findings, transcript, choice, least=LEAST, listener=listener)
            runs.append((audio.stem, kind, transcript, reference, run))
            with patch.object(
                findings, "with_sound", noting(examples, audio.stem, transcript, reference)
            ):
                run()
    if "fit" in sys.argv:
        print(*(f"{name} = {fitted(rows)}" for name, rows in examples.items()), sep="\n")
    tallies = defaultdict(Tally)
    for name, kind, transcript, reference, run in runs:
        # Each recording is judged with weights that were fitted without it.
        unseen = {k: fitted([r for r in rows if r[0] != name]) for k, rows in examples.items()}
        with patch.multiple(sound_evidence, **unseen):
            tallies[kind].add(transcript, reference, run())
    for kind, tally in tallies.items():
        tally.report(kind, rates=(3, 4))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
