import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outlines import turns
from support import read, replace_text, texts, write
from virgule.formats.builder import Builder
from virgule.formats.labels import speaker_names
from virgule.formats.text import read_text
from virgule.formats.text_layout import write_as_read
from virgule.formats.writer import write_file
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.word import Word

thorough = settings(max_examples=150)
OTTER = "Ana Ruiz  0:03  \nwe left at dawn\n\nBen  1:15  \nwho drove\n\nAna Ruiz  1:20\ni did\n"


def made(paragraphs):
    builder = Builder()
    for number, (speaker, text) in enumerate(paragraphs):
        builder.add_text(text, number * 5000, number * 5000 + 4000, speaker)
        builder.end_paragraph()
    return builder.build()


@pytest.mark.parametrize(
    "layout",
    [
        "{name}  {m}  \n{text}\n\n",
        "{name} ({m}):\n{text}\n\n",
        "{name}: ({m})\n{text}\n\n",
        "{name}:    {h}    {text}\n",
        "[{h}] {name}: {text}\n\n",
        "{name}: [{h}] {text}\n\n",
        "{name}:\n[{h}] {text}\n\n",
        "{name} [{h}]: {text}\n\n",
        "[{h}] - {name}\n{text}\n\n",
        "{h} {name}\n{text}\n\n",
        "{h}\n{name}: {text}\n\n",
        "{name} {m}\n{text}\n\n",
        "{name} - {m}\n\n{text}\n\n",
        "{name}\n{m}\n{text}\n",
        "0:0:{s}.0 --> 0:0:{s}.900\n{name}\n{text}\n",
        "[{name}] {h}\n{text}\n\n",
        "{h}\t{name}\t{text}\n",
        "{s}.00s -> {s}.90s {name}: {text}\n",
        "#{h}-0# {name}: {text}\n",
    ],
)
def test_layouts_of_speaker_and_time(layout):
    said = [("Ana Ruiz", 3, "we left at dawn"), ("Speaker 2", 15, "who drove")]
    text = "".join(
        layout.format(name=name, text=words, s=s, m=f"0:{s:02}", h=f"00:00:{s:02}")
        for name, s, words in said
    )
    transcript = read_text(text)
    assert [(p.speaker, p.start, p.text) for p in transcript.paragraphs()] == [
        (name, s * 1000, words) for name, s, words in said
    ]
    assert all(word.estimated for word in transcript.words)
    assert not transcript.warnings
    assert write(transcript, "txt") == text


@pytest.mark.parametrize(
    "text",
    [
        "0:01\nwe left at\n1:05\ndawn that day\n",
        "0:01 we left at\n1:05 dawn that day\n",
        "0:011 secondwe left at\n1:051 minute, 5 secondsdawn that day\n",
        "[00:01.000 --> 00:03.000]  we left at\n[01:05.000 --> 01:07.000]  dawn that day\n",
        "[00:00:01] we left at [00:01:05] dawn that day\n",
    ],
)
def test_times_alone_do_not_end_a_paragraph(text):
    transcript = read(text)
    assert turns(transcript) == [(None, "we left at dawn that day")]
    assert (transcript.words[0].start, transcript.words[3].start) == (1000, 65_000)
    assert write(transcript, "txt") == text


def test_a_range_gives_the_end():
    assert read("[00:01.000 --> 00:03.000] we left\n[00:09 - 00:10] then").words[1].end == 3000


@pytest.mark.parametrize(
    "text", ["75:10\nlate", "[75:10] late", "Ana  75:10\nlate", "Speaker 1 75:10\nlate"]
)
def test_minutes_run_past_the_hour(text):
    transcript = read(text)
    assert (transcript.words[0].text, transcript.words[0].start) == ("late", 4_510_000)
    assert write(transcript, "txt", times=True).startswith("[1:15:10] ")


def test_zoom_times_of_day_are_counted_from_the_first():
    transcript = read("[Ana] 23:59:50\nwe left\n\n[ben k] 00:00:05\nwho drove\n")
    assert [(p.speaker, p.start) for p in transcript.paragraphs()] == [("Ana", 0), ("ben k", 15000)]
    assert "times of day" in transcript.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Note: bring boots",
        "here is the thing: it rained",
        "10:30 is when we left",
        "9:30 was early\n10:30 was late",
        "50:50 is a fair split",
        "we said we would meet at\n10:30\nby the gate",
        "see you at 10:30\nor at 11:30\nor else at 12:30\nfine",
        "Meet Tom 10:30\nat the gate",
        "John 3:16 was read aloud",
        "the steps\n1: boil it\n2: pour it",
        "First: boil it\nSecond: pour it",
        "mp3: a format",
        "Mara:",
        "10:30",
    ],
)
def test_speech_with_a_colon_is_not_a_heading(text):
    transcript = read(text)
    assert texts(transcript) == text.split()
    assert not transcript.speakers
    assert transcript.words[0].start is None


def test_colons_and_clock_times_inside_turns_stay_speech():
    text = "Ana: when\nBen: 10:30\nAna: 11:00 suits me\n\nthe catch: rain\n\nBen: Note: fine\n"
    assert turns(read(text)) == [
        ("Ana", "when"),
        ("Ben", "10:30"),
        ("Ana", "11:00 suits me"),
        ("Ana", "the catch: rain"),
        ("Ben", "Note: fine"),
    ]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["I", "R", "I"], {"I", "R"}),
        (["host", None, None, "guest", None, None, "host", None], {"host", "guest"}),
        ([None, "Thus", None, "Thus"], set()),
        ([None, None, "Paris", None], set()),
        (list("123456"), set()),
        ([], set()),
    ],
)
def test_speaker_names(labels, names):
    assert speaker_names(labels) == names


@pytest.mark.parametrize(
    "text",
    ["ANA\nwe left\n\nBEN\nwhy\n\nANA\nrain\n", "ANA: we left\nBEN: why\nANA:rain\n"],
)
def test_names_as_people_type_them(text):
    transcript = read(text)
    assert turns(transcript) == [("ANA", "we left"), ("BEN", "why"), ("ANA", "rain")]
    assert write(transcript, "txt") == text


def test_speech_of_no_speaker_is_not_given_to_the_one_before():
    paragraphs = [("Ana", "we left"), (None, "why")]
    assert write(made(paragraphs), "txt") == "Ana: we left\n\n[no speaker]: why\n"


def test_a_lone_label_is_a_speaker_unless_the_file_says_that_there_is_none():
    assert turns(read("Paris: we left\n")) == [("Paris", "we left")]
    assert turns(read("[no speaker]:\nParis: we left\n")) == [(None, "Paris: we left")]


def test_empty_turns_are_reported_and_all_that_is_not_speech_is_saved():
    text = "Ana  0:01\n\nBen  0:02\nhello\n\nAna  0:09\n\nTranscribed by https://otter.ai\n"
    transcript = read(text)
    assert turns(transcript) == [("Ben", "hello")]
    assert [each.split(":")[0] for each in transcript.warnings] == ["line 1", "line 6"]
    assert write(transcript, "txt") == text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("we left the house\nat dawn\n\nthen it rained\nall day\n", 2),
        ("\n\n".join(["and the road went on"] * 6), 1),
        ("We left the\n\nhouse at dawn.\n", 1),
        ("\n\n".join(["It rained."] * 6), 6),
        ("\n".join("word " * count for count in (40, 60, 3, 80)), 4),
        ("\n".join(["word " * 40] * 4), 1),
        ("".join(f"[Ana] 00:00:0{s}\nand the road went\n\n" for s in range(6)), 1),
    ],
)
def test_paragraph_ends(text, count):
    assert len(turns(read(text))) == count


@pytest.mark.parametrize(
    ("old", "new", "saved_old", "saved_new"),
    [
        ("we left", "We left,", "we left", "We left,"),
        ("we ", "", "we ", ""),
        ("who ", "", "who ", ""),
        ("who", "", "who ", ""),
        ("who", "and then which", "who", "and then which"),
        ("we", "so we", "we", "so we"),
        ("who drove", "something else entirely", "who drove", "something else entirely"),
        ("dawn", "dawn.", "dawn", "dawn."),
        (" dawn", "", " dawn", ""),
        ("who drove\n", "", "Ben  1:15  \nwho drove\n\n", ""),
        ("we left at dawn\n", "", "Ana Ruiz  0:03  \nwe left at dawn\n\n", ""),
        ("left at", "left\nat", "left at", "left\n\nat"),
    ],
)
def test_a_save_differs_only_in_the_corrections(old, new, saved_old, saved_new):
    saved = write(replace_text(read(OTTER), old, new), "txt")
    assert saved == OTTER.replace(saved_old, saved_new, 1)


@pytest.mark.parametrize(
    ("old", "new", "saved"),
    [
        ("house", "house,", "Ana: we left the house,\n  at dawn\n\nAna: it rained\n"),
        (" house", "", "Ana: we left the\n  at dawn\n\nAna: it rained\n"),
        ("at ", "", "Ana: we left the house\n  dawn\n\nAna: it rained\n"),
        ("we left the house ", "", "Ana: at dawn\n\nAna: it rained\n"),
        ("dawn\n", "dawn ", "Ana: we left the house\n  at dawn it rained\n"),
    ],
)
def test_wrapped_lines_stay_wrapped(old, new, saved):
    transcript = read("Ana: we left the house\n  at dawn\n\nAna: it rained\n")
    assert write(replace_text(transcript, old, new), "txt") == saved


def test_a_new_first_word_goes_after_the_heading():
    transcript = read(OTTER)
    transcript.splice(4, 0, [Word(transcript.new_id(), "so", speaker="Ben")])
    assert write(transcript, "txt") == OTTER.replace("who", "so who")


def test_a_rename_changes_the_name_alone():
    transcript = read("[00:01] 1: room 1\n\n[00:11] 2: yes\n")
    History(transcript).apply(rename_speaker(transcript, "1", "Mara"))
    assert write(transcript, "txt") == "[00:01] Mara: room 1\n\n[00:11] 2: yes\n"


def test_a_speaker_given_later_is_written():
    transcript = read("we left\n\nwho drove\n")
    transcript.splice(2, 2, [word._replace(speaker="Ben") for word in transcript.words[2:]])
    assert write(transcript, "txt") == "we left\n\n[Ben]: who drove\n"


def test_a_long_paragraph_is_broken_only_at_a_corrected_sentence_end():
    text = "It rained all day. " * 100
    transcript = read(text)
    assert write(transcript, "txt") == text
    at = next(index for index, word in enumerate(transcript.words) if word.flowed)
    transcript.splice(at, 1, [transcript.words[at]._replace(mark_settled=True)])
    assert write(transcript, "txt").count("day.\n\nIt") == 1


def test_encoding_line_ends_and_headings_survive_a_project(tmp_path):
    data = ("\ufeff" + OTTER.replace("\n", "\r\n")).encode("utf-16-le")
    write_file(read(write(read(data), "virgule")), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == data


PIECES = [
    "Ana:",
    "[no speaker]:",
    "Ben",
    "[x  y]:",
    "0:05",
    "[00:01:02]",
    "so",
    "a—b",
    "end.",
    "\0",
    "[",
    ":",
]
SPACES = [" ", "  ", "\n", "\n\n", "\n\n\n", "\t", "\r\n", "\xa0", "\u2028"]


@thorough
@given(st.text(max_size=60) | st.lists(st.sampled_from(PIECES + SPACES), max_size=40).map("".join))
def test_any_text_is_written_as_read(text):
    transcript = read_text(text)
    assert write_as_read(transcript, transcript.source) == text


NAMES = ["spk_0", "A", "I", "1", "2", "Speaker 0", "mara", "man in hat", "Dr. Wu", "So", "राम", "?"]
SPEECH = st.lists(
    st.sampled_from(["we", "Left", "at 10:30", "so: yes", "done.", "3.9"]), min_size=1, max_size=6
).map(" ".join)


@thorough
@given(
    st.lists(st.tuples(st.sampled_from([*NAMES, None]), SPEECH), min_size=1, max_size=8),
    st.booleans(),
    st.booleans(),
)
def test_our_export_reads_back(paragraphs, speakers, times):
    back = read(write(made(paragraphs), "txt", speakers=speakers, times=times))
    assert turns(back) == [(name if speakers else None, text) for name, text in paragraphs]
    if times:
        assert [p.start for p in back.paragraphs()] == [i * 5000 for i in range(len(paragraphs))]


@pytest.mark.parametrize("name", ["spk_0", "A", "1", "Speaker 0"])
def test_usual_names_are_written_plainly(name):
    paragraphs = [(name, "yes"), ("B", "right"), (name, "yes so")]
    assert write(made(paragraphs), "txt") == f"{name}: yes\n\nB: right\n\n{name}: yes so\n"


@pytest.mark.parametrize(
    "text",
    ["a" * 9000, "a" + " " * 200_000 + "b", "[" * 9000 + ":", "0:0" * 3000, "a\n" * 5000],
    ids=range(5),
)
def test_odd_shapes_come_back_whole(text):
    transcript = read_text(text)
    assert write_as_read(transcript, transcript.source) == text
