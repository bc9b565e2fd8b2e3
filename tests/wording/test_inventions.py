import random

import pytest

from virgule.formats.text import read_text
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.wording.misheard.report import word_findings

SPEECH = "We rowed out past the pier and waited for the tide to turn."
LATER = " ".join(f"Then boat number {n} came in with its catch." for n in range(9))


def cleaned(text):
    transcript = read_text(text)
    if found := word_findings(transcript, None):
        edit = decide(transcript, accepted(found), Origin.BULK)
        transcript.splice(edit.start, len(edit.old), edit.new)
    return transcript.text, len(found)


@pytest.mark.parametrize(
    ("text", "left", "count"),
    [
        (f"{SPEECH} {'It is cold today. ' * 6}We left.", f"{SPEECH} It is cold today. We left.", 1),
        (f"{'It was late. ' * 5}It was over.", "It was late. It was over.", 1),
        (f"Come in today. {'It is cold today. ' * 5}", "Come in today. It is cold today.", 1),
        (f"we saw {'the ' * 30}boat", "we saw the boat", 1),
        (f"{SPEECH} Subtitles by the Harbour community", SPEECH, 1),
        (f"{SPEECH} Thanks for watching! Captions by Sea Ltd", SPEECH, 2),
        (f"{SPEECH} Thank you for watching. {LATER}", f"{SPEECH} {LATER}", 1),
        (f"{SPEECH} {'Thanks for watching! ' * 8}", SPEECH, 1),
        ("Wir gingen heim. Untertitel im Auftrag des Senders, 2020", "Wir gingen heim.", 1),
        ("我们回家了。" + "他在门口等着。" * 6, "我们回家了。他在门口等着。", 1),
    ],
)
def test_each_invention_goes_as_one_suggestion(text, left, count):
    assert cleaned(text) == (left, count)


@pytest.mark.parametrize(
    "text",
    [
        "No, no, no, no, I never took it.",
        "You can do this. You can do this. You can do this.",
        f"{SPEECH} Thanks for watching!",
        f"I said thanks for watching the dog. {LATER}",
        "The film has subtitles by a friend of mine.",
        "♪ " + "row the boat ashore " * 6 + "♪",
        "The code is 0 0 0 0 0 0 0 0 0 0 0 0 7.",
    ],
)
def test_what_people_say_is_left(text):
    assert cleaned(text) == (text, 0)


def test_a_loop_of_any_length_leaves_one_copy_and_all_around_it():
    chance = random.Random(0)
    for _ in range(40):
        words = [f"w{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
        chance.shuffle(words)
        length = chance.randint(3, 30)
        before, phrase, after = words[:5], words[5 : 5 + length], words[5 + length :]
        looped = " ".join([*before, *phrase * chance.randint(4, 20), *after])
        assert cleaned(looped) == (" ".join(words), 1)
