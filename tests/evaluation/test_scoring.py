import pytest

from support import read, texts
from virgule.evaluation.comparison import Conditions, ScoredWord, compare, stripped
from virgule.evaluation.metrics import measure
from virgule.evaluation.references import read_references
from virgule.transcript.marks import Mark


def test_marks_are_scored_by_family_and_case_by_exact_form():
    truth = read("Well -- Dr. McKay left; did he? Yes, he did.")
    metrics = measure(compare(truth, read("Well, Dr. Mckay left. did, he. Yes he did!")))
    assert (metrics.marks.precision, metrics.marks.recall, metrics.marks.support) == (60, 60, 5)
    assert metrics.confusion == [[3, 1, 0, 0], [1, 1, 0, 0], [0, 0, 2, 0], [0, 0, 1, 0]]
    assert metrics.slot_error_rate == 60
    assert (metrics.case.f1, metrics.by_case["mixed"].recall) == (75, 0)


def test_a_recognisers_word_counts_only_if_the_next_one_matches_too():
    pairs = compare(read("We left, at dawn, by the road."), read("we left, at noon by the road"))
    assert [pair.core for pair in pairs] == ["we", "left", "by", "the"]


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    pairs = [
        ScoredWord("a", Mark.COMMA if n < 6 else Mark.NONE, "a", Mark.COMMA, 0.9) for n in range(10)
    ]
    assert measure(pairs).calibration_error == pytest.approx(0.3)


def test_the_interval_surrounds_the_score():
    pairs = [
        ScoredWord("a", Mark.STOP, "a", Mark.STOP if n % 700 < 400 else Mark.NONE, None)
        for n in range(4000)
    ]
    score = measure(pairs).marks
    assert score.f1_interval[0] < score.f1 < score.f1_interval[1]


def test_stripping_leaves_no_trace_of_marks_case_or_turns():
    words = stripped(
        read('A: "Well" -- it rose 3.9, Ann.\n\nB: Did it?'), Conditions(turns=False)
    ).words
    assert "".join(word.shown for word in words) == "well it rose 3.9 ann did it "
    assert {word.speaker for word in words} == {None}


def test_iwslt_clitics_are_rejoined(tmp_path):
    (tmp_path / "list").write_text("no\tCOMMA\nit\tO\nis\tO\nn't\tPERIOD\nis\tO\nit\tQUESTION\n")
    assert texts(next(read_references(tmp_path / "list")).transcript) == [
        "no,",
        "it",
        "isn't.",
        "is",
        "it?",
    ]
