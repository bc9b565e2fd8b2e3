"""The page that is read ahead of a long project."""

import pytest

import virgule
from support import read
from virgule.project.first_page import first_page


@pytest.mark.parametrize(("caret", "first", "last"), [(-5000, 0, 799), (99_000, 39_199, 39_999)])
def test_a_caret_outside_the_text_gives_the_nearest_page(tmp_path, caret, first, last):
    """`restore --clean-read` takes words out, and leaves the caret where it was."""
    transcript = read("we left at dawn " * 10_000)
    transcript.caret = caret
    virgule.save(transcript, path := tmp_path / "talk.virgule")
    words = first_page(path).words
    assert (words[0].id, words[-1].id) == (first, last)
