import numpy as np
import pytest

from virgule.suggest.decode.cue_evidence import cue_evidence
from virgule.suggest.stretch import Stretch
from virgule.transcript.marks import Mark
from virgule.transcript.word import Word

SENTENCE, COUNT = 9, 180


def evidence_at_an_unsure_break(words, unsure):
    """The tagger is sure of a full stop after every ninth word, and of nothing at `unsure`."""
    scores = np.full((COUNT, len(Mark)), -4.0)
    scores[:, Mark.NONE] = 0
    scores[SENTENCE - 1 :: SENTENCE, Mark.STOP] = 4
    scores[unsure, Mark.STOP] = 0
    stretch = Stretch(words, 0, range(COUNT), captioned=True)
    return cue_evidence(stretch, scores, np.ones(COUNT, bool))[:, Mark.STOP]


def test_cues_that_end_with_sentences_speak_for_a_mark_there_and_against_one_elsewhere():
    words = [Word(n, "word", cue=n // SENTENCE) for n in range(COUNT)]
    added = evidence_at_an_unsure_break(words, 89)
    assert added[89] > 2
    assert added[85] < -1


@pytest.mark.parametrize("length", [5, 7, 11])
def test_cues_that_end_when_the_line_is_full_say_nothing(length):
    words = [Word(n, "word", cue=n // length) for n in range(COUNT)]
    assert not evidence_at_an_unsure_break(words, 10 * length - 1).any()


def test_spaces_between_chinese_clauses_are_evidence():
    words = [Word(n, "字", " " * (n % SENTENCE == SENTENCE - 1)) for n in range(COUNT)]
    assert evidence_at_an_unsure_break(words, 89)[89] > 2


def test_captions_that_were_laid_out_after_they_were_punctuated_ask_for_no_new_mark():
    def word(n):
        text = "word." if n % SENTENCE == SENTENCE - 1 and n != 89 else "word"
        return Word(n, text, cue=n // SENTENCE, file_space="\n" if n % SENTENCE == 4 else None)

    assert evidence_at_an_unsure_break(list(map(word, range(COUNT))), 89)[89] == 0


@pytest.mark.parametrize("settled", [False, True])
def test_a_cut_at_the_texts_own_mark_does_not_count_as_a_second_opinion(settled):
    def word(n):
        ends = n % SENTENCE == SENTENCE - 1
        decided = settled and ends and n % 2
        return Word(n, "word" + "." * ends, cue=n // SENTENCE, mark_settled=bool(decided))

    assert not evidence_at_an_unsure_break(list(map(word, range(COUNT))), 89).any()
