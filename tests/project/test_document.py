import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import virgule
from habits import house_style
from support import bare, read, replace_text, shown, timed, wait_for, write
from virgule.audio.companions import find_recording
from virgule.project import autosave, catalogue
from virgule.project.document import Document
from virgule.project.journal import journal_folder, journal_path
from virgule.project.recovery import discard, unsaved_work
from virgule.suggest.restoration import reviewed
from virgule.suggest.review import Review
from virgule.transcript.word import Rejected, Role

SRT = "1\r\n00:00:01,000 --> 00:00:02,000 X1:5\r\n<i>we left</i> at dawn\r\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "talk.srt").write_bytes(SRT.encode("utf-16"))
    return tmp_path / "talk.srt"


def edited(path, old="dawn", new="noon"):
    document = Document.open(path)
    replace_text(document.transcript, old, new, document.history)
    return document


def crash(document):
    document.autosave.close()


def test_save_changes_nothing_but_the_correction(path):
    path.chmod(0o640)
    mode = path.stat().st_mode
    with closing(edited(path)) as document:
        document.save()
        assert not document.history.modified
    assert path.read_bytes() == SRT.replace("dawn", "noon").encode("utf-16")
    assert path.stat().st_mode == mode
    assert list(path.parent.iterdir()) == [path]
    assert unsaved_work() == []


def test_a_project_holds_everything_and_finds_its_audio_after_a_move(tmp_path, pack):
    (tmp_path / "job/sound").mkdir(parents=True)
    (tmp_path / "job/sound/take.wav").touch()
    review = reviewed(replace_text(read(timed("we left at dawn", "A")), "left", "left,"), pack)
    transcript = review.transcript
    transcript.tagging, transcript.caret, transcript.playhead = review.tagging(), 2, 700
    transcript.audio = tmp_path / "job/sound/take.wav"
    virgule.save(transcript, tmp_path / "job/talk.virgule")
    moved = Path(shutil.move(tmp_path / "job", tmp_path / "elsewhere"))

    again = virgule.load(moved / "talk.virgule")
    assert (again.words, again.caret, again.playhead) == (transcript.words, 2, 700)
    assert find_recording(moved / "talk.virgule", again.audio) == moved / "sound/take.wav"
    assert list(Review(again, pack).suggestions()) == list(review.suggestions()) != []


def test_a_project_of_format_1_opens_whole():
    transcript = virgule.load(Path(__file__).parent / "format-1.virgule")
    assert write(transcript, "srt") == SRT.replace("dawn", "noon.")
    assert [(w.text, w.start, int(w.style), w.mark_settled) for w in transcript.words] == [
        ("we", 1000, 1, False),
        ("left", 1187, 1, False),
        ("at", 1500, 0, False),
        ("noon.", 1687, 0, True),
    ]
    assert (transcript.caret, transcript.playhead, transcript.audio.name) == (3, 1500, "talk.wav")
    assert transcript.tagging == ("en-fixture", 7, bytes(120))


def test_a_project_of_format_2_opens_whole():
    transcript = virgule.load(Path(__file__).parent / "format-2.virgule")
    we, left, at, noon = transcript.words
    assert (we.text, we.start, we.highlighted, we.note) == ("we", 1000, True, "Check this")
    assert (left.off_record, at.off_record, noon.unheard) == (True, False, True)
    assert (at.language, at.wording_settled, transcript.facts) == ("fr", True, {"language": "en"})


def test_a_project_of_format_3_opens_whole():
    earlier, transcript = (
        virgule.load(Path(__file__).parent / f"format-{n}.virgule") for n in "23"
    )
    assert [word.quote_settled for word in transcript.words] == [False, False, True, True]
    assert [word._replace(quote_settled=False) for word in transcript.words] == earlier.words


def test_a_project_of_format_4_opens_whole():
    transcript = virgule.load(Path(__file__).parent / "format-4.virgule")
    we, _, at, noon = transcript.words
    assert (we.role, we.colour, we.place, we.tags) == (Role.LYRIC, "#ffff00", 8, "money")
    assert (at.secret_after, noon.secret_before) == (True, True)
    assert (at.rejected, int(transcript.identity)) == (Rejected.MARK | Rejected.CASE, 4)


def test_an_earlier_projects_rejections_are_told_from_what_was_typed(tmp_path):
    path = shutil.copy(Path(__file__).with_name("format-3.virgule"), tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE words SET mark_settled = 1, wording_settled = 0")
    assert [bool(word.rejected) for word in virgule.load(path).words] == [True, True, True, False]


def test_an_autosave_of_format_2_is_recovered_whole():
    shutil.copy(Path(__file__).with_name("autosave-2.sqlite"), journal_folder())
    with closing(Document.recover(*unsaved_work())) as document:
        transcript = document.transcript
    assert transcript.words == virgule.load(Path(__file__).with_name("format-4.virgule")).words
    assert (transcript.cues[1][:2], transcript.facts["language"]) == ((1500, 2000), "fr")
    assert int(transcript.identity) == 4


def test_a_catalogue_of_format_1_knows_its_text_in_any_case_and_no_other(home):
    home.mkdir()
    shutil.copy(Path(__file__).with_name("documents-1.sqlite"), home / "documents.sqlite")
    edited = read(bare(house_style(16)).replace("zorblat", "sorblat", 2))
    assert catalogue.family(["moved"], edited).names == {"moved", "finished", "draft"}
    assert catalogue.family(["finished"], read(house_style(16, 1))).names == {"finished"}


def test_an_autosave_of_format_1_is_recovered_whole():
    shutil.copy(Path(__file__).with_name("autosave-1.sqlite"), journal_folder())
    with closing(Document.recover(*unsaved_work())) as document:
        transcript, (_, opened) = document.transcript, document.autosave.versions()
        assert (document.name, opened.label, opened.file_digest) == (
            "talk.srt",
            "As opened",
            "digest",
        )
        assert write(document.autosave.version(opened.id), "srt") == SRT
    assert [(w.text, w.start, int(w.style), w.cue, w.note) for w in transcript.words] == [
        ("we", 1000, 1, 0, None),
        ("left", 1187, 1, 0, None),
        ("at", 1500, 0, 1, "Check this"),
        ("noon.", 1687, 0, 1, "Check this"),
    ]
    assert [cue[:2] for cue in transcript.cues] == [(1000, 1500), (1500, 2000)]
    assert transcript.facts == {"language": "en"} and transcript.words[-1].mark_settled


def test_a_choice_before_any_edit_keeps_the_file_as_it_was_opened(path):
    (document := Document.open(path)).set_fact("language", "en")
    crash(document)
    with closing(Document.open(path)) as document:
        assert document.transcript.facts == {"language": "en"} and not document.changed_on_disk()
        assert document.autosave.versions()[-1].label == "As opened"


def test_a_newer_or_cut_off_project_is_refused(tmp_path):
    virgule.save(read("hello " * 2000), path := tmp_path / "a.virgule")
    (tmp_path / "cut.virgule").write_bytes(path.read_bytes()[:9000])
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(virgule.VirguleError, match="newer Virgule"):
        virgule.load(path)
    with pytest.raises(virgule.VirguleError, match="damaged"):
        virgule.load(tmp_path / "cut.virgule")


def test_decisions_that_a_format_cannot_hold_are_remembered_on_reopening(path):
    with closing(edited(path, "dawn", "dawn,")) as document:
        replace_text(document.transcript, "dawn,", "dawn", document.history)
        document.save()
    with closing(Document.open(path)) as document:
        assert document.transcript.words[-1].mark_settled
    path.write_text(SRT.replace("dawn", "dusk"))
    with closing(Document.open(path)) as document:
        assert shown(document.transcript) == "we left at dusk"


@pytest.mark.parametrize("file_is_gone", [False, True])
def test_unsaved_work_is_offered_back_after_a_crash(path, file_is_gone):
    crash(edited(path))
    if file_is_gone:
        path.unlink()
    (unsaved,) = unsaved_work()
    with closing(Document.recover(unsaved)) as document:
        assert shown(document.transcript) == "we left at noon"
        assert document.history.modified
    assert unsaved_work() == []


def test_discarded_work_stays_among_the_versions_and_can_be_restored(path):
    crash(edited(path))
    discard(*unsaved_work())
    with closing(Document.open(path)) as document:
        assert shown(document.transcript) == "we left at dawn"
        versions = document.autosave.versions()
        assert [version.label for version in versions] == ["Discarded", "As opened"]
        document.restore_version(versions[0].id)
        document.save()
    assert "noon" in path.read_text("utf-16")


def test_another_programs_changes_are_noticed_and_kept_as_a_version(path):
    crash(edited(path))
    path.write_text(SRT.replace("we", "they"), newline="")
    with closing(Document.open(path)) as document:
        assert document.changed_on_disk()
        document.save()
        assert not document.changed_on_disk()
        (theirs,) = (v for v in document.autosave.versions() if v.label == "By another program")
        assert document.autosave.version(theirs.id).text == "they left at dawn"
    assert "noon" in path.read_text("utf-16")


def test_a_project_opened_twice_is_a_copy_the_second_time(tmp_path):
    virgule.save(read("we left at dawn"), path := tmp_path / "a.virgule")
    with closing(edited(path)) as first, closing(edited(path, "we", "they")) as second:
        assert unsaved_work() == []
        assert "another window" in second.notes[0]
        assert not second.saves_in_place
        with pytest.raises(virgule.VirguleError, match="open in another window"):
            second.save_as(path)
        first.save()
    assert virgule.load(path).text == "we left at noon"


def test_a_recognisers_json_is_never_overwritten(tmp_path):
    content = '{"segments": [{"start": 0, "end": 1, "text": "at dawn"}]}'
    (path := tmp_path / "named-wrongly.txt").write_text(content)
    with closing(edited(path)) as document:
        assert not document.saves_in_place
        with pytest.raises(virgule.VirguleError):
            document.save_as(path)
    assert path.read_text() == content


def test_nothing_is_stored_of_a_file_only_read_or_once_its_versions_are_deleted(path):
    with closing(Document.open(path)) as document:
        assert document.autosave.versions() == []
        replace_text(document.transcript, "dawn", "lighthouse", document.history)
        document.save()
        document.autosave.forget()
        assert document.autosave.versions() == []


def test_old_autosaves_are_deleted_but_never_unsaved_work(path, tmp_path, home, monkeypatch):
    edited(path).close()
    crash(edited(Path(shutil.copy(path, tmp_path / "other.srt"))))
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    (unsaved,) = unsaved_work()
    assert list((home / "autosaves").glob("*.sqlite")) == [unsaved.journal]


def test_a_projects_columns_are_read_by_name(tmp_path):
    transcript = read(SRT)
    virgule.save(transcript, path := tmp_path / "a.virgule")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            """CREATE TABLE w AS SELECT cue, style, "end", start, text, id FROM words;
            DROP TABLE words; ALTER TABLE w RENAME TO words"""
        )
    again = virgule.load(path)
    assert [(w.id, w.text, w.start, w.style, w.off_record) for w in again.words] == [
        (w.id, w.text, w.start, w.style, False) for w in transcript.words
    ]


def cut_short(journal):
    journal.write_bytes(journal.read_bytes()[:5000])


def overwritten(journal):
    journal.write_bytes(b"not a database" * 100)


def with_a_bad_edit(journal):
    with closing(sqlite3.connect(journal)) as database, database:
        database.execute("UPDATE splices SET words = '[{'")


@pytest.mark.parametrize("damage", [cut_short, overwritten, with_a_bad_edit])
def test_a_damaged_autosave_is_set_aside_and_another_begun(path, damage):
    crash(edited(path))
    damage(journal_path(path))
    document = edited(path, "we", "they")
    assert "damaged" in document.notes[0] and len(list(journal_folder().glob("*.damaged"))) == 1
    crash(document)
    with closing(Document.open(path)) as document:
        assert shown(document.transcript) == "they left at dawn"
        document.autosave.forget()
    assert not list(journal_folder().glob("*.damaged"))


def test_an_autosave_that_is_damaged_while_open_is_written_anew(path):
    (document := edited(path)).autosave.flush()
    document.autosave._journal._database.execute("DROP TABLE splices")
    replace_text(document.transcript, "we", "they", document.history)
    crash(document)
    with closing(Document.open(path)) as document:
        assert shown(document.transcript) == "they left at noon"


def test_an_autosave_that_cannot_be_made_at_first_is_made_later(path, home, monkeypatch):
    monkeypatch.setattr(autosave, "_RETRY_AFTER_S", 0.01)
    home.mkdir()
    (home / "autosaves").touch()
    (document := edited(path)).autosave.flush()
    assert document.autosave.problem and "Save often" in document.notes[0]
    (home / "autosaves").unlink()
    wait_for(lambda: not document.autosave.problem)
    assert [version.label for version in document.autosave.versions()] == ["As opened"]
    crash(document)
    assert len(unsaved_work()) == 1
