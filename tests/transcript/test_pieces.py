import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from virgule.transcript import pieces as module
from virgule.transcript.pieces import pieces
from virgule.transcript.transcript import NO_CUEING, Cueing, Transcript
from virgule.transcript.word import Cue, Word

WORDS = st.lists(
    st.builds(Word, st.integers(0, 50), st.sampled_from(["a", "b."]), st.sampled_from([" ", "\n"])),
    max_size=40,
    unique_by=lambda word: word.id,
)


@pytest.fixture(autouse=True)
def short_pieces(monkeypatch):
    monkeypatch.setattr(module, "PIECE_WORDS", 4)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(WORDS, WORDS, st.booleans(), st.booleans())
def test_short_pieces_come_to_the_same_as_one_splice(old, new, in_order, cued):
    old, new = (sorted(words) if in_order else words for words in (old, new))
    cueing = Cueing({0: Cue(1, 2)}, {"set": "yes", "dropped": None}) if cued else NO_CUEING
    words = [Word(60, "first"), *old, Word(61, "last")]
    whole, pieced = (Transcript(list(words), facts={"dropped": "yes"}) for _ in range(2))
    whole.splice(1, len(old), new, cueing)
    for piece in pieces(1, old, new, cueing):
        assert max(piece.removed, len(piece.new)) <= 6
        pieced.splice(*piece)
    for name in ("words", "paragraph_starts", "cues", "facts"):
        assert getattr(pieced, name) == getattr(whole, name)


def test_only_what_changes_is_spliced():
    old = [Word(number, "a") for number in range(40)]
    new = [*old[:1], *old[2:38], Word(99, "b"), *old[38:]]
    assert [each[:2] for each in pieces(0, old, new, NO_CUEING)] == [(0, 4), (35, 4)]
