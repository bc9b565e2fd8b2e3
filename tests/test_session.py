"""A document is worked on through `session/` alone."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from habits import house_style
from support import bare, read, shown
from virgule.errors import VirguleError
from virgule.formats.reader import read_file
from virgule.interviews.passages import marking
from virgule.learning import store
from virgule.project.document import Document
from virgule.project.projects import project_with_secrets
from virgule.session.profile import Profile
from virgule.session.session import Session
from virgule.session.wording import WordingPreferences
from virgule.transcript.suggestion import Decision
from virgule.transcript.text_edits import retype


def review_save_and_learn():
    path, finished = sys.argv[1:]
    profile = Profile()
    session = Session(Document.open(Path(path)), profile)
    session.settle()
    while placed := next(session.review.suggestions(), None):
        session.decide(Decision(*placed, placed.suggestion.value))
    session.saving.save()
    profile.learn(finished=[finished])
    profile.learner.wait()
    while "ZorBlat" not in session.review.pack.terms and profile.learner.completed:
        session.advance()
        time.sleep(0.01)
    print(profile.queue.sizes.total(), profile.learner.message)
    session.close()
    profile.close()
    assert "PySide6" not in sys.modules


def test_a_document_is_opened_reviewed_saved_and_learned_from_without_qt(tmp_path):
    (path := tmp_path / "talk.txt").write_text("where did you go\n")
    (finished := tmp_path / "finished.txt").write_text(house_style(30))
    command = [sys.executable, "-c", "import test_session; test_session.review_save_and_learn()"]
    result = subprocess.run(
        [*command, path, finished], cwd=Path(__file__).parent, capture_output=True, timeout=120
    )
    assert result.returncode == 0, result.stderr.decode()
    assert path.read_text() == "Where did you go?\n"
    assert result.stdout.startswith(b"2 English: version 1 is in use")


@pytest.fixture
def session(tmp_path):
    (path := tmp_path / "talk.txt").write_text(bare(house_style(2)))
    session = Session(Document.open(path), profile := Profile())
    yield session
    session.close()
    profile.close()


@pytest.mark.parametrize("piece", ["so ", "and so we went on to the end of the road "])
def test_a_document_that_keeps_growing_is_tagged_meanwhile(session, piece):
    transcript, deadline = session.transcript, time.monotonic() + 60
    while not session.worker.count():
        assert time.monotonic() < deadline
        words = [word._replace(id=transcript.new_id()) for word in read(piece).words]
        transcript.splice(len(transcript.words), 0, words)
        session.advance()
        time.sleep(0.005)


def test_a_script_cannot_save_secrets_into_a_file_that_would_show_them(session):
    before = session.document.path.read_text()
    session.history.apply(marking(session.transcript, range(3), off_record=True))
    with pytest.raises(VirguleError, match="Save a project"):
        session.saving.save()
    assert session.document.path.read_text() == before


def retyped(session, old, new):
    transcript = session.transcript
    text = shown(transcript).replace(old, new, 1)
    session.history.end_typing()
    session.history.apply(retype(transcript, 0, len(transcript.paragraph_starts), text))


def queued(profile):
    rows = profile.queue.submit(partial(store.read_rows, wanted=store.Filter())).result()
    return " ".join(row.text for row in rows)


@pytest.mark.parametrize("other", ["talk.txt", "copy.txt"])
def test_a_window_stops_queuing_once_another_takes_words_off_the_record(tmp_path, other):
    text = "we met Quokka at the pier " + " ".join(f"and saw boat {n}" for n in range(30))
    for name in ("talk.txt", other):
        (tmp_path / name).write_text(text)
    original = Session(Document.open(tmp_path / "talk.txt"), Profile())
    project = Session(Document.open(tmp_path / other), profile := Profile())
    retyped(original, "pier", "pier,")
    assert "Quokka" in queued(original.profile)
    project.history.apply(marking(project.transcript, range(2, 3), off_record=True))
    profile.queue.flush()
    retyped(original, "we", "We")
    original.recorder.catch_up()
    assert "Quokka" not in queued(original.profile) and original.recorder.withheld
    project.saving.save(tmp_path / "talk.virgule")
    retyped(project, "boat 29", "boat 29.")
    assert "boat 29." in queued(profile) and not project.recorder.withheld
    for each in (original, project):
        each.close()
        each.profile.close()


def test_findings_kept_during_unsaved_work_do_not_hide_that_the_project_has_secrets(tmp_path):
    (original := tmp_path / "talk.txt").write_text(house_style(2))
    document = Document.open(original)
    document.history.apply(marking(document.transcript, range(3), off_record=True))
    document.save_as(tmp_path / "talk.virgule")
    document.history.undo()
    document.autosave.keep_second_opinion("{}")
    document.close()
    assert project_with_secrets(read_file(original).transcript, original)


def test_words_taken_off_the_record_leave_the_queue_though_a_listener_fails(session):
    retyped(session, first := session.transcript.words[0].text, f"{first} Quokka")
    assert "Quokka" in queued(session.profile)
    session.transcript.listeners.append(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        session.history.apply(marking(session.transcript, range(3), off_record=True))
    assert "Quokka" not in queued(session.profile)


def test_a_check_against_the_recording_ends_once_its_findings_are_not_wanted(session, tmp_path):
    session.second_opinion.ask(tmp_path)
    session.wording.prefer(WordingPreferences(misheard=False))
    session.settle()
    assert session.second_opinion.share is None
