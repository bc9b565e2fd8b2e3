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
from virgule.learning.erasure import names_of
from virgule.learning.passages import CONTEXT, Passage
from virgule.learning.queue import CorrectionQueue
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Aspect, Placed, Suggestion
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


def test_wordings_in_a_bulk_edit_are_left_out_and_misplace_nothing():
    found = described(history := History(read("um um we left at dawn and slept")))
    filler = Suggestion(Aspect.WORDING, "", 0.9, "", 0, length=2)
    comma = Suggestion(Aspect.MARK, Mark.COMMA, 0.9, Mark.NONE, 0.1)
    decisions = accepted([Placed(0, filler), Placed(5, comma)])
    history.apply(decide(history.transcript, decisions, Origin.BULK))
    assert [(each.before, each.after, each.right_context) for each in found] == [
        ("dawn", "dawn,", "and slept")
    ]


def test_withdrawn_text_leaves_the_bytes_and_the_folder_is_private(home):
    history, queue = History(read("meet at the lighthouse")), CorrectionQueue()
    replace_text(history.transcript, "meet", "Meet", history)
    edit = history.undo()
    queue.record(Scene.after(history.redo(), history.transcript), "a", "Default", None)
    queue.flush()
    assert queue.size == 1 and b"lighthouse" in stored(home)
    queue.withdraw(edit)
    queue.close()
    assert queue.size == 0 and b"lighthouse" not in stored(home)
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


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
        assert names_of(database, "draft") == ["draft", "finished"]
        assert store.is_excluded(database, "secret")
        assert store.passages_judging(database, "finished", [0]) == [read]
    assert (read.source, read.text) == (("finished", "Default", "en", None), house_style(16))
    assert set(read.passage.marks + read.passage.cases) == {"r"}
    assert typed.source == ("talk", "Museum", "en", None)
    assert typed.correction == (
        *("mark", "typed", 3, "harbour", "harbour,", "we left the", "at dawn", 50, None, None),
        *("en-former", "[2, 1, 0, 3, 3, 4, 5]", "talk.wav", 0, 2050),
    )


def test_a_later_releases_queue_is_left_alone(home):
    with opened() as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(VirguleError, match="later release"), opened():
        pass
