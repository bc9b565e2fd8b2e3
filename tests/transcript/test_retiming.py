from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from support import read
from virgule.transcript.history import History
from virgule.transcript.time_edits import retimed
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def after(times, index, is_start, moment, alone=False):
    transcript = Transcript([Word(n, "a", " ", *pair) for n, pair in enumerate(times)])
    if edit := retimed(transcript, index, is_start, moment, alone):
        History(transcript).apply(edit)
    return [(word.start, word.end) for word in transcript.words]


def test_words_that_touch_share_their_boundary_unless_parted():
    touching = [(0, 100), (100, 200)]
    assert after(touching, 1, True, 150) == after(touching, 0, False, 150) == [(0, 150), (150, 200)]
    assert after(touching, 1, True, 150, alone=True) == [(0, 100), (150, 200)]


def test_a_neighbour_gives_way_but_one_that_overlaps_stays():
    assert after([(0, 100), (200, 300)], 0, False, 999) == [(0, 290), (290, 300)]
    assert after([(0, 500), (200, 300)], 1, True, 100) == [(0, 500), (100, 300)]


def test_a_word_stays_in_its_cue():
    transcript = read("1\n00:00:01,000 --> 00:00:02,000\nred blue\n", ".srt")
    assert retimed(transcript, 0, True, 0) is None
    assert retimed(transcript, 1, False, 5000) is None


@given(st.lists(st.sampled_from([0, 5, 300]), min_size=6, max_size=6), st.data())
def test_order_is_kept_wherever_an_edge_is_dropped(steps, data):
    edges = list(accumulate(steps))
    times = list(zip(edges[::2], edges[1::2], strict=True))
    move = st.tuples(st.integers(0, 2), st.booleans(), st.integers(-500, 2500), st.booleans())
    moved = [0, *(edge for pair in after(times, *data.draw(move)) for edge in pair)]
    assert all(earlier <= later for earlier, later in pairwise(moved))
