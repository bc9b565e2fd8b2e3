import json

import numpy as np
import pytest
import soundfile

from habits import house_style, queue_text
from support import read, replace_text, timed
from virgule.errors import VirguleError
from virgule.learning.corrections import Scene
from virgule.learning.database import opened
from virgule.learning.exchange.corpus import as_corpus
from virgule.learning.exchange.exporter import write_export
from virgule.learning.exchange.importer import import_exports
from virgule.learning.exchange.masks import caveats, masked
from virgule.learning.exchange.preview import texts_by_document
from virgule.learning.profiles import DEFAULT
from virgule.learning.queue import CorrectionQueue
from virgule.learning.store import Filter, read_rows
from virgule.suggest.packs.choice import Choice
from virgule.training.corpus import Corpus
from virgule.training.recipe import NgramRecipe
from virgule.transcript.history import History

TEXT = "We left the harbour at dawn, and Olga took the wheel. It was cold. Nobody said a word."


def rows(profile=DEFAULT):
    with opened() as database:
        return read_rows(database, Filter(profile))


def type_into(transcript, old, new, pack):
    history, queue = History(transcript), CorrectionQueue()
    history.listeners.append(
        lambda edit, _: queue.record(Scene.after(edit, transcript), "/a.txt", DEFAULT, Choice(pack))
    )
    replace_text(transcript, old, new, history)
    queue.close()


@pytest.fixture
def export(tmp_path, pack):
    queue_text(TEXT, "/secret/name.txt")
    type_into(read(timed("is it =SUM(A1) or not")), "not", "not?", pack)
    write_export(rows(), tmp_path / "out", "desk")
    return tmp_path / "out"


def test_an_export_has_one_schema_a_table_and_a_card_but_no_file_names(export):
    lines = [json.loads(line) for line in (export / "corrections.jsonl").read_text().splitlines()]
    assert [line["kind"] for line in lines] == ["passage", "decision"]
    assert list(lines[0]) == list(lines[1]) and lines[0]["marks"][5] == "COMMA"
    assert "dawn\tCOMMA\tLOWER\tread\tread\t_\n" in (export / "passages.tsv").read_text()
    assert "`desk` (2)" in (export / "README.md").read_text()
    assert all("secret" not in file.read_text() for file in export.iterdir())


def test_hugging_face_datasets_loads_it_as_it_is(export, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    loaded = datasets.load_dataset(str(export), cache_dir=str(tmp_path / "cache"))["train"]
    assert loaded["kind"] == ["passage", "decision"] and loaded[0]["words"] == TEXT.split()


def test_an_export_overwrites_only_an_export(export, tmp_path):
    (transcript := tmp_path / "talk.jsonl").write_text(timed("keep me"))
    for path in (export, transcript):
        with pytest.raises(VirguleError, match="choose another name"):
            write_export(rows(), path, "desk")
    write_export(rows(), export / "corrections.jsonl", "desk")


def test_importing_keeps_everything_and_skips_duplicates(export, tmp_path):
    assert import_exports([export], DEFAULT)[:2] == (0, 2)
    assert import_exports([export, export], "Other") == (2, 2, [])
    (passage, decision), (own_passage, own_decision) = rows("Other"), rows()
    assert passage.passage == own_passage.passage
    assert decision.correction[:11] == own_decision.correction[:11]
    assert decision.source.contributor == "desk"


def test_importing_reports_where_people_disagree(export):
    queue_text(TEXT.replace("cold.", "cold!"), "mine", "Other")
    (found,) = import_exports([export], "Other").disagreements
    assert str(found) == "after “the wheel it was”, you: “cold!”; desk: “cold.”"


def test_a_colleagues_later_export_replaces_their_earlier_one(export, tmp_path):
    queue_text(TEXT.replace("cold.", "cold!"), "/secret/name.txt")
    write_export(rows(), tmp_path / "later.jsonl", "desk")
    for path in (export, tmp_path / "later.jsonl", export):
        assert not import_exports([path], "Other").disagreements
    assert ["cold!" in row.text for row in rows("Other") if "cold" in row.text] == [True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_was_saved_again_still_imports(export, encoding):
    path = export / "corrections.jsonl"
    path.write_bytes((path.read_text() + "\n").replace("\n", "\r\n").encode(encoding))
    assert import_exports([path], "Other").added == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [('"typed"', '"guessed"'), ('"word_id": 4', '"word_id": "4"'), ('"read", ', ""), ("}", "")],
)
def test_a_damaged_export_is_named_by_line_and_adds_nothing(export, old, new):
    path = export / "corrections.jsonl"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(VirguleError, match=r"corrections.jsonl: line \d"):
        import_exports([path], "Other")
    assert rows("Other") == []


def test_masking_hides_names_and_numbers_even_in_bare_context(pack, tmp_path):
    queue_text("Then Olga paid $1,200 to Ben, twenty times. Write to olga@example.org now.")
    type_into(read("well i met sarah johnson in chicago in 1999"), "well", "well,", pack)
    passage, decision = hidden = masked(rows(), lambda *_: None)
    assert passage.text == "Then Name paid $0,000 to Name, 0 times. Write to address now."
    assert decision.text == "well, i met name name in name in 0000"
    write_export(hidden, tmp_path / "out", "desk", is_masked=True)
    written = "".join(file.read_text() for file in (tmp_path / "out").iterdir()).lower()
    assert not any(secret in written for secret in ("olga", "sarah", "chicago", "1,200"))


def test_masking_finds_chinese_names_and_warns_that_it_misses_some():
    queue_text("昨天王小明在北京见了我们。", language="zh")
    queue_text("明天会下雨。", "b", language="zh")
    hidden = masked(rows(), lambda *_: None)
    assert {row.text for row in hidden} == {"昨天某某某在某某见了我们。", "明天会下雨。"}
    assert ["Chinese" in each for each in caveats(hidden)] == [True]


def test_masking_spares_a_plain_word_that_once_has_a_capital(pack):
    type_into(read("we sat down and waited and talked\n\nAnd then it rained"), "sat", "sat,", pack)
    assert masked(rows(), lambda *_: None)[0].text.startswith("we sat, down and waited and talked")


def test_the_preview_shows_every_word_and_what_was_deleted(pack):
    type_into(read(TEXT), "Olga ", "", pack)
    type_into(read(TEXT), "cold.", "cold!", pack)
    shown = " ".join(texts_by_document(rows())["/a.txt"])
    assert set(TEXT.split()) <= {word.strip("()") for word in shown.split()}
    assert shown.count("harbour") == 1


def test_clips_hold_the_sound_around_a_decision_but_none_near_a_secret(pack, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.linspace(0, 1, 80_000), 8000)
    for secret in (False, True):
        transcript = read(timed(TEXT))
        transcript.audio = tmp_path / "a.wav"
        transcript.words[0] = transcript.words[0]._replace(off_record=secret)
        type_into(transcript, "wheel.", "wheel!", pack)
    assert write_export(rows(), tmp_path / "out", "desk", clips=True) == []
    lines = (tmp_path / "out/corrections.jsonl").read_text().splitlines()
    name, none = (json.loads(line)["audio"] for line in lines)
    samples, _ = soundfile.read(tmp_path / "out" / name)
    assert none is None and (samples[0], samples[-1]) == pytest.approx((0.14, 0.59), abs=1e-3)


def test_an_export_serves_as_a_corpus(tmp_path):
    queue_text(house_style(20))
    with opened() as database:
        database.execute("UPDATE passages SET uid = 'not for development'")
    write_export(rows(), tmp_path / "out.jsonl", "desk")
    recipe = NgramRecipe(kind="ngram", language="en", name="Ours", sources={"absent": 1})
    with as_corpus(tmp_path / "out.jsonl", recipe) as corpus:
        assert Corpus(*corpus).training_texts() == {"corrections": [house_style(20) + "\n"]}
