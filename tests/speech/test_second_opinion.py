"""Most of these script the recogniser, so that what is right does not hang on its close calls."""

import random
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from virgule.formats.text import read_text
from virgule.speech.recognise.recogniser import HeardWord
from virgule.speech.recognise.stream import Heard
from virgule.speech.second_opinion import Comparison
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import word_key
from virgule.wording.misheard.report import word_findings

SAID = "We rowed out past the pier. The tide was turning, so we waited there for 15 minutes."


def window(text, start=0):
    """Each word takes 0.3 s, and `|` is four seconds of silence."""
    words, frames = [], []
    for each in text.split():
        if each != "|":
            words.append(HeardWord(each, start, start + 300, -0.05, 0.95))
            frames += range(start // 10, start // 10 + 30)
        start += 4000 if each == "|" else 300
    said = {word_key(word.text) for word in words}

    def score(texts, _language):
        return [HeardWord(t, 0, 0, -0.05 if word_key(t) in said else -8, 0) for t in texts]

    sound = SimpleNamespace(frames=np.array(frames), voiced=np.ones(len(frames), bool))
    return Heard(words, "en", start, SimpleNamespace(window=sound, score=score))


def findings(given, *heard):
    def listener(check, _progress):
        comparison, start = Comparison(check), 0
        for text in heard:
            yield from comparison.revisions(part := window(text, start))
            start = part.until
        yield from comparison.closing()

    found = word_findings(read_text(given), None, listener=listener)
    return [
        (each.runner_up, "" if each.kind is Rewording.INVENTED else each.replacement)
        for _, each in found
    ]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (SAID, []),
        (SAID.replace("tide", "tied"), [("tied", "tide")]),
        (SAID.replace("past the pier", "pasta peer"), [("pasta peer.", "past the pier")]),
        (SAID.replace("We rowed", "Wee road"), [("Wee road", "We rowed")]),
        (SAID.replace("15", "50"), [("50", "15")]),
        (SAID.replace("15", "fifteen").replace("so we", "so, um, we we"), []),
    ],
)
def test_what_is_heard_instead_is_offered_but_not_another_style(given, wanted):
    assert findings(given, SAID) == wanted


def test_a_sentence_over_silence_is_offered_for_removal():
    given = SAID.replace("pier.", "pier. It is a lovely day.") + " Thank you."
    assert findings(given, SAID.replace("pier.", "pier. |")) == [
        ("It is a lovely day.", ""),
        ("Thank you.", ""),
    ]


def test_words_that_the_second_recogniser_passed_over_are_left():
    assert findings(SAID.replace("pier.", "pier. Yes, we did."), SAID) == []


def test_a_loop_that_was_really_said_is_withdrawn():
    chant = "We rowed out. " + "Pull on the oar. " * 5 + "Then we left."
    assert len(word_findings(read_text(chant), None)) == 1
    assert findings(chant, chant) == []


def test_windows_are_placed_in_a_long_text_with_no_times_wherever_they_are_cut():
    chance = random.Random(0)
    vocabulary = [a + b + c for a in "bdklp" for b in "aiou" for c in "stn"]
    for _ in range(5):
        said = [vocabulary[at % 7 + 7 * chance.randrange(8)] for at in range(900)]
        wrong = range(chance.randrange(40, 60), 900, 71)
        given = ["zebra" if at in wrong else word for at, word in enumerate(said)]
        cuts = [0, *range(chance.randrange(30, 90), 870, 83), 900]
        heard = [" ".join(said[a:b]) for a, b in pairwise(cuts)]
        assert findings(" ".join(given), *heard) == [("zebra", said[at]) for at in wrong]
