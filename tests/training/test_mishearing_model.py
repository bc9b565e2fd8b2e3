import random

import pytest

pytest.importorskip("torch")

from virgule.training.mishearings import AlignedPair, count_confusions, fit_network
from virgule.wording.misheard.model import MishearingModel
from virgule.wording.misheard.text_evidence import sigmoid


def pair(name, heard, said):
    machine = [[word, None, None, None, None] for word in heard.split()]
    document = {"id": name, "recogniser": "any", "machine": machine, "human": [{"text": said}]}
    return AlignedPair(document, "calls")


def test_only_mishearings_that_recur_in_several_recordings_are_kept():
    pairs = [
        pair("a#1", "the whether was bad at see", "The weather was bad at sea."),
        pair("a#2", "the weather was bad at see", "The weather was bad at sea."),
        pair("b#1", "good whether today", "Good weather today."),
    ]
    assert {heard: list(said) for heard, said in count_confusions(pairs).items()} == {
        ("whether",): [("weather",)]
    }


def test_a_network_is_calibrated_and_survives_saving(tmp_path):
    chance = random.Random(0)
    rows = [[chance.random() < 0.5, chance.random()] for _ in range(2000)]
    labels = [chance.random() < (0.8 if row[0] else 0.1) for row in rows]
    confusions = {("see",): {("sea",): 0.25}}
    MishearingModel(confusions, {"word": fit_network(rows, labels)}).save(tmp_path)
    loaded = MishearingModel.load(tmp_path)
    chances = list(map(sigmoid, loaded.networks["word"].logits([[0, 0.5], [1, 0.5]])))
    assert chances == pytest.approx([0.1, 0.8], abs=0.05)
    assert loaded.confusions == confusions
