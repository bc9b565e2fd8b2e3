import json
import lzma
import random
import subprocess
import sys

import numpy as np
import pytest

import virgule
from virgule.suggest.taggers import ngram_model as lm
from virgule.training.ngram import estimate

SENTENCES = ["Well, we went to Paris.", "Did you see NASA?", "It was cold, but we stayed."]
RECIPE = 'kind = "ngram"\nlanguage = "en"\nname = "Tiny"\nwords = 9000\nsources = { talk = 1 }\n'


def test_after_any_history_the_probabilities_sum_to_one():
    rng = np.random.default_rng(0)
    tokens = rng.zipf(1.5, 3000).clip(1, 12).astype(np.uint64)
    model, vocabulary = estimate([], tokens), np.arange(1, 13, dtype=np.uint64)
    for history in rng.integers(1, 13, (200, 3)).tolist():
        packed = np.array([history[0] << 32 | history[1] << 16 | history[2]], dtype=np.uint64)
        total = np.exp(model.log_probability(lm.followed_by(packed, vocabulary))).sum()
        assert total == pytest.approx(1, abs=1e-4)


def test_the_pack_trains_without_torch_and_restores_its_corpus(tmp_path):
    text = " ".join(random.Random(0).choices(SENTENCES, k=200))
    (tmp_path / "train/en").mkdir(parents=True)
    with lzma.open(tmp_path / "train/en/talk.jsonl.xz", "wt") as file:
        json.dump({"id": "talk", "turns": [{"text": text}]}, file)
    (tmp_path / "tiny.toml").write_text(RECIPE)
    program = "import sys; sys.modules['torch'] = None; import virgule.__main__"
    arguments = ["train", "tiny.toml", "--corpus", ".", "-o", "pack"]
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, check=True)
    raw = "did you see nasa well we went to paris it was cold but we stayed"
    restored = "Did you see NASA? Well, we went to Paris. It was cold, but we stayed."
    assert virgule.restore(raw, model=tmp_path / "pack") == restored
