import os
import shutil
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habits import dump, house_style, learned_earlier, passages, stored
from support import read, replace_text, timed
from virgule.errors import VirguleError
from virgule.learning import store
from virgule.learning.corrections import Scene, corrections
from virgule.learning.database import opened
from virgule.learning.erasure import family_of
from virgule.learning.finished_texts import queue_passages
from virgule.learning.passages import CONTEXT, Passage
from virgule.learning.queue import CorrectionQueue
from virgule.transcript.conventions import conventions_of
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.marks import Mark, Quotation
from virgule.transcript.suggestion import Aspect, Decision, Placed, Rewording, Suggestion
from virgule.transcript.word import Word


def described(history):
    found = []
    history.listeners.append(
        lambda edit, _: found.extend(corrections(Scene.after(edit, history.transcript)))
    )
    return found


@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [
        ("harbour", "harbour,", [("mark", "harbour", "harbour,", "we left the", "at dawn", 50)]),
        ("we", "We", [("case", "we", "We", "", "left the harbour at dawn", 50)]),
        ("dawn", "noon", [("words", "dawn", "noon", "we left the harbour at", "", None)]),
        ("the harbour ", "", [("words", "the harbour", "", "we left", "at dawn", None)]),
        ("left the", "left\nthe", []),
    ],
)
def test_typed_corrections_are_described_with_their_context(old, new, rows):
    found = described(history := History(read(timed("we left the harbour at dawn"))))
    replace_text(history.transcript, old, new, history)
    assert [(each.aspect, *each[3:8]) for each in found] == rows


def test_wordings_in_a_bulk_edit_misplace_nothing():
    found = described(history := History(read("um um we left at dawn and slept")))
    filler = Suggestion(Aspect.WORDING, "", 0.9, "", 0, length=2)
    comma = Suggestion(Aspect.MARK, Mark.COMMA, 0.9, Mark.NONE, 0.1)
    decisions = accepted([Placed(0, filler), Placed(5, comma)])
    history.apply(decide(history.transcript, decisions, Origin.BULK))
    assert [(each.before, each.after, each.right_context) for each in found] == [
        ("um um", "", "we left at dawn, and slept"),
        ("dawn", "dawn,", "and slept"),
    ]


HEARD = Suggestion(Aspect.WORDING, "Lisbon", 0.8, "", 0, length=2, kind=Rewording.MISHEARD)
QUOTED = Suggestion(Aspect.QUOTE, Quotation.SPEECH, 0.8, "", 0, None, conventions_of("en"), 1)


@pytest.mark.parametrize(
    ("decision", "row"),
    [
        (Decision(2, HEARD, "Lisbon"), ("words", "accepted", "lis bon", "Lisbon", "misheard")),
        (Decision(2, HEARD, "a b c"), ("words", "replaced", "lis bon", "a b c", "misheard")),
        (Decision(2, HEARD, None), ("words", "rejected", "lis bon", "lis bon", "misheard")),
        (Decision(3, QUOTED, QUOTED.value), ("quote", "accepted", "lis bon", '"Lis bon"', None)),
        (Decision(3, QUOTED, None), ("quote", "rejected", "lis bon", "lis bon", None)),
    ],
)
def test_decisions_on_wordings_and_quotations_are_queued(decision, row):
    found = described(history := History(read("she said lis bon at once")))
    history.apply(decide(history.transcript, [decision], Origin.DECISION))
    (each,) = found
    assert (each.aspect, each.outcome, each.before, each.after, each.reason) == row
    assert (each.left_context, each.right_context) == ("she said", "at once")


def test_replace_all_overrules_earlier_decisions_until_it_is_undone():
    def labels():
        queue.flush()
        with opened() as database:
            passage, *rows = store.read_rows(database, store.Filter())
        return passage.text, [(row.correction.outcome, row.correction.after) for row in rows]

    history, queue = History(read("the evolta is new. We sold an evolta.")), CorrectionQueue()
    transcript, capital = history.transcript, Suggestion(Aspect.CASE, "Evolta", 0.9, "", 0)
    history.listeners.append(
        lambda edit, stands: (
            queue.record(Scene.after(edit, transcript), "a", "Default", None)
            if stands
            else queue.withdraw(edit, "a")
        )
    )
    history.apply(decide(transcript, accepted([Placed(1, capital)]), Origin.DECISION))
    queue.flush()
    queue_passages([transcript], "a", "Default", "en")
    before = labels()
    history.apply(replace_all(transcript, search_pattern("evolta", True, False), "eVolta"))
    assert labels() == (
        "the eVolta is new. We sold an eVolta.",
        [("replaced", "eVolta"), ("replace_all", "eVolta"), ("replace_all", "eVolta.")],
    )
    history.apply(replace_all(transcript, search_pattern("is new", True, False), "is a new one"))
    assert labels()[0] == "the eVolta is a new one. We sold an eVolta."
    history.undo()
    history.undo()
    assert labels() == before
    queue.close()


def test_withdrawn_text_leaves_the_bytes_and_the_folder_is_private(home):
    history, queue = History(read("meet at the lighthouse")), CorrectionQueue()
    replace_text(history.transcript, "meet", "Meet", history)
    edit = history.undo()
    queue.record(Scene.after(history.redo(), history.transcript), "a", "Default", None)
    queue.flush()
    assert queue.sizes["Default"] == 1 and b"lighthouse" in stored(home)
    queue.withdraw(edit, "a")
    queue.close()
    assert queue.sizes["Default"] == 0 and b"lighthouse" not in stored(home)
    assert stat.S_IMODE(home.stat().st_mode) == 0o700 or os.name == "nt"  # It has no modes.


@given(st.text("dru", max_size=300), st.integers(1, 120))
def test_cutting_keeps_each_judged_word_once_with_its_context(seen, longest):
    whole = Passage([Word(at, "w") for at in range(len(seen))], seen, "u" * len(seen))
    parts = list(whole.cut(range(len(seen)), longest))
    assert [part.words[at].id for part in parts for at in part.judged] == whole.judged
    for part in parts:
        assert len(part.span) <= longest and Passage.loads(part.dumps()) == part
        assert part.span.start == min(CONTEXT, part.words[part.span.start].id)


def test_the_first_queue_opens_whole_and_its_decisions_can_be_learned(home):
    home.mkdir()
    path = shutil.copy(Path(__file__).with_name("queue-1.sqlite"), home / "corrections.sqlite")
    before = dump(path, "SELECT * FROM corrections")
    found = [
        (each.words[each.judged[0]].text, each.marks + " " + each.cases) for each in passages()
    ]
    assert found == [("dawn,", "uuuuuduuuuu uuuuuuuuuuu"), ("Lisbon", "uuuuuuuuuuu uuuuuuuuduu")]
    after = dump(path, "SELECT * FROM corrections")
    assert len(before) == 4 and [row[: len(before[0])] for row in after] == before
    assert dump(path, "SELECT DISTINCT profile, language FROM corrections") == [("Default", "en")]


def test_the_second_queue_opens_whole(home):
    learned_earlier(home)
    with opened() as database:
        read, typed = store.read_rows(database, store.Filter())
        assert family_of(database, ["draft"], None).names == {"draft", "finished"}
        assert store.is_excluded(database, "secret")
        assert store.passages_judging(database, "finished", [0]) == [read]
    assert (read.source, read.text) == (("finished", "Default", "en", None), house_style(16))
    assert set(read.passage.marks + read.passage.cases) == {"r"}
    assert typed.source == ("talk", "Museum", "en", None)
    assert typed.correction == (
        *("mark", "typed", 3, "harbour", "harbour,", "we left the", "at dawn", 50, None, None),
        *("en-former", "[2, 1, 0, 3, 3, 4, 5]", "talk.wav", 0, 2050, None),
    )


def test_a_later_releases_queue_is_left_alone(home):
    with opened() as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(VirguleError, match="later release"), opened():
        pass
