import pytest

from support import read, replace_text
from virgule.formats.losses import left_out
from virgule.formats.registry import format_named
from virgule.transcript.decisions import decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.marks import Mark, Quotation
from virgule.transcript.suggestion import Aspect, Decision, Suggestion

TEXT = format_named("txt")
REJECTED = "a record of the suggestions that you rejected"


@pytest.mark.parametrize(
    ("aspect", "value"),
    [("mark", Mark.COMMA), ("case", "Left"), ("quote", Quotation.SPEECH), ("wording", "")],
)
def test_any_rejection_is_named_as_lost(aspect, value):
    transcript, suggestion = read("we left at dawn"), Suggestion(Aspect(aspect), value, 0.9, "", 0)
    History(transcript).apply(decide(transcript, [Decision(1, suggestion, None)], Origin.DECISION))
    assert left_out(transcript, TEXT) == REJECTED


def test_what_was_typed_is_in_the_file_and_so_not_lost():
    transcript = replace_text(read("we left at dawn"), "we left", "We left,")
    assert left_out(transcript, TEXT) == ""
    assert left_out(replace_text(transcript, "left,", "left"), TEXT) == REJECTED
