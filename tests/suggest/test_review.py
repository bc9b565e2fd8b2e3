import numpy as np
import pytest

from support import bare, interview, read, replace_text, shown
from virgule.suggest.restoration import reviewed
from virgule.suggest.review import Review
from virgule.suggest.taggers.tagger import load_tagger
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Decision

LONG = bare(" ".join(interview() * 4))


def work_off(review, near=0):
    targets = []
    while job := review.next_job(near):
        review.finish(job, load_tagger(review.pack).score(job.stretch))
        targets.append(job.stretch.target)
    return targets


def choose(review, word, chosen):
    words = review.transcript.words
    placed = next(
        p
        for p in review.suggestions()
        if words[p.position].text == word and isinstance(p.suggestion.value, Mark)
    )
    History(review.transcript).apply(
        decide(review.transcript, [Decision(*placed, chosen)], Origin.DECISION)
    )


def pending(review):
    return {review.transcript.words[at].text: each.value for at, each in review.suggestions()}


@pytest.fixture
def two_sentences(pack):
    return reviewed(read("the storm did a lot of damage the town has since been rebuilt"), pack)


def test_a_full_stop_and_its_capital_are_one_suggestion(two_sentences):
    choose(two_sentences, "damage", Mark.STOP)
    assert (
        shown(two_sentences.transcript)
        == "the storm did a lot of damage. The town has since been rebuilt"
    )


@pytest.mark.parametrize(("chosen", "word"), [(None, "damage"), (Mark.COMMA, "damage,")])
def test_without_the_stop_the_capital_is_withdrawn(two_sentences, chosen, word):
    choose(two_sentences, "damage", chosen)
    assert (
        shown(two_sentences.transcript)
        == f"the storm did a lot of {word} the town has since been rebuilt"
    )
    assert [at for at, _ in two_sentences.suggestions()] == [0, 12]


def test_a_name_keeps_its_capital_when_the_stop_is_rejected(pack):
    review = reviewed(read("we took the train london was very busy that day"), pack)
    choose(review, "train", None)
    assert pending(review)["london"] == "London"
    assert "train" not in pending(review)


def test_a_decision_outlasts_a_late_result_and_later_edits(two_sentences):
    review = two_sentences
    replace_text(review.transcript, "rebuilt", "full")
    job = review.next_job()
    choose(review, "damage", None)
    review.finish(job, load_tagger(review.pack).score(job.stretch))
    assert review.untagged == 0
    assert "damage" not in pending(review)


def test_a_result_for_words_that_have_changed_is_dropped(pack):
    review = Review(read("we are back"), pack)
    job = review.next_job()
    replace_text(review.transcript, "we", "and so we")
    review.finish(job, load_tagger(pack).score(job.stretch))
    assert not list(review.suggestions())
    work_off(review)
    assert pending(review)["back"] is Mark.STOP


def test_a_result_is_kept_for_the_words_that_no_edit_came_near(pack):
    review = Review(read(LONG), pack)
    job, transcript = review.next_job(), review.transcript
    scores = job.run()
    for position in (len(transcript.words), 100):
        transcript.splice(position, 0, read("and so on ").words)
    assert review.finish(job, scores) == range(483)
    assert np.array_equal(review.scores[:76], scores[:76])
    assert np.array_equal(review.scores[127:483], scores[124:])
    assert review.next_job().stretch.target == range(76, 127)


def test_visible_text_comes_first_and_the_order_changes_nothing(pack):
    review = Review(read(LONG), pack)
    assert 1000 in work_off(review, near=1000)[0]
    assert np.array_equal(review.scores, reviewed(read(LONG), pack).scores)


def test_an_edit_retags_only_its_surroundings_and_a_mark_nothing(pack):
    review = reviewed(read(LONG), pack)
    replace_text(review.transcript, "switzerland", "switzerland,")
    assert work_off(review) == []
    replace_text(review.transcript, "switzerland", "geneva")
    (target,) = work_off(review)
    assert len(target) < 60
    assert pending(review)["geneva,"] == "Geneva"


def test_accepting_some_does_not_silence_the_rest(pack):
    review = reviewed(read(LONG), pack)
    everything = list(review.suggestions())
    marks = [each for each in everything if isinstance(each.suggestion.value, Mark)]
    taken = [each for each in marks if each.suggestion.confidence > 0.6]
    History(review.transcript).apply(decide(review.transcript, accepted(taken), Origin.BULK))
    left = [at for at, each in review.suggestions() if isinstance(each.value, Mark)]
    assert left == [each.position for each in marks if each not in taken] != []


def test_decoding_in_pieces_gives_what_decoding_at_once_does(pack):
    text = " ".join(interview()) + " " + LONG
    whole, pieces = reviewed(read(text), pack), reviewed(read(text), pack)
    parts = [p for at in range(0, 2000, 97) for p in pieces.suggestions(range(at, at + 97))]
    assert [(at, s.value) for at, s in parts] == [(at, s.value) for at, s in whole.suggestions()]


def test_stored_scores_serve_only_the_words_that_they_were_made_for(two_sentences, pack):
    transcript = two_sentences.transcript.copy()
    transcript.tagging = two_sentences.tagging()
    assert Review(transcript.copy(), pack).untagged == 0
    assert Review(replace_text(transcript, "damage", "harm"), pack).untagged == 13


def test_a_name_cased_once_by_the_user_is_cased_so_everywhere_until_that_is_undone(pack):
    text = f"we tried the zorvane library {LONG} and then zorvane broke again"
    review = reviewed(read(text), pack)

    def last_use():
        position = len(review.transcript.words) - 3
        return [each.value for _, each in review.suggestions(range(position, position + 1))]

    history, before = History(review.transcript), last_use()
    replace_text(review.transcript, "zorvane", "ZorVane", history)
    assert last_use() == ["ZorVane"] != before
    history.undo()
    assert last_use() == before


def test_a_name_does_not_capitalise_the_common_word_that_it_spells(pack):
    review = reviewed(read("i asked Will and he said that it will rain"), pack)
    assert "will" not in pending(review)


def test_no_listener_is_given_suggestions_for_words_that_have_gone(pack):
    transcript, seen = read("we are back and so are they"), []
    transcript.listeners.append(lambda _: seen.extend(at for at, _ in review.suggestions()))
    work_off(review := Review(transcript, pack))
    assert max(at for at, _ in review.suggestions()) >= 2
    transcript.splice(2, 5, [])
    assert all(at < 2 for at in seen)
