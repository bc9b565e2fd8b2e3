import math

import pytest

from virgule.wording.misheard.language_model import _model


# The values are those of pocketsphinx 5.1.1, which rounds to 0.0001.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the", -3.1993),
        ("united states", -0.2956),
        ("the united states", -0.1211),
        ("the united banana", -17.0034),
        ("banana united states", -0.2956),
        ("the zzzq banana", -11.9537),
        ("the zzzq", -math.inf),
    ],
)
def test_a_word_has_the_probability_that_sphinx_gives_it(text, expected):
    assert _model().log_probability(text.split()[::-1]) == pytest.approx(expected, abs=2e-4)
