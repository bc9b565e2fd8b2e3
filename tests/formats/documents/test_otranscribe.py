import json
from pathlib import Path

from support import read, texts
from virgule.transcript.word import Style


def otr(html, **fields):
    return read(json.dumps({"text": html, **fields}))


def stamp(value, shown):
    return f'<span class="timestamp" data-timestamp="{value}">{shown}</span>'


def test_times_speakers_and_styles():
    transcript = otr(
        f"<p>{stamp(3.25, '00:03')}&nbsp;<b>Ana:</b> salt &amp; <i>pepper</i></p><p><br/></p>"
        f"<p>Ben: {stamp('75:10', '75:10')} yes {stamp(4520, '1:15:20')}please<br/></p>"
    )
    assert [(p.speaker, p.start, p.text) for p in transcript.paragraphs()] == [
        ("Ana", 3250, "salt & pepper"),
        ("Ben", 4_510_000, "yes please"),
    ]
    assert transcript.words[-1].start == 4_520_000
    assert [word.style for word in transcript.words[:3]] == [0, 0, Style.ITALIC]


def test_the_recording_and_position():
    transcript = otr("<p>hello</p>", media="C:\\talks\\day.wav", **{"media-time": 46.5})
    assert (transcript.audio, transcript.playhead) == (Path("day.wav"), 46_500)


def test_speech_typed_inside_a_time_stamp_is_kept():
    assert texts(otr(f"<p>{stamp(3, '00:03 we')} left</p>")) == ["we", "left"]


def test_a_bad_time_stamp_is_kept_and_reported():
    transcript = otr(f"<p>we {stamp('soon', 'later')} left</p>")
    assert texts(transcript) == ["we", "later", "left"]
    assert "“soon” is not a time" in transcript.warnings[0]


def test_a_one_line_jsonl_file_is_not_taken():
    assert read('{"text": "hello"}').source.format == "jsonl"


def test_unclosed_tags_are_text():
    assert texts(otr("<p>x</p>" + "<a " * 20_000)) == ["x", *["<a"] * 20_000]
