import random

import pytest

from virgule.transcript.history import History
from virgule.transcript.matching import matched
from virgule.transcript.text_edits import retype
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def some_words(dice, count):
    return [f"w{dice.randrange(40)}x{at % 7}" for at in range(count)]


@pytest.mark.parametrize("seed", range(10))
def test_the_steps_cover_both_texts_in_order(seed):
    dice = random.Random(seed)
    old = some_words(dice, dice.randrange(900))
    parts = [old[at : at + 70] for at in range(0, len(old), 70)] + [some_words(dice, 30)]
    new = [word for part in dice.sample(parts, len(parts) * 3 // 4) for word in part]
    steps = list(matched(old, new))
    assert [word for step in steps for word in old[step.old]] == old
    assert [word for step in steps for word in new[step.new]] == new
    assert all(old[step.old] == new[step.new] for step in steps if step.same)


def test_a_corrected_copy_that_is_pasted_over_a_long_text_keeps_every_time():
    texts = some_words(random.Random(1), 2000)
    words = [Word(at, text, " ", 400 * at, 400 * at + 300) for at, text in enumerate(texts)]
    transcript = Transcript(list(words))
    corrected = ["a b" if at % 25 == 3 else text for at, text in enumerate(texts)]
    History(transcript).apply(retype(transcript, 0, 1, " ".join(corrected) + " "))
    kept = [(word.text, word.start) for word in transcript.words if word.text not in "ab"]
    assert kept == [(word.text, word.start) for word in words if word.id % 25 != 3]
