import pytest

from quoting import SAID, bare_words, expect
from support import read, write
from virgule.suggest.restoration import accept_all, reviewed
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.suggestion import Aspect, Decision


def pairs(review):
    return [each for each in review.suggestions() if each.suggestion.aspect is Aspect.QUOTE]


def apply(review, decisions):
    History(review.transcript).apply(decide(review.transcript, decisions, Origin.DECISION))


@pytest.fixture
def review_of(pack):
    def make(text, given=None, **odds):
        return expect(reviewed(read(given or bare_words(text)), pack), text, **odds)

    return make


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        (SAID, 'She said, "We sail at dawn." Nobody argued.'),
        ('he asked, "why?" then left.', 'He asked, "Why?" Then left.'),
        (
            'is that a "gig"? they call it a "job," yes.',
            'Is that a "gig"? They call it a "job," yes.',
        ),
        ('it said, "example.org/a is down."', 'It said, "example.org/a is down."'),
    ],
)
def test_a_pair_is_accepted_whole(review_of, text, restored):
    assert accept_all(review_of(text)).text == restored


def test_the_confidence_is_that_of_both_ends(review_of):
    ((_, pair),) = pairs(review_of(SAID, opens=0.8, closes={"sail": 0.2, "dawn": 0.6}))
    assert pair.confidence == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(
    "odds", [{"opens": 0.45}, {"closes": {"sail": 0.45, "dawn": 0.45}}, {"closes": {"she": 0.9}}]
)
def test_a_pair_that_is_more_likely_wrong_is_not_suggested(review_of, odds):
    assert pairs(review_of(SAID, **odds)) == []


@pytest.mark.parametrize(
    "given",
    [
        "She said, we sail at dawn. Nobody argued.",
        "she said we sail at dawn nobody “argued”",
        "she said we sail\n\nat dawn nobody argued",
    ],
)
def test_none_is_added_to_punctuated_or_quoted_text_or_across_turns(review_of, given):
    assert pairs(review_of(SAID, given)) == []


def test_the_order_of_decisions_does_not_matter_and_costs_no_tagging(review_of):
    review = review_of(SAID)
    apply(review, accepted(pairs(review)))
    assert review.transcript.text == 'she said "We sail at dawn" nobody argued'
    assert review.untagged == 0
    assert accept_all(review).text == accept_all(review_of(SAID)).text


def test_a_rejected_pair_is_not_asked_again_after_saving(review_of, pack):
    review = review_of(SAID)
    apply(review, [Decision(*pairs(review)[0], None)])
    reopened = reviewed(read(write(review.transcript, "virgule")), pack)
    assert accept_all(expect(reopened, SAID)).text == "She said, we sail at dawn. Nobody argued."
