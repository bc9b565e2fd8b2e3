import random
from itertools import combinations, pairwise
from operator import le, lt

import pytest

from virgule.transcript.ordered_run import longest_ordered_run


@pytest.mark.parametrize(("distinct", "in_order"), [(False, le), (True, lt)])
def test_no_ordered_run_is_longer(distinct, in_order):
    chance = random.Random(0)

    def is_ordered(values):
        return all(in_order(*two) for two in pairwise(values))

    for length in [*range(9)] * 20:
        values = [chance.randrange(5) for _ in range(length)]
        run = longest_ordered_run(values, distinct)
        assert run == sorted(set(run)) and is_ordered(values[at] for at in run)
        assert not any(map(is_ordered, combinations(values, len(run) + 1)))


def test_of_a_passage_that_is_replayed_the_first_time_is_kept():
    assert longest_ordered_run([1, 2, 3, 1, 2, 3, 4], distinct=True) == [0, 1, 2, 6]
