import random

import pytest

from virgule.formats.text import read_text
from virgule.suggest.packs.choice import Choice
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.wording.glossary import Term
from virgule.wording.misheard.report import word_findings

MEETING = "I met Novatski in March. Then Novatski told me about it. We asked Novatski to sign. "


def offers(text, pack, **options):
    transcript = read_text(text) if isinstance(text, str) else text
    found = word_findings(transcript, Choice(pack), **options)
    return {each.runner_up: each.replacement for _, each in found}


@pytest.mark.parametrize(
    ("text", "heard", "meant"),
    [
        (MEETING + "Did Novatsky sign it?", "Novatsky", "Novatski"),
        ("The doctor gave her anti biotics for it.", "anti biotics", "antibiotics"),
        ("Anti biotics did not help her.", "Anti biotics", "Antibiotics"),
        ("THE DOCTOR GAVE HER ANTI BIOTICS FOR IT.", "ANTI BIOTICS", "ANTIBIOTICS"),
        ("She lost her left air POD on the train.", "air POD", "AirPod"),
    ],
)
def test_a_replacement_is_offered_in_the_case_of_its_place(pack, text, heard, meant):
    assert offers(text, pack)[heard] == meant


def test_the_usual_spelling_of_a_name_does_not_give_way_to_a_slip(pack):
    assert "Novatsky" not in offers(MEETING + "Did Novatsky sign it?", pack, least=0.02).values()


def test_british_spelling_is_no_mishearing(pack):
    text = "My neighbour did not realise that the colour of the theatre had changed."
    assert offers(text, pack, least=0.2) == {}


def test_a_glossary_term_is_not_doubted(pack):
    text = "we asked the xorblatt team to send it over"
    assert "xorblatt" in " ".join(offers(text, pack, least=0.02))
    assert "xorblatt" not in " ".join(offers(text, pack, least=0.02, terms=[Term("Xorblatt")]))


def test_a_speakers_name_is_not_doubted_and_is_offered_for_another_spelling(pack):
    transcript = read_text("thank you novatski for coming and I hope that Novatsky can stay")
    transcript.words[:] = [word._replace(speaker="NOVATSKI") for word in transcript.words]
    found = offers(transcript, pack, least=0.05)
    assert found["Novatsky"] == "Novatski" and "novatski" not in " ".join(found)


def test_a_name_that_is_off_the_record_is_never_offered(pack):
    transcript = read_text(MEETING + "Did Novatsky sign it?")
    transcript.words[:] = [w._replace(off_record=w.text == "Novatski") for w in transcript.words]
    assert "Novatski" not in offers(transcript, pack, least=0.02).values()


def test_findings_never_overlap_and_can_all_be_accepted_whatever_the_text(pack):
    chance = random.Random(0)
    tokens = (
        "to day - -- the [music] “foam” (cucl) a's 3.5 ♪ é 好 wh- \n\n x-ray a.m. ' Ab- ß".split(
            " "
        )
    )
    for _ in range(25):
        transcript = read_text(" ".join(chance.choices(tokens, k=chance.randrange(25))))
        found = word_findings(transcript, Choice(pack), least=0.02)
        covered = [at + step for at, each in found for step in range(each.length)]
        assert covered == sorted(set(covered))
        if found:
            assert decide(transcript, accepted(found), Origin.BULK).new
