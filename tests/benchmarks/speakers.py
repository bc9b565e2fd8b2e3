"""Gives the diarization error rate by spy-der, with a 0.25 s collar and overlap scored.

The input is bare words with no marks, times or turns. Synthetic conversations are real turns of
text, read by flite's voices. Needs the voice model, which `virgule speakers --yes` fetches.

python tests/benchmarks/speakers.py FOLDER_OF_CLIPS CORPUS_FILE
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
import spyder
from material import RATE, references
from measuring import timed

import virgule
from virgule.formats.builder import Builder
from virgule.formats.contract import Input
from virgule.formats.rttm import Turn, read_turns, turns_of
from virgule.speech.downloads import VOICES
from virgule.speech.speakers.diarization import find_speakers

CASTS = [["slt"], ["slt", "rms"], ["awb", "rms"], ["awb", "kal16", "rms", "slt"]]
SECONDS, LONGEST_TURN = 240, 60


def score(name, text, audio, truth):
    builder = Builder()
    builder.add_text(re.sub(r"[,.?!]", "", text).lower())
    transcript, count = builder.build(), len({turn.speaker for turn in truth})
    line = f"{name:22} {count} speaking"
    for given in (None, count):
        work = partial(find_speakers, transcript, audio, count=given, model=VOICES.found())
        found, seconds = timed(work)
        speed = soundfile.info(audio).duration / seconds
        labelled = replace(transcript, words=found.words)
        sides = (
            [(t.speaker, t.start / 1000, t.end / 1000) for t in side]
            for side in (truth, turns_of(labelled))
        )
        error = spyder.DER(*sides, collar=0.25)
        how = "given" if given else f"{speed:.0f}× real time, {len(labelled.speakers)} found"
        line += f"; {how}: {error.der:.1%} (missed {error.miss:.1%}, confused {error.conf:.1%})"
        transcript = replace(transcript, words=found.alignment.words)
    print(line, flush=True)


def synthesise(paragraphs, cast, path):
    random, pieces, truth, texts, elapsed = np.random.default_rng(1), [], [], [], 0
    while elapsed < 1000 * SECONDS:
        texts.append(" ".join(next(paragraphs).text.split()[:LONGEST_TURN]))
        voice = random.choice([v for v in cast if not truth or v != truth[-1].speaker] or cast)
        subprocess.run(["flite", "-voice", voice, "-o", path], input=texts[-1].encode(), check=True)
        samples = soundfile.read(path)[0]
        loud = np.flatnonzero(abs(samples) > 0.01)
        pieces += [samples[loud[0] : loud[-1]], np.zeros(random.integers(RATE // 20, RATE // 2))]
        truth.append(Turn(elapsed, elapsed + 1000 * len(pieces[-2]) / RATE, str(voice)))
        elapsed = truth[-1].end + 1000 * len(pieces[-1]) / RATE
    samples = np.concatenate(pieces)
    soundfile.write(path, samples + random.normal(0, 0.002, len(samples)), RATE)
    return " ".join(texts), path, truth


def main(folder, corpus):
    for rttm in sorted(folder.glob("*.rttm")):
        text = virgule.load(rttm.with_suffix(".txt")).text
        score(rttm.stem, text, rttm.with_suffix(".wav"), read_turns(Input(rttm.read_bytes())))
    documents = references(corpus)
    paragraphs = (paragraph for each in islice(documents, 20) for paragraph in each.paragraphs())
    with tempfile.TemporaryDirectory() as scratch:
        for cast in CASTS:
            score("+".join(cast), *synthesise(paragraphs, cast, Path(scratch) / "talk.wav"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
