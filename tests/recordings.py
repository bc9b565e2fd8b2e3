"""Cuts of the demo interview, whose words, times and speakers are known, and the models."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile

import virgule
from virgule.errors import VirguleError
from virgule.speech.recognise.models import MODELS
from virgule.speech.sound import listening_to
from virgule.storage import bundled, user_folder
from virgule.tasks import unwatched

DEMO = bundled("resources") / "demo"
RATE = 16_000
_IN_CI = os.environ.get("CI") == "true"


@cache
def _demo():
    with listening_to(DEMO / "interview.opus", unwatched) as sound:
        samples = sound.resampled(range(sound.frames), RATE)
    return samples, list(virgule.load(DEMO / "interview.jsonl").paragraphs())


def turn(number):
    """Return one turn's samples, and its words with times from the start of those."""
    samples, turns = _demo()
    start, end = max(turns[number].start - 250, 0), turns[number].end + 250
    words = [w._replace(start=w.start - start, end=w.end - start) for w in turns[number].words]
    return samples[start * RATE // 1000 : end * RATE // 1000], words


def write_recording(path, *parts):
    """Join turns, given by number, and other samples. Return the turns' words with their times."""
    pieces, words, elapsed = [], [], 0
    for part in parts:
        samples, own = turn(part) if isinstance(part, int) else (part, [])
        words += [w._replace(start=w.start + elapsed, end=w.end + elapsed) for w in own]
        pieces.append(samples)
        elapsed += 1000 * len(samples) // RATE
    soundfile.write(path, np.concatenate(pieces), RATE)
    return words


def write_drowned(path):
    """Write a short turn under noise that is louder than it, and return its words."""
    samples, words = turn(2)
    noise = np.random.default_rng(0).normal(0, 1.41 * samples.std(), len(samples))
    soundfile.write(path, (samples + noise) / 2, RATE)
    return words


def music(seconds):
    time = np.arange(RATE // 2) / RATE
    roots = np.random.default_rng(0).choice([196, 220, 262, 294, 330], 2 * seconds)
    chords = [
        sum(np.sin(2 * np.pi * root * n * time) / n for n in (1, 1.5, 2, 3)) for root in roots
    ]
    return 0.1 * np.concatenate(chords * np.exp(-3 * time))


def text_of(words):
    return " ".join(word.text for word in words)


def on_time(found, expected):
    """The share of the words that start within 0.2 s of where they should."""
    pairs = zip(found, expected, strict=True)
    return np.mean([a.start is not None and abs(a.start - b.start) <= 200 for a, b in pairs])


@cache
def _whisper():
    """Download the tiny model as a user does. CI does so on every run; other runs keep it."""
    cache_folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if _IN_CI:
        cache_folder = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, cache_folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIRGULE_HOME", str(cache_folder / "virgule-tests"))
        try:
            return MODELS["tiny"].found() or MODELS["tiny"].fetch()
        except VirguleError as error:
            return error


def tiny_whisper():
    """Return the tiny model's folder. Without it, a test is skipped, but fails in CI."""
    if isinstance(folder := _whisper(), VirguleError):
        (pytest.fail if _IN_CI else pytest.skip)(str(folder))
    return folder


def install_tiny_whisper():
    """Make the tiny model one that this test's user has downloaded."""
    folder = tiny_whisper()
    shutil.copytree(folder, user_folder("downloads") / folder.name, dirs_exist_ok=True)
