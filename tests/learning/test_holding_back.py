from itertools import count

import numpy as np
import pytest

from virgule.learning.attempt import Queued
from virgule.learning.examples import Example
from virgule.learning.holdout import folds_by_document, split
from virgule.learning.passages import Passage, Seen
from virgule.transcript.conventions import conventions_of
from virgule.transcript.word import Word


def queue(**lengths):
    """Documents of so many passages, newest first. Each passage is 40 words found in no other."""
    numbers, found = count(), []
    for document, length in lengths.items():
        for _ in range(length):
            words = [Word(number := next(numbers), f"w{number}") for _ in range(40)]
            passage = Passage(words, Seen.READ * 40, Seen.READ * 40)
            found.append(Queued(len(found), document, Example.of(passage, conventions_of("en"))))
    return found[::-1]


def folds(queued, document):
    pairs = zip(queued, folds_by_document(queued), strict=True)
    return [int(own[0]) for each, own in pairs if each.document == document][::-1]


def test_quick_learning_holds_back_whole_documents():
    queued = queue(a=4, b=3, c=3, d=2, e=1)
    assert [set(folds(queued, name)) for name in "abcde"] == [{0}, {1}, {2}, {3}, {3}]


@pytest.mark.parametrize("others", [{}, {"b": 8}, {"b": 1, "c": 1, "d": 1}])
def test_or_else_unbroken_quarters(others):
    assert folds(queue(a=8, **others), "a") == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_copy_of_a_document_never_tests_it():
    queued = queue(a=2, b=2, c=2)
    found = folds_by_document([*queued, *(each._replace(document="copy") for each in queued[:2])])
    assert np.array_equal(found[:2], found[-2:])


def test_deep_learning_holds_back_whole_documents_that_the_encoder_does_not_know():
    queued = queue(a=30, b=4, c=4, d=2)
    for known, wanted in (("cd", "b"), ("bd", "c")):
        keys = {each.example.key for each in queued if each.document in known}
        learned, held = split(queued, keys)
        assert [each.document for each in held] == [wanted] * 4 and len(learned) == 36


def test_or_else_their_openings():
    _, held = split(queue(a=20, b=20), ())
    assert sorted(each.passage for each in held) == [0, 1, 20, 21]
