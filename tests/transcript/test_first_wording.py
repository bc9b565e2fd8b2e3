"""The first wording survives every edit, and only its deleted words leave, in a verbatim export."""

import random

import pytest

import virgule
from support import read, replace_text, shown, subrip, texts, timed, write
from virgule.formats.project_file import project_bytes
from virgule.interviews.passages import marking
from virgule.project.document import Document
from virgule.transcript.checked import is_checked
from virgule.transcript.clipboard import Cuttings, with_cutting
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.first_wording import first_words, rewritten
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.suggestion import Aspect, Placed, Rewording, Suggestion
from virgule.transcript.text_edits import retype
from virgule.transcript.tokens import word_key
from virgule.transcript.verbatim import verbatim_words


def edited(text, *changes, suffix=""):
    transcript = read(text, suffix)
    for old, new in changes:
        replace_text(transcript, old, new)
    return transcript


def verbatim(transcript, name="txt"):
    return write(transcript, name, verbatim=True).strip()


def mark(transcript, phrase, **marks):
    start = texts(transcript).index(phrase.split()[0])
    span = range(start, start + len(phrase.split()))
    History(transcript).apply(marking(transcript, span, **marks))
    return span


@pytest.mark.parametrize(
    ("text", "changes", "first"),
    [
        ("Um, we left.", [("Um, we", "We")], "Um, we left."),
        ("I was, um, going.", [("was, um,", "was")], "I was, um, going."),
        ("It was, you know.", [("was, you know.", "was.")], "It was, you know."),
        ("um we left", [("um ", ""), ("we", "We"), ("left", "left.")], "Um we left."),
        ("uh i left", [("uh ", ""), ("i ", "I ")], "Uh I left"),
        ("for twenty five years", [("twenty five", "25"), ("25", "25,")], "for 25, years"),
        ("we left", [("left", "left early"), ("early", "early.")], "we left early."),
        ("Yes. No. Perhaps.", [("No. ", "")], "Yes. No. Perhaps."),
        ("Yes. No.", [(" No.", "")], "Yes. No."),
        ("a gashes thing", [("gashes", "gas"), ("gas", "gaseous")], "a gaseous thing"),
        ("我们那个走了。", [("那个", "")], "我们那个走了。"),
    ],
)
def test_verbatim_has_the_deleted_words_with_the_marks_of_today(text, changes, first):
    transcript = edited(text, *changes)
    assert verbatim(transcript) == first
    assert write(transcript, "txt").strip() == shown(transcript).strip()


def test_marks_case_and_typing_a_word_back_are_no_change():
    transcript = edited("we left", ("we", "We"), ("left", "lef"), ("lef", ""), ("We ", "We left."))
    assert [rewritten(word) for word in transcript.words] == [None, None]


def test_a_deleted_turn_comes_back_with_its_time_but_never_a_former_name():
    speech = timed("we left", "Ana") + timed("right", "Smith", 1000) + timed("then", "Ana", 2000)
    transcript = edited(speech + timed("so", "Smith", 3000), ("right\n", ""))
    assert verbatim(transcript).split("\n\n")[1] == "Smith: right"
    assert verbatim_words(transcript)[2].start == 1000
    History(transcript).apply(rename_speaker(transcript, "Smith", "Source"))
    assert "right" in verbatim(transcript) and "Smith" not in verbatim(transcript)


def test_captions_get_their_words_back_in_their_cues():
    captions = subrip("Um, we left.", "Oh.", "It was late.")
    transcript = edited(captions, ("Um, we", "We"), ("Oh. ", ""), suffix=".srt")
    assert verbatim(transcript, "srt") == captions.strip()


@pytest.mark.parametrize("seed", range(8))
def test_any_typing_keeps_the_first_words_and_undoes(seed):
    chance, transcript = random.Random(seed), read(timed("so um we we left. it was, late " * 5))
    history, first = History(transcript), list(transcript.words)
    for _ in range(60):
        text = shown(transcript)
        at = chance.randrange(3, len(text) + 1)
        typed = chance.choice(["", "", "x", " ", "we ", ", ", "\n"])
        text = text[:at] + typed + text[at + chance.choice([0, 1, 1, 6]) :]
        if edit := retype(transcript, 0, len(transcript.paragraph_starts), text):
            history.apply(edit)
        keys = [word_key(each.text) for word in transcript.words for each in first_words(word)]
        assert len(verbatim_words(transcript)) >= len(transcript.words)
        assert list(filter(None, keys)) == [word_key(word.text) for word in first]
    assert read(project_bytes(transcript)).words == transcript.words
    while history.undo():
        pass
    assert transcript.words == first


def test_an_exported_project_holds_none(tmp_path):
    document = Document.untitled(read(timed("we met Quokka")), "talk")
    replace_text(document.transcript, "Quokka", "him", document.history)
    virgule.save(document.transcript, path := tmp_path / "a.virgule")
    document.close()
    assert [word.first_wording for word in virgule.load(path).words] == [None] * 3


def test_a_project_that_a_command_cleans_keeps_it(tmp_path):
    cleaned = virgule.restore(read("so um we left the town early"), clean_read=True)
    virgule.save(cleaned, path := tmp_path / "a.virgule")
    assert "um" not in cleaned.text and " um" in verbatim(virgule.load(path))


@pytest.mark.parametrize(
    ("change", "secret"),
    [
        (("Quokka", "Kwokka"), "Kwokka at home"),
        (("Quokka ", ""), "at home"),
        (("met Quokka at home", "met Quokka"), "Quokka"),
        (("Quokka at home", "Quokka at Quokka"), "Quokka at Quokka"),
    ],
)
def test_nothing_in_or_beside_a_passage_off_the_record_comes_back(change, secret):
    transcript = edited("um so we met Quokka at home and left", ("um ", ""), change)
    mark(transcript, secret, off_record=True)
    assert verbatim(transcript) == "um so we met […] and left"
    replace_text(transcript, secret + " ", "")
    assert verbatim(transcript).startswith("um so we met ") and "okka" not in verbatim(transcript)


def test_a_secret_name_does_not_come_back_where_it_was_replaced():
    transcript = edited("Quokka rang and so we met Quokka", ("Quokka", "Somebody"))
    mark(transcript, "Quokka", off_record=True)
    assert verbatim(transcript) == "Somebody rang and so we met […]"


def test_words_that_were_moved_and_then_marked_do_not_come_back():
    transcript = read("so I did it and then I said it did rain")
    cut = Cuttings().take(transcript.words, range(1, 4), range(1, 4), "I did it")
    replace_text(transcript, "I did it ", "")
    pasting = retype(transcript, 0, 1, shown(transcript) + " I did it")
    History(transcript).apply(with_cutting(pasting, transcript.words, cut))
    History(transcript).apply(marking(transcript, range(8, 11), off_record=True))
    assert verbatim(transcript) == "so and then I said it did rain […]"


@pytest.mark.parametrize(
    ("old", "new", "stays"),
    [
        ("did", "do", False),
        ("did", "did,", False),
        ("not ", "", False),
        ("I ", "", False),
        (" go", "", False),
        ("did", "really did", False),
        ("so ", "", True),
        ("home", "away", True),
    ],
)
def test_an_edit_of_a_quote_takes_its_check_off(old, new, stays):
    transcript = read("so I did not go home")
    mark(transcript, "I did not go", highlighted=True, checked=True)
    replace_text(transcript, old, new)
    assert is_checked([word for word in transcript.words if word.highlighted]) == stays


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("um so we met quokka", [("quokka", "the source")], "um so we met the source"),
        ("um so Ida Quokka rang", [("Ida Quokka", "Witness 1")], "um so Witness 1 rang"),
        ("um so Ida Quokka rang", [("Ida ", ""), ("Quokka", "she")], "um so she rang"),
        ("um so Ida Quokka rang", [(" Quokka", "")], "um so Ida […] rang"),
        ("um so. Ida Quokka and I left", [("Ida Quokka and ", "")], "um so. […] and I left"),
        ("um so ring 555-0100 now", [("555-0100 ", "")], "um so ring […] now"),
        (
            "um so quokka rang and then quokka left",
            [("quokka", "he"), ("quokka ", "")],
            "um so he rang and then […] left",
        ),
        ("um so Ida, Ida rang", [("Ida, ", "")], "um so Ida, Ida rang"),
    ],
)
def test_a_name_that_was_replaced_or_deleted_does_not_come_back(text, changes, expected):
    assert verbatim(edited(text, *changes, ("um ", ""))) == expected


def test_invented_text_does_not_come_back():
    transcript = read("we left thanks for watching")
    removal = Suggestion(
        Aspect.WORDING, "", 0.9, "thanks for watching", 0.1, length=3, kind=Rewording.INVENTED
    )
    edit = decide(transcript, accepted([Placed(2, removal)]), Origin.DECISION)
    History(transcript).apply(edit)
    assert verbatim(transcript) == "we left"
