"""Names, mishearings and habits are learned at once, and each can be switched off."""

import numpy as np
import pytest

import virgule
from support import read
from virgule.learning import lessons, store
from virgule.learning.corrections import Correction
from virgule.learning.database import opened
from virgule.learning.habits import Answer, settled
from virgule.learning.personal_pack import personalised
from virgule.suggest.decode.habits import places
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.stretch import Stretch
from virgule.wording.misheard.report import word_findings

LIST = "we bought apples pears plums and figs at the market"


def decided(left, before, after, right, outcome, aspect="mark", suggested=None, times=1):
    with opened() as database:
        for _ in range(times):
            number = database.execute("SELECT count(*) FROM corrections").fetchone()[0]
            row = Correction(aspect, outcome, number, before, after, left, right, None, suggested)
            store.add_correction(database, store.Provenance("a", "Default", "en"), row, 0)


def listed(pack):
    with opened() as database:
        return {each.text: each.key for each in lessons.lessons(database, "Default", [pack])}


def switch_off(key):
    with opened() as database:
        lessons.switch(database, "Default", key, on=False)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We sell nuts, dried figs and tea.", {"figs": "serial"}),
        ("Well, Tom and Ann left.", {"Well,": "after well", "Tom": "before and"}),
        ("It rained, hard and we left.", {"hard": "before and"}),
        ("So it was, um, cold.", {"So": "after so", "was,": "fillers", "um,": "fillers"}),
        ("It was so the the end.", {"was": "before so", "the": "repeats"}),
        ("It was you know cold.", {"was": "round you know", "know": "round you know"}),
    ],
)
def test_places_are_told_apart(text, found):
    words = read(text).words
    scores = np.eye(10)[[0] * len(words)] * 9
    named = places(Stretch(words, 0, range(len(words))), scores, "en")
    assert {word.text: place for word, place in zip(words, named, strict=True) if place} == found


@pytest.mark.parametrize(
    ("place", "answers", "habit"),
    [
        ("after so", "NNNN", None),
        ("after so", "ccccccNNNNN", False),
        ("after so", "NNcNNN", None),
        ("after so", "NNNNNC", False),
        ("after so", "NNNNNCC", None),
        ("after so", "ccccc", None),
        ("after so", "cCcCC", True),
        ("before and", "cCcCc", None),
        ("serial", "ccccc", True),
    ],
)
def test_five_like_answers_settle_a_habit(place, answers, habit):
    """`c` is a comma and `n` none. A capital overruled the model."""
    assert settled(place, (Answer(each in "cC", each.isupper()) for each in answers)) is habit


def test_five_rejected_serial_commas_settle_it_until_it_is_switched_off(pack):
    decided("I had eggs,", "toast", "toast", "and tea", "rejected", suggested=",", times=4)
    assert not listed(pack)
    decided("I had eggs,", "toast", "toast", "and tea", "rejected", suggested=",")
    assert "pears, plums and figs" in virgule.restore(LIST)
    switch_off(listed(pack)["No comma before the last item of a list"])
    assert personalised(pack) is pack


@pytest.mark.parametrize(("after", "outcome"), [("So,", "typed"), ("So", "rejected")])
def test_the_comma_after_an_opening_so_is_a_habit_either_way(after, outcome):
    decided("We left.", "So", after, "it goes", outcome, suggested=",", times=5)
    assert virgule.restore("so what did you do next").startswith(f"{after} what")


def test_the_commands_know_a_corrected_name_at_once(pack):
    decided("we use", "zorblat", "ZorBlat", "here", "typed", "case")
    assert "ZorBlat" in virgule.restore("i think the zorblat ladder is broken")
    switch_off(listed(pack)["ZorBlat"])
    assert "ZorBlat" not in virgule.restore("i think the zorblat ladder is broken")


def test_a_mended_word_teaches_its_inner_capital(pack):
    decided("we use", "sore blat,", "ZorBlat,", "here", "typed", "words")
    decided("ask", "well", "Will", "now", "typed", "words")
    assert "ZorBlat" in virgule.restore("i think the zorblat ladder is broken")
    assert "Will" not in listed(pack)


def test_terms_in_small_letters_are_listed_after_the_names(pack, monkeypatch):
    monkeypatch.setitem(vars(pack), "terms", ["cabinet", "Covid", "minister", "Module"])
    with opened() as database:
        found = lessons.lessons(database, "Default", [pack])
        assert [(each.topic.name, each.text) for each in found] == [
            ("NAME", "Covid"),
            ("NAME", "Module"),
            ("SMALL", "cabinet"),
            ("SMALL", "minister"),
        ]
        lessons.switch(database, "Default", found[2].key, on=False)
        assert "cabinet" not in lessons.Taught(database, "Default").for_pack(pack).terms


def test_a_mishearing_is_kept_until_it_is_refused_or_switched_off(pack):
    def heard():
        with opened() as database:
            return lessons.mishearings(database, "Default")

    decided("in", "lis bon,", "Lisbon,", "", "typed", "words")
    decided("the", "gashes", "gaseous", "", "replace_all", "words")
    assert heard() == [("lis bon", "Lisbon"), ("gashes", "gaseous")]
    decided("two", "gashes", "gashes", "", "rejected", "words", "gaseous")
    switch_off(listed(pack)["lis bon → Lisbon"])
    assert heard() == []


def test_a_mended_name_takes_the_capital_that_it_is_given_next(pack):
    decided("a farm near", "lis bon", "lisbon", "", "accepted", "words")
    decided("We left.", "lisbon", "Lisbon", "", "accepted", "case")
    assert "lis bon → Lisbon" not in listed(pack)
    decided("a farm near", "lisbon,", "Lisbon,", "", "accepted", "case")
    assert "lis bon → Lisbon" in listed(pack)


def test_a_learned_name_is_not_taken_for_a_misheard_word(pack):
    def doubted():
        text = read("so yesterday we cooked rice and onions at zorblat hall and we were late")
        found = word_findings(text, choose_packs(text, personalise=personalised), least=0.02)
        return [text.words[each.position].text for each in found]

    assert "zorblat" in doubted()
    decided("we met at", "zorblat", "ZorBlat", "hall", "typed", "case")
    assert "zorblat" not in doubted()
