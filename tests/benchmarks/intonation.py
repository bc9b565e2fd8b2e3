"""Tests whether pitch and loudness add to the tagger's scores, on real speech.

Weights are fitted on all clips but one and tried on that one, in turn. A control that is given
only a constant shows what mere recalibration gains.

python tests/benchmarks/intonation.py FOLDER_OF_CLIPS
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import virgule
from virgule.evaluation.comparison import Conditions, stripped
from virgule.speech.align.aligner import align
from virgule.speech.intonation import intonation_features
from virgule.speech.sound import listening_to
from virgule.suggest.decode.pauses import timing_features
from virgule.suggest.packs.head import FAMILIES, IN_FAMILY, MARKS, softmax
from virgule.suggest.packs.pack import installed_pack
from virgule.suggest.stretch import Stretch
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import unwatched
from virgule.transcript.marks import mark_after

PENALTY = 5


def examples(text, audio):
    """Return the tagger's scores with pauses, the features, and the true family of each mark."""
    transcript, pack = virgule.load(text), installed_pack("en")
    words = align(transcript, audio).words
    if (timed := text.with_suffix(".words.json")).exists():
        rows = json.loads(timed.read_text())["words"]
        words = [
            word._replace(start=round(1000 * start), end=round(1000 * end))
            for word, (_, start, end, _) in zip(words, rows, strict=True)
        ]
    bare = stripped(replace(transcript, words=words), Conditions()).words
    stretch = Stretch(bare, 0, range(len(bare)))
    scores = np.log(softmax(load_tagger(pack).score(stretch)[:, MARKS]) @ IN_FAMILY + 1e-9)
    scores += timing_features(stretch) @ pack.head.timing
    with listening_to(audio, unwatched) as sound:
        features = intonation_features(bare, sound)
    marks = {word.id: mark_after(word.text).family for word in words}
    return scores, features, np.array([FAMILIES.index(marks[word.id]) for word in bare])


def fitted(scores, features, truth):
    weights = np.zeros((features.shape[1], len(FAMILIES)))
    for _ in range(500):
        errors = softmax(scores + features @ weights) - np.eye(len(FAMILIES))[truth]
        weights -= (features.T @ errors + PENALTY * weights) / len(truth)
    return weights


def held_out(clips, inputs):
    for number, (scores, features, _) in enumerate(clips):
        others = [
            np.concatenate(each) for each in zip(*clips[:number], *clips[number + 1 :], strict=True)
        ]
        weights = fitted(others[0], inputs(others[1]), others[2])
        yield softmax(scores + inputs(features) @ weights)


def main(folder):
    recordings = [path for path in sorted(folder.iterdir()) if path.suffix in (".wav", ".mp3")]
    # The LJ Speech clip was joined from pieces, with pauses that give the marks away.
    clips = [examples(p.with_suffix(".txt"), p) for p in recordings if "ljspeech" not in p.name]
    truth = np.concatenate([clip[2] for clip in clips])
    print(
        f"{len(clips)} clips, {len(truth)} words; none, comma, stop, question: {np.bincount(truth)}"
    )
    losses = {}
    for name, inputs in {
        "as shipped": lambda features: features[:, :0],
        "constant": lambda features: np.ones((len(features), 1)),
        "intonation": lambda features: np.c_[np.ones(len(features)), features],
    }.items():
        shares = np.concatenate(list(held_out(clips, inputs)))
        chosen, losses[name] = shares.argmax(axis=1), -np.log(shares[np.arange(len(truth)), truth])
        right = (chosen == truth) & (truth > 0)
        f1 = 200 * right.sum() / ((chosen > 0).sum() + (truth > 0).sum())
        questions = right[truth == len(FAMILIES) - 1].sum()
        print(
            f"{name:11} log loss {losses[name].mean():.3f}  mark F1 {f1:.1f}  questions {questions}"
        )
    gains = losses["constant"] - losses["intonation"]
    means = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    print("gain over the constant, 95% interval:", np.percentile(means, [2.5, 97.5]).round(3))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
