import random

from virgule.training.labels import UNKNOWN, label_text
from virgule.training.noise import hesitant, misrecognised, unhyphenated
from virgule.training.pairs import label_pair
from virgule.training.sound_alikes import SoundAlikes
from virgule.transcript.conventions import PLAIN
from virgule.transcript.marks import Mark
from virgule.wording.rules import rules_of

WORDS = label_text("We left at dawn. Did you follow us? " * 200, PLAIN)


def test_fillers_and_stutters_are_set_off_by_commas_and_move_no_end_of_a_sentence():
    spoken = hesitant(random.Random(0), WORDS, ["um"])
    fillers = [at for at, word in enumerate(spoken) if word.key == "um"]
    stutters = [at for at in range(1, len(spoken)) if spoken[at - 1].key == spoken[at].key]
    assert fillers
    assert stutters
    assert all(spoken[at].mark == Mark.COMMA and spoken[at - 1].mark for at in fillers)
    assert all(spoken[at - 1].mark == Mark.COMMA for at in stutters)
    ends = [[word.key for word in words if word.mark > Mark.COMMA] for words in (spoken, WORDS)]
    assert ends[0] == ends[1]


def test_simulated_mishearings_sound_alike_and_are_the_only_words_labelled_so():
    texts = [["we lift it down, did you fellow as? The zebra jumps. " * 5]]
    alikes = SoundAlikes(texts, [(("us",), ("bus",))] * 9, rules_of("en"))
    heard = [w for seed in range(4) for w in misrecognised(random.Random(seed), WORDS, alikes)]
    wrong = {word.key for word in heard if word.misheard is True}
    assert {"lift", "down", "fellow", "bus"} <= wrong
    assert not wrong & {"zebra", "jumps"}
    assert {word.key for word in heard if not word.misheard} == {word.key for word in WORDS}


def test_a_split_compound_is_labelled_with_its_hyphens_and_a_stutter_is_not():
    words = unhyphenated(label_text("th-the state-of-the-art, again", PLAIN))
    assert [word.key for word in words if word.hyphen] == ["state", "of", "the"]
    assert [word.key for word in words if word.mark == Mark.COMMA] == ["art"]


def test_a_recognisers_words_take_the_persons_marks_where_the_words_agree():
    pair = {
        "kind": "independent",
        "machine": [[word] for word in "Well the gashes elements burn. in air".split()],
        "human": [{"text": "Well, the gaseous elements burn in air."}],
    }
    words, mishearings = label_pair(pair, PLAIN)
    assert mishearings == [(("gaseous",), ("gashes",))]
    assert [word.key for word in words if word.misheard] == ["gashes"]
    assert [word.mark for word in words[:5]] == [Mark.COMMA, UNKNOWN, UNKNOWN, 0, 0]
    corrected = label_pair(pair | {"kind": "corrected"}, PLAIN)
    assert {word.mark for word in corrected.words} == {UNKNOWN}
