"""How far a text's own marks and capitals count. Every text here was written for these tests."""

import json
import re

import pytest

import virgule
from machine_marks import stopped_at_pauses
from support import bare, interview, read, run_virgule, subrip, texts, write
from virgule.suggest.focus import Focus
from virgule.suggest.restoration import reviewed
from virgule.suggest.review import Review
from virgule.suggest.trust.weights import fitted_weights
from virgule.transcript.authorship import SURVEY_FACT, Author
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.suggestion import OPTIONAL, Aspect

FINISHED = " ".join(interview())


MACHINE = stopped_at_pauses(FINISHED)


def wrong_marks(text):
    marks = ([mark_after(word).family for word in each.split()] for each in (text, FINISHED))
    return sum(own is not true for own, true in zip(*marks, strict=True))


@pytest.fixture(scope="module")
def tagged(pack):
    """Return a fresh review of the machine's text, without tagging it again."""
    tagging = reviewed(read(MACHINE), pack).tagging()

    def review(**facts):
        transcript = read(MACHINE)
        transcript.tagging, transcript.facts = tagging, facts
        return Review(transcript, pack)

    return review


def author_of(review):
    list(review.suggestions())
    return review.assessment.author


@pytest.mark.parametrize(
    "text",
    [
        "Call the slope m and the height c. Then y is m times x plus c, and e-sub-one points along "
        "the xz plane. Hmm... that is the whole trick.",
        "Musa fed the goats before school. Ok, he was late again.",
        "The rope is approx. ten feet long, as shown in fig. three. See vol. two for the knots.",
        "Creen que las FF. AA. no van a llegar a tiempo para ayudar a los vecinos del pueblo.",
        "I left the keys on teh table, I think.",
        "Read ch. two, sec. four, p. six and fig. one first. It takes ca. ten minutes.",
        "Wij gaan morgen met de fiets naar zee.",
        "She opened the door and the wind came in and the lamp went out and nobody said a word "
        "until her brother came back with the matches and then we all laughed.",
    ],
)
def test_finished_text_is_left_alone(text):
    assert virgule.restore(text) == text


@pytest.mark.parametrize(
    "cues",
    [
        ["THIS FILM IS BASED\nON EVENTS THAT TOOK PLACE."],
        ["I walked along the harbour wall\nThe boats were coming in"] * 5,
        ["- I only meant to say\n- Not now, Peter."],
    ],
    ids=["title", "song", "interruption"],
)
def test_a_subtitlers_conventions_are_left_alone(cues):
    speech = re.split(r"(?<=[.?]) ", FINISHED)
    captions = read(subrip(*speech[:10], *cues, *speech[10:20]))
    assert virgule.restore(captions).text == captions.text


def test_a_persons_turns_may_break_off_and_resume():
    turns = [
        f"Ann: {' '.join(re.split(r'(?<=[.?]) ', FINISHED)[:20])} And the thing that I liked most",
        "Ben: Yes.",
        "Ann: was the view from the roof.",
        "Ben: I can believe that.",
    ]
    transcript = read("\n\n".join(turns))
    assert virgule.restore(transcript).text == transcript.text


def test_a_text_that_capitalises_only_its_sentences_gets_its_names():
    text = "We flew from london to paris on monday. Then we met susan in germany."
    assert (
        virgule.restore(text)
        == "We flew from London to Paris on Monday. Then we met Susan in Germany."
    )


def test_names_with_a_small_prefix_do_not_hide_that_captions_are_in_capitals():
    captions = read(subrip("MRS. McBRIDE SOLD US THE DVDs.", "THEN MR. DeLUCA DROVE US HOME."))
    result = virgule.restore(captions).text
    assert "Mrs. McBride sold us the" in result
    assert "Mr. DeLuca drove us home." in result


def test_a_recognisers_plain_text_is_told_from_a_persons(pack, tagged):
    assert author_of(tagged()) is Author.RECOGNISER
    assert author_of(reviewed(read(FINISHED), pack)) is Author.PERSON
    assert author_of(reviewed(read("we are back"), pack)) is Author.RECOGNISER


def test_the_weights_were_fitted_on_the_shipped_pack(pack):
    assert fitted_weights().pack == pack.id, "run virgule fit-trust"


def test_a_recognisers_file_needs_no_survey(pack):
    file = json.dumps({"segments": [{"start": 0, "end": 2, "text": "We are back."}]})
    assert Review(read(file), pack).assessment.author is Author.RECOGNISER


def test_a_recognisers_marks_end_up_nearly_as_good_as_if_they_had_been_stripped():
    as_it_comes, stripped = (wrong_marks(virgule.restore(t)) for t in (MACHINE, bare(MACHINE)))
    own = wrong_marks(MACHINE)
    assert own - as_it_comes >= 0.8 * (own - stripped) > own / 2


def test_a_recognisers_marks_count_for_more_where_no_word_times_show_the_pauses(pack, tagged):
    review = tagged()
    assert author_of(review) is Author.RECOGNISER
    survey = json.loads(review.transcript.facts[SURVEY_FACT])["traits"]
    untimed, timed = (
        fitted_weights().trust(survey | {"timed": (count, 100)}, pack).marks for count in (0, 100)
    )
    assert untimed.sum() < timed.sum()


def test_the_user_has_the_last_word_on_the_author(tagged, tmp_path):
    assert len(list(tagged(marks_by="person").suggestions())) < 0.8 * len(
        list(tagged().suggestions())
    )
    (tmp_path / "in.txt").write_text("We are back.")
    run_virgule(
        "restore", tmp_path / "in.txt", "--marks-by", "recogniser", "-o", tmp_path / "a.virgule"
    )
    assert virgule.load(tmp_path / "a.virgule").facts["marks_by"] == "recogniser"
    with pytest.raises(ValueError, match="marks_by must be person or recogniser"):
        virgule.restore("we are back", marks_by="robot")


def test_a_half_reviewed_project_keeps_its_author_and_its_suggestions(pack, tagged):
    review = tagged()
    transcript = review.transcript
    History(transcript).apply(decide(transcript, accepted(review.at_least(0.8)), Origin.BULK))
    transcript.tagging = review.tagging()
    again = Review(read(write(transcript, "virgule")), pack)
    assert again.assessment.author is Author.RECOGNISER
    assert again.at_least(0) == review.at_least(0) != []


@pytest.mark.parametrize("fact", ["", "[]", '{"traits": {"commas": "x"}}', '{"traits": {}}'])
def test_a_damaged_survey_is_taken_again(tagged, fact):
    assert author_of(tagged(**{SURVEY_FACT: fact})) is Author.RECOGNISER


def test_text_that_replaces_the_surveyed_one_is_surveyed_afresh(pack):
    review = reviewed(read("We are back."), pack)
    assert author_of(review) is Author.PERSON
    review.transcript.splice(0, 3, read(MACHINE).words)
    while job := review.next_job():
        review.finish(job, job.run())
    assert author_of(review) is Author.RECOGNISER


def test_light_commas_are_some_of_the_full_ones(tagged):
    light, full = (
        {at: each for at, each in tagged(commas=kind).suggestions() if each.value is Mark.COMMA}
        for kind in ("light", "full")
    )
    assert set() < light.keys() < full.keys()
    assert all(light[at].reason != OPTIONAL for at in light if MACHINE.split()[at].isalpha())


@pytest.mark.parametrize("commas", ["light", "full"])
def test_no_runner_up_is_likelier_than_its_suggestion(tagged, commas):
    found = [each for _, each in tagged(commas=commas).suggestions()]
    assert found and all(each.runner_up_confidence <= each.confidence for each in found)


def test_sentence_ends_can_be_reviewed_alone(tagged):
    review = tagged()
    everything = list(review.suggestions())
    review.set_focus(Focus.SENTENCE_ENDS)
    ends = list(review.suggestions())
    assert 0 < review.count() == len(ends) < len(everything)
    transcript = review.transcript
    before = texts(transcript)
    History(transcript).apply(decide(transcript, accepted(ends), Origin.BULK))
    changed = [pair for pair in zip(before, texts(transcript), strict=True) if "," in pair[1]]
    assert all(re.search("[.?]$", old) for old, _ in changed)
    review.set_focus(Focus.WORDS)
    assert review.at_least(0) == []
    review.set_focus(Focus.EVERYTHING)
    assert Aspect.MARK in {each.aspect for _, each in review.suggestions()}
