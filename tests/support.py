"""Helpers that tests of several packages share."""

import itertools
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from virgule.formats.contract import Input, Options
from virgule.formats.reader import read_input
from virgule.formats.registry import format_named
from virgule.formats.timestamps import write_stamp
from virgule.formats.writer import rendered
from virgule.storage import bundled
from virgule.transcript.history import History
from virgule.transcript.text_edits import retype

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared material is absent")


def read(content, suffix=""):
    """Read text or bytes as a file's content would be."""
    data = content if isinstance(content, bytes) else content.encode()
    return read_input(Input(data, suffix)).transcript


def write(transcript, name, **options):
    return rendered(transcript, format_named(name), Options(**options))


def texts(transcript):
    return [word.text for word in transcript.words if word.text]


def shown(transcript):
    return transcript.shown_text(0, len(transcript.paragraph_starts))


def replace_text(transcript, old, new, history=None):
    """Type `new` over the first `old`."""
    before = shown(transcript)
    assert old in before
    edit = retype(transcript, 0, len(transcript.paragraph_starts), before.replace(old, new, 1))
    (history or History(transcript)).apply(edit)
    return transcript


def bare(text):
    """Strip marks and case, as a recogniser's raw output lacks them."""
    return re.sub(r"[,.?!]", "", text).lower()


def interview():
    """The demo's script, a turn a line, without its speakers."""
    lines = (bundled("resources") / "demo/script.txt").read_text("utf-8").splitlines()
    return [line.split(": ", 1)[1] for line in lines]


def timed(text, speaker=None, start=0):
    """Write jsonl in which each word takes 300 ms, and the next begins 50 ms later."""
    return "".join(
        json.dumps(
            {"text": word, "start": at / 1000, "end": (at + 300) / 1000}
            | ({"speaker": speaker} if speaker else {})
        )
        + "\n"
        for word, at in zip(text.split(), itertools.count(start, 350), strict=False)
    )


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def run_virgule(*arguments, **options):
    command = [sys.executable, "-m", "virgule", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def subrip(*cues):
    """Write an SRT file whose cues last 2.9 s each, from the first second on."""
    return "".join(
        f"{n + 1}\n{write_stamp(1000 + 3000 * n, ',')} --> {write_stamp(3900 + 3000 * n, ',')}\n"
        f"{text}\n\n"
        for n, text in enumerate(cues)
    )
