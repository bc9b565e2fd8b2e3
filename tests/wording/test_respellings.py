import pytest

from virgule.formats.text import read_text
from virgule.transcript.edit import Edit, Origin
from virgule.wording.misheard.findings import spoken_in
from virgule.wording.misheard.respellings import Respellings


def typed(old, new, **fields):
    was, now = ([word._replace(**fields) for word in read_text(text).words] for text in (old, new))
    return Edit(0, was, now, Origin.TYPING)


def offered(respellings, text):
    spoken = spoken_in(read_text(text))
    return [(spoken.keys[each.start], each.text) for each in respellings(spoken)]


@pytest.mark.parametrize(
    ("old", "new", "text", "wanted"),
    [
        ("Novac,", "Novak,", "Novac met novac's son.", ["Novak", "Novak's"]),
        ("Blue Stone", "Bluestone", "At Blue Stone, a blue. Stone walls", ["Bluestone"]),
        ("cooper netties", "Kubernetes", "we run cooper netties", ["Kubernetes"]),
        ("Mark", "Marc", "I told Mark to mark it.", ["Marc"]),
        ("metforman", "metformin", "Metforman helps.", ["Metformin"]),
        ("there", "their", "It is over there.", []),
        ("walk", "walked", "We walk home.", []),
        ("Novac", "he", "I saw Novac.", []),
        ("novac", "Novac", "I saw novac.", []),
    ],
)
def test_names_and_terms_are_followed_but_not_slips_or_edits(old, new, text, wanted):
    respellings = Respellings()
    respellings.follow(typed(old, new), stands=True)
    assert [text for _, text in offered(respellings, text)] == wanted


def test_two_steps_end_in_the_second_and_undo_takes_each_back():
    respellings, first, second = Respellings(), typed("Novac", "Nova"), typed("Nova", "Novak")
    respellings.follow(first, stands=True)
    assert "novac" in respellings.follow(second, stands=True)
    assert offered(respellings, "Ask Novac.") == [("novac", "Novak")]
    respellings.follow(second, stands=False)
    respellings.follow(first, stands=False)
    assert offered(respellings, "Ask Novac.") == []


def test_changing_a_word_back_ends_what_an_earlier_document_taught():
    respellings = Respellings([("Novac", "Novak")])
    assert offered(respellings, "Ask Novac.") == [("novac", "Novak")]
    respellings.follow(typed("Novak", "Novac"), stands=True)
    assert offered(respellings, "Ask Novac.") == []


def test_a_spelling_that_is_off_the_record_is_not_offered_on_it():
    respellings = Respellings()
    respellings.follow(typed("Novac", "Novak", off_record=True), stands=True)
    assert (offered(respellings, "Ask Novac."), respellings.terms) == ([], [])


def test_an_ordinary_word_is_followed_only_beside_the_same_neighbour():
    respellings, words = Respellings(), read_text("I have chest pain today").words
    edit = Edit(2, [words[2]._replace(text="test")], [words[2]], Origin.TYPING)
    respellings.follow(edit, True, words)
    assert offered(respellings, "We have test data on the test pain.") == [("test", "chest pain")]
