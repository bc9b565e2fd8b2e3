import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import read, replace_text, shown, texts, write
from virgule.formats.contract import FormatError
from virgule.formats.reader import read_file
from virgule.formats.writer import write_file
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.text_edits import retype
from virgule.transcript.transcript import one_line

T1 = "00:00:01,000 --> 00:00:02,000"
T2 = "00:00:03,000 --> 00:00:04,000"
FILES = {
    "srt": f"7\n{T1} X1:4\n{{\\an8}}Ana: we <i>sail\nat</i> dawn\nBo: why\n\n"
    f"8\n{T2}\n\n9\n00:00:05,000 --> 00:00:06,000\nAna: the tide\n\nturns\n",
    "vtt": "WEBVTT\n\nNOTE keep\n\nc1\n00:01.000 --> 00:02.000 line:0\n"
    "<v Ana>we <i>sail\nat</i> dawn</v>\n<v Bo>why</v>\n\n00:03.000 --> 00:04.000\n\n"
    "c3\n00:05.000 --> 00:06.000\n<v.a Ana>the<00:05.500><c> tide</c>\nturns\n",
    "sbv": "0:00:01.000,0:00:02.000\nAna: we sail\nat dawn\nBo: why\n\n"
    "0:00:03.000,0:00:04.000\n\n0:00:05.000,0:00:06.000\nAna: the tide\nturns\n",
    "ass": "[Script Info]\n; keep\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,A,Ana,0,0,0,,{\\an8}we {\\i1}sail\\Nat{\\i0} dawn\n"
    "Dialogue: 1,0:00:02.00,0:00:03.00,A,Bo,0,0,0,,why\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,A,,0,0,0,,\n"
    "Dialogue: 0,0:00:05.00,0:00:06.00,A,Ana,0,0,0,,the tide{note}\\Nturns\n",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata">\n'
    '<head><m:agent xml:id="a"><m:name>Ana</m:name></m:agent></head><body><!-- keep -->\n'
    '<p begin="1s" end="2s" m:agent="a">\n we <span>sail<br/>at</span> dawn<br></br>'
    '<span m:agent="Bo">why</span></p>\n<p begin="3s" end="4s"/>\n'
    '<p begin="5s" end="6s" m:agent="a">the tide<br/>turns</p></body></tt>\n',
}
MORE_FILES = [
    ("srt", f"{T1}\na < b {{\\ c\n{T2}\ni> d\r\n\r\ne\n"),
    ("srt", f"1\r\n{T1}\r\n(wind)\r\nPILOT:\r\nhold on\r\n\r\n2\r\n{T2}\r\nWarning: ice\r\n"),
    ("vtt", f"WEBVTT\n\n1\n{T1}\nAna: a & b > c\n\nd\n\n2\n{T2}\nBo: &lt;e&gt; -- f\n"),
    (
        "vtt",
        "WEBVTT\n\n00:00.000 --> 00:00.990\n \na<00:00.500><c> b</c>\n\n"
        "00:00.990 --> 00:01.000\na b\n \n\n00:01.000 --> 00:01.990\na b\nc\n\n"
        "00:01.990 --> 00:02.000\nc\n \n\n00:02.000 --> 00:02.990\nc\nd<00:02.500><c> e</c>\n",
    ),
    ("ass", "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,a { b\\ c\\hd\n"),
    ("ttml", '<tt xmlns="x"><body><p end="2s">a &amp; <![CDATA[b <c>]]>\n d</p></body></tt>'),
]
AWKWARD = [
    *"a|Yes,|é|茶|2|8|<|>|&|{|}|\\|--|-->|<i>|</b>|i>|<br>|<v X>|&amp;|amp;|{\\an8}|\\N|N".split(
        "|"
    ),
    *"]]>|NOTE|WEBVTT|Cy:|[x y]:|<font|<00:01.000>|\"|'".split("|"),
    T1,
    "0:00:01.000,0:00:02.000",
]
typed = st.lists(st.sampled_from([*AWKWARD, *[" "] * 12, "\n"]), max_size=4).map("".join)
each_format = pytest.mark.parametrize("name", FILES)
quick = settings(max_examples=60)


def spoken(transcript):
    return [(word.text, word.speaker) for word in transcript.words if word.text]


def by_cue(transcript):
    """List the text of each cue that has any, with its start."""
    cues = {}
    for word in transcript.words:
        if word.text:
            cues.setdefault(word.cue or 0, []).append(word)
    return [(transcript.cues[n].start, one_line(words)) for n, words in cues.items()]


def renamed(transcript, old, new):
    History(transcript).apply(rename_speaker(transcript, old, new))
    return transcript


@each_format
def test_only_the_corrections_change(name):
    transcript = read(FILES[name])
    assert write(transcript, name) == FILES[name]
    for old, new in [("we", "We"), ("sail", "set sail,"), ("why", "Why?"), (" dawn", "")]:
        replace_text(transcript, old, new)
    expected = FILES[name].replace("we ", "We set ").replace("sail", "sail,")
    assert write(transcript, name) == expected.replace("why", "Why?").replace(" dawn", "")


@each_format
def test_a_renamed_speaker_is_renamed_in_the_file(name):
    transcript = replace_text(read(FILES[name]), "the tide turns", "")
    saved = write(renamed(transcript, "Ana", "Mara"), name)
    assert "Ana" not in saved
    assert write(renamed(read(FILES[name]), "Ana", "Mara"), name) == FILES[name].replace(
        "Ana", "Mara"
    )


@each_format
@pytest.mark.parametrize("speaker", ["host", "1", "So", "the man in the <b> hat & co", "Q: 2?"])
def test_any_name_comes_back_as_a_speaker(name, speaker):
    transcript = renamed(read(FILES[name]), "Bo", speaker)
    for target in FILES:
        assert spoken(read(write(transcript, target))) == spoken(transcript)


@each_format
def test_speakers_that_the_file_lacks_are_added(name):
    plain = read(write(read(FILES["sbv"]), name, speakers=False))
    assert plain.speakers == []
    plain.words[:] = [w._replace(speaker="Ana" if w.id < 3 else "Cy") for w in plain.words]
    assert spoken(read(write(plain, name))) == spoken(plain)


def test_added_speakers_leave_the_rest_of_the_file():
    transcript = read(f"5\n{T1} X1:4\n<i>yes no</i>\n")
    transcript.words[:] = [
        w._replace(speaker=n) for w, n in zip(transcript.words, "AB", strict=True)
    ]
    assert write(transcript, "srt") == f"5\n{T1} X1:4\n<i>A: yes\nB: no</i>\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("one two ", "", "three four"),
        ("two ", "", "one\nthree four"),
        ("three ", "", "one two\nfour"),
        ("two three", "twothree", "one twothree\nfour"),
        ("one", "so one", "so one two\nthree four"),
        ("one two three four", "the set {a b} is small", "the set\n{a b} is small"),
    ],
)
def test_line_breaks_stay_where_they_can(old, new, expected):
    transcript = replace_text(read(f"1\n{T1}\none two\nthree four\n"), old, new)
    assert write(transcript, "srt") == f"1\n{T1}\n{expected}\n"


def test_an_emptied_cue_keeps_its_number_and_times():
    transcript = replace_text(read(f"1\n{T1}\num\n\n2\n{T2}\nyes\n"), "um ", "")
    assert write(transcript, "srt") == f"1\n{T1}\n\n2\n{T2}\nyes\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("srt", f"1\r\n{T1}\r\n", f"1\r\n{T1}\r\nhi\r\n"),
        ("vtt", f"WEBVTT\n\n{T1}\n<v A></v>", f"WEBVTT\n\n{T1}\n<v A>hi</v>"),
        ("ttml", "<tt><body><p/></body></tt>", "<tt><body><p>hi</p></body></tt>"),
    ],
)
def test_typing_into_an_empty_cue(name, content, expected):
    assert write(replace_text(read(content), "", "hi"), name) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_stay(tmp_path, encoding):
    content, path = FILES["srt"].replace("\n", "\r\n"), tmp_path / "film.srt"
    path.write_bytes(content.encode(encoding))
    write_file(replace_text(read_file(path).transcript, "why", "Olé!"), path)
    assert path.read_bytes() == content.replace("why", "Olé!").encode(encoding)


@each_format
def test_a_project_can_still_patch_its_file(name):
    transcript = replace_text(read(write(read(FILES[name]), "virgule")), "why", "Why?")
    assert write(transcript, name) == FILES[name].replace("why", "Why?")


@pytest.mark.parametrize(("name", "content"), [*FILES.items(), *MORE_FILES], ids=lambda v: v[:4])
@quick
@given(
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from([0, 1, 2, 4, 9, 40]), typed), max_size=4)
)
def test_any_typing_reads_back(name, content, edits):
    transcript = read(content)
    history = History(transcript)
    for place, length, text in edits:
        before = shown(transcript)
        at = place % (len(before) + 1)
        after = before[:at] + text + before[at + length :]
        if edit := retype(transcript, 0, len(transcript.paragraph_starts), after):
            history.apply(edit)
    again = read(write(transcript, name))
    assert by_cue(again) == by_cue(transcript)
    assert not again.warnings
    while history.undo():
        pass
    assert write(transcript, name) == content


@quick
@given(
    st.lists(st.tuples(typed, st.sampled_from(["Ana", "S 2", "a&b"])), max_size=6),
    st.booleans(),
    st.permutations(list(FILES)),
)
def test_words_speakers_and_times_survive_every_format(said, named, names):
    lines = [
        json.dumps(
            {"text": text, "start": 9 * n + 1, "end": 9 * n + 3, "speaker": who if named else None}
        )
        for n, (text, who) in enumerate([("first", "Ana"), *said])
        if text.strip()
    ]
    first = transcript = read(write(read("\n".join(lines)), names[0]))
    assert first.text.split() == ["first", *" ".join(text for text, _ in said).split()]
    for name in names[1:]:
        transcript = read(write(transcript, name))
        assert spoken(transcript) == spoken(first)
        for cue, earlier in zip(transcript.cues, first.cues, strict=True):
            assert cue.joined == earlier.joined
            # ASS has hundredths of a second.
            assert (cue.start, cue.end) == pytest.approx((earlier.start, earlier.end), abs=5)


@pytest.mark.parametrize("name", ["vtt", "ass", "ttml"])
def test_styles_and_lines_survive_conversion(name):
    content = f"1\n{T1}\nAna: we <i>sail</i>\n<b><u>at</u></b> dawn\n\n"
    assert write(read(write(read(content), name)), "srt") == content


def test_words_are_cut_into_cues_at_sentences_silences_and_turns():
    said = (
        "We left before it was light. The road was empty, and the fog lay on the fields till noon."
    )
    items = [(word, n * 0.3, "A") for n, word in enumerate(said.split())]
    items += [("Later.", 20, "A"), ("Oh.", 20.3, "B")]
    lines = [json.dumps({"text": t, "start": s, "end": s + 0.3, "speaker": w}) for t, s, w in items]
    assert write(read("\n".join(lines)), "sbv") == (
        "0:00:00.000,0:00:01.800\nA: We left before it was light.\n\n"
        "0:00:01.800,0:00:05.700\nThe road was empty,\nand the fog lay on the fields till noon.\n\n"
        "0:00:20.000,0:00:20.300\nLater.\n\n0:00:20.300,0:00:21.100\nB: Oh.\n\n"
    )


@each_format
def test_captions_need_times(name):
    with pytest.raises(FormatError, match="needs times"):
        write(read("no times here"), name)


@each_format
@pytest.mark.parametrize("unit", ["word ", "<v ", "{\\", " ", "&", "1:", "Ana: a\n"])
def test_a_huge_cue_is_corrected_and_read_back(name, unit):
    content = write(read(f"1\n{T1}\nfrom X to\n"), name)
    escaped = unit.replace("&", "&amp;").replace("<", "&lt;") if name == "ttml" else unit
    if name == "ass":
        escaped = unit.replace("\n", "\\N")
    transcript = read(content.replace("X to", escaped * 5000 + " to"))
    for index, text in ((0, "And"), (-1, "end.")):
        transcript.words[index] = transcript.words[index]._replace(text=text)
    assert texts(read(write(transcript, name))) == texts(transcript)


def test_a_word_added_at_the_start_of_a_line_is_saved_on_that_line():
    transcript = read(f"1\n{T1}\nwe sail\n<i>at dawn</i>\n")
    replace_text(transcript, "at", "just at")
    assert write(transcript, "srt") == f"1\n{T1}\nwe sail\n<i>just at dawn</i>\n"
