import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import virgule
from sounds import write_scale
from stories import chatter, save_project, save_text, talk
from support import read, subrip
from virgule.errors import VirguleError
from virgule.interviews.highlights import write_highlights
from virgule.interviews.passages import marking
from virgule.interviews.tags import split_tags
from virgule.project import catalogue
from virgule.project.document import Document
from virgule.story import folder
from virgule.story.folder import files_in
from virgule.story.quotes import for_export, quotes_of, speakers_among, tags_among
from virgule.story.reader import StoryReader
from virgule.story.search import Hits, located
from virgule.transcript.record import on_record
from virgule.transcript.transcript import one_line

SECRET = f"Ana: {chatter(1, 70)} the money came from KOWALSKI in the spring {chatter(2, 70)}"


def public(path, phrase):
    hits = Hits(StoryReader(path).read(), phrase)
    return [(hit.part.name, one_line(hit.words)) for hit in hits if not hit.is_off_record]


def test_a_folder_lists_each_interview_once_with_its_length_and_speakers(tmp_path):
    (tmp_path / "day 10").mkdir()
    (tmp_path / "day 10" / "dock.srt").write_text(subrip("we left", "at dawn"))
    save_text(tmp_path / "day 2.txt", "Ana: hello there", "Bob: good morning")
    save_project(tmp_path / "day 2.virgule", talk("Ana: hello there", "Bob: good morning"))
    for name in ("day 2.wav", "raw.wav"):
        write_scale(tmp_path / name)
    for name in (
        "data.json",
        ".hidden.txt",
        "~$lock.docx",
        "photo.png",
        f"{tmp_path.name} quotes.md",
    ):
        (tmp_path / name).write_text('{"a": 1}')
    parts = StoryReader(tmp_path).read().parts
    assert [(part.name, part.state) for part in parts] == [
        ("data.json", "this JSON is in no transcript layout that Virgule knows"),
        ("day 2.virgule", "Not reviewed"),
        ("day 10/dock.srt", "Not reviewed"),
        ("raw.wav", "No transcript yet"),
    ]
    assert (parts[1].reading.speakers, parts[1].recording.name) == (["Ana", "Bob"], "day 2.wav")
    assert parts[1].milliseconds == parts[3].milliseconds > 2000
    assert parts[2].length == "00:06"


def test_only_what_has_changed_is_read_again(tmp_path):
    for name in "ab":
        save_text(tmp_path / f"{name}.txt", f"Ana: {name} heron")
    reader = StoryReader(tmp_path)
    assert not reader.read(seconds=0).is_complete
    before = reader.read().parts
    save_text(tmp_path / "b.txt", "Ana: two cranes")
    after = reader.read(seconds=0)
    assert after.is_complete and after.parts[0].reading is before[0].reading
    assert len(Hits(after, "heron")) == len(Hits(after, "crane")) == 1


def test_a_folder_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "MOST_FILES", 1)
    for name in "ab":
        (tmp_path / f"{name}.txt").touch()
    with pytest.raises(VirguleError, match="too large for a story"):
        StoryReader(tmp_path).read()


def test_a_phrase_runs_over_cues_but_not_into_another_speaker(tmp_path):
    (tmp_path / "a.srt").write_text(
        subrip("Good morning,", "Zoë. 今天下雨了，", "我们回家"), "utf-8"
    )
    save_text(tmp_path / "b.txt", "Ana: good morning", "Bob: zoe is late", "Ana: oh")
    assert public(tmp_path, "MORNING zoe") == [("a.srt", "morning, Zoë.")]
    assert len(public(tmp_path, "了我")) == 1
    (hit,) = Hits(StoryReader(tmp_path).read(), "is")
    assert (one_line(hit.before), one_line(hit.after)) == ("zoe", "late")


def test_a_hit_is_found_again_after_edits():
    words = talk("Ana: the heron flew").words
    edited = talk("Ana: a heron, flew and then a heron flew")
    edited.splice(0, 0, words[:1])
    assert located(edited, range(1, 3), words[1:]) == range(2, 4)
    assert not located(talk("Ana: the crane flew"), range(1, 3), words[1:])


@pytest.mark.parametrize("name", ["talk.txt", "renamed.txt", "earlier/talk.txt"])
def test_a_project_stands_for_an_original_whose_secret_it_has_respelled(tmp_path, name):
    (tmp_path / "earlier").mkdir()
    save_text(tmp_path / name, SECRET.replace("KOWALSKI", "covalsky"))
    save_project(tmp_path / "talk.virgule", talk(SECRET))
    assert public(tmp_path, "covalsky") == public(tmp_path, "kowalski") == []
    assert public(tmp_path, "from in") == []
    assert public(tmp_path, "money") == [("talk.virgule", "money")]


def test_another_text_under_the_name_of_a_project_is_searched(tmp_path):
    save_text(tmp_path / "talk.txt", f"Bob: {chatter(3, 90)} heron")
    save_project(tmp_path / "talk.virgule", talk(SECRET))
    assert public(tmp_path, "heron") == [("talk.txt", "heron")]


def test_a_secret_is_kept_in_a_collection_and_in_an_older_project(tmp_path):
    save_project(tmp_path / "talk.virgule", talk(SECRET))
    save_project(tmp_path / "old.virgule", talk(SECRET.lower()))
    save_text(tmp_path / "all.txt", f"Bob: {chatter(3, 400)} kowalski is a common name", SECRET)
    assert public(tmp_path, "kowalski") == [("all.txt", "kowalski")]
    assert public(tmp_path, "money") == [("all.txt", "money"), ("talk.virgule", "money")]


def test_a_project_elsewhere_keeps_the_secret_even_once_it_is_gone(tmp_path):
    (story := tmp_path / "story").mkdir()
    document = Document.open(save_text(story / "talk.txt", SECRET))
    document.history.apply(marking(document.transcript, range(74, 75), off_record=True))
    document.save_as(project := tmp_path / "private.virgule")
    document.close()
    assert public(story, "kowalski") == []
    assert public(story, "money") == [(str(project), "money")]
    project.unlink()
    assert public(story, "money") == []
    assert "private.virgule cannot be read" in StoryReader(story).read().parts[0].problem
    catalogue.remove(None)
    assert public(story, "money") == [("talk.txt", "money")]


def test_a_damaged_project_keeps_its_original_off_the_record(tmp_path):
    save_text(tmp_path / "talk.txt", SECRET)
    project = save_project(tmp_path / "talk.virgule", talk(SECRET))
    project.write_bytes(project.read_bytes()[:2000])
    assert public(tmp_path, "kowalski") == []


@settings(max_examples=25)
@given(st.lists(st.booleans(), min_size=1, max_size=60).filter(any))
def test_whatever_is_off_the_record_is_found_in_no_copy(tmp_path_factory, secret):
    path, words = tmp_path_factory.mktemp("story"), [f"w{at}x" for at in range(len(secret))]
    turn = "Ana: " + " ".join(w.upper() if s else w for w, s in zip(words, secret, strict=True))
    save_project(path / "talk.virgule", talk(turn))
    for name in ("talk.txt", "copy.txt"):
        save_text(path / name, turn)
    found = {text.lower() for _, text in public(path, "w")}
    assert found == {word for word, is_secret in zip(words, secret, strict=True) if not is_secret}


def test_tags_are_read_as_people_type_them():
    assert split_tags(" #Money #dock  strike,money;; C# ，钱") == [
        "C#",
        "dock strike",
        "Money",
        "钱",
    ]


def test_quotes_are_filtered_and_exported_as_one_document(tmp_path):
    save_project(tmp_path / "a.virgule", talk("Ana: *we *paid it"), tags="money", note="check")
    save_project(tmp_path / "b.virgule", talk("Bob: no *they *did"), tags="dock, Money")
    secret = talk("Bob: *ask *OLGA *again now")
    save_project(tmp_path / "c.virgule", secret, tags="Olga", note="Olga knows")
    write_scale(tmp_path / "b.wav")
    quotes = quotes_of(StoryReader(tmp_path).read())
    assert tags_among(quotes) == ["dock", "money", "Olga"]
    assert speakers_among(quotes) == ["Ana", "Bob"]
    assert [each.part.name for each in quotes if each.matches("money", "Bob")] == ["b.virgule"]
    out = tmp_path / "quotes.md"
    exported = write_highlights(for_export(quotes), "Dock", out, lambda _: None, name_sources=True)
    assert (exported.highlights, exported.clips) == (3, 1)
    for text in ("we paid\n>\n> — Ana, 00:00, a", "**Tags:** dock, Money", "highlight-02.wav"):
        assert text in out.read_text("utf-8")
    assert "Olga" not in out.read_text("utf-8") + repr(on_record(secret).words)


def test_exported_sound_is_no_recording_to_transcribe(tmp_path):
    for name in ("a", "a clip 00.55", "a on the record", "a 10.30", "b on the record"):
        (tmp_path / f"{name}.wav").touch()
    assert {path.stem for path in files_in(tmp_path).recordings} == {
        "a",
        "a 10.30",
        "b on the record",
    }


def test_a_placeholder_is_another_person_in_each_file(tmp_path):
    speakers = ["Ana", "Speaker 1", "Guest"] * 2
    for name, seed in (("mill", 1), ("farm", 2)):
        lines = [f"{who}: {chatter(seed * 10 + n, 20)}" for n, who in enumerate(speakers)]
        transcript = read("\n\n".join(lines))
        transcript.words = [word._replace(highlighted=True) for word in transcript.words]
        virgule.save(transcript, tmp_path / f"{name}.virgule")
    story = StoryReader(tmp_path).read()
    quotes = quotes_of(story)
    assert story.facts.endswith("5 speakers")
    assert speakers_among(quotes)[:3] == ["Ana", "Guest (farm)", "Guest (mill)"]
    assert [each.part.name for each in quotes if each.matches(None, "Speaker 1 (mill)")] == [
        "mill.virgule"
    ]
