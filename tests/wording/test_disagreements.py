import pytest

from virgule.wording.misheard.disagreements import Alignment


def found(heard, said):
    heard, said = heard.split(), said.split()
    return [
        tuple(
            " ".join(words[at] for at in run) for words, run in ((heard, m.heard), (said, m.said))
        )
        for m in Alignment.of(heard, said).misheard
    ]


def test_a_replaced_run_is_found_among_fillers_and_stutters():
    heard, said = (
        "the the gashes elements burn a cross it",
        "um the gaseous elements burn across it",
    )
    assert found(heard, said) == [("gashes", "gaseous")]
    assert found("we use cooper netties here", "we uh use kubernetes here") == [
        ("cooper netties", "kubernetes")
    ]
    assert found("all right okay oh we left", "alright ok well we left") == [("oh", "well")]


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("it is long term debt", "it's long-term debt"),
        ("we're gonna go ok", "we are going to go okay"),
        ("her favorite color", "her favourite colour"),
        ("about 25% of it", "about twenty five percent of it"),
        ("so we left", "so you know we left"),
        ("a b c d e f g h", "a q r s t u v h"),
    ],
)
def test_spelling_numbers_omissions_and_long_runs_are_not_mishearings(heard, said):
    assert found(heard, said) == []
    assert Alignment.of(heard.split(), said.split()).disagreements
