"""Refitting trust, on a small corpus made from the demo's text."""

import itertools
import json
import lzma

import numpy as np
import pytest

from machine_marks import stopped_at_pauses
from support import interview, run_virgule
from virgule.training import trust_samples
from virgule.training.corpus import is_development

TEXT = " ".join(interview())
TURNS = [{"speaker": None, "text": TEXT}]


def store(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".jsonl.xz").write_bytes(lzma.compress(json.dumps(document).encode()))


@pytest.fixture
def corpus(tmp_path):
    """The two-stage recogniser's marks are poor, and the other's are the person's own."""
    name = next(filter(is_development, map(str, itertools.count())))
    for source in trust_samples._PEOPLE:
        store(tmp_path / "train/en" / source, {"id": name, "turns": TURNS})
    for source in trust_samples._PAIRS:
        poor = "vendors" in source
        words = (stopped_at_pauses(TEXT) if poor else TEXT).split()
        pair = {"id": "call", "kind": "independent", "recogniser": "amazon" if poor else "whisper"}
        pair |= {"machine": [[word, None, None, None, None] for word in words], "human": TURNS}
        store(tmp_path / "pairs/en" / source, pair)
    return tmp_path


def test_marks_that_are_right_more_often_are_trusted_more(corpus):
    done = run_virgule("fit-trust", "--corpus", corpus, "-o", corpus / "trust.json")
    assert done.returncode == 0, done.stderr
    marks = np.array(json.loads((corpus / "trust.json").read_text())["marks"])
    _, poor, good = marks[:, 2, 0]  # For no mark, where the text has a full stop.
    assert good < poor


def test_a_missing_source_is_named(tmp_path):
    done = run_virgule("fit-trust", "--corpus", tmp_path, "-o", tmp_path / "trust.json")
    assert done.returncode == 1 and "the corpus lacks it" in done.stderr


def test_eval_scores_pairs_as_they_come(corpus):
    done = run_virgule("eval", corpus / "pairs/en/earnings21-vendors.jsonl.xz", "--json")
    scores = {each["name"].split(", ")[1]: each["marks"]["f1"] for each in json.loads(done.stdout)}
    assert list(scores) == ["its own marks", "restored as it comes", "restored"]
    assert scores["restored as it comes"] > scores["its own marks"] + 20
