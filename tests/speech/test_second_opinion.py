"""Most of these script the recogniser, so that what is right does not hang on its close calls."""

import random
from contextlib import nullcontext
from itertools import pairwise, product
from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pytest

from virgule.formats.text import read_text
from virgule.speech import second_opinion as listening
from virgule.speech.recognise.recogniser import HeardWord
from virgule.speech.recognise.stream import Heard
from virgule.speech.second_opinion import Comparison
from virgule.suggest.packs.choice import Choice
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word
from virgule.wording.misheard.findings import Snapshot, WordCheck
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


def findings(given, *heard, choice=None):
    def listener(check, _progress):
        comparison, start = Comparison(check), 0
        for text in heard:
            yield from comparison.revisions(part := window(text, start))
            start = part.until
        yield from comparison.closing()

    found = word_findings(read_text(given), choice, listener=listener)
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


def test_the_sound_does_not_vouch_for_another_spelling_of_a_name(pack):
    said = "I met Novatski. Then Novatski told me. We asked Novatski to sign. Did Novatsky sign it?"
    assert ("Novatsky", "Novatski") in findings(said, said, choice=Choice(pack))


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


def windows_heard(monkeypatch, views, passages=None):
    """Check timed words in windows of 100. Return each one's first word, and the words done."""
    said = list(map("".join, product(ascii_lowercase, "bcdfgjklnp", "aeiostuwyz")))
    words = [Word(n, text, start=300 * n, end=300 * n + 300) for n, text in enumerate(said)]
    firsts = []

    def recognise(*_, start, stop, **__):
        for first in range(start // 300, last := min(stop // 300, len(said)), 100):
            firsts.append(first)
            yield window(" ".join(said[first : min(first + 100, last)]), 300 * first)

    monkeypatch.setattr(listening, "recognise", recognise)
    monkeypatch.setattr(listening, "streamed", lambda *_: nullcontext())
    check = WordCheck(Snapshot.untagged(Transcript(words)))
    revisions = listening.second_opinion(
        check,
        None,
        None,
        passages=passages,
        in_view=lambda: views[min(len(firsts), len(views) - 1)],
    )
    return firsts, {at for each in list(revisions) for at in each.passed}


def test_listening_follows_the_view_and_then_does_the_rest_once(monkeypatch):
    firsts, done = windows_heard(monkeypatch, [1000, 1000, 2200])
    assert [round(first, -2) for first in firsts[:4]] == [1000, 1100, 2200, 2300]
    assert done == set(range(2600)) and len(firsts) <= 26 + 4


def test_only_the_passages_that_are_left_are_listened_to(monkeypatch):
    firsts, done = windows_heard(monkeypatch, [0], [range(500, 580), range(2520, 2600)])
    assert [round(first, -2) for first in firsts] == [500, 2500]
    assert done == {*range(500, 580), *range(2520, 2600)}
