import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import docx
import numpy as np
import pytest
import soundfile
from markdown_it import MarkdownIt

from sounds import pitch_at, write_scale
from support import read, timed
from virgule.errors import VirguleError
from virgule.interviews.highlights import highlights_of, write_highlights
from virgule.interviews.quotes import quotation
from virgule.interviews.talk import Talk, talk_by_speaker
from virgule.transcript.word import Word

HOSTILE = "<script>x</script> [a](b) *c*"


def spoken(text, **marks):
    """A word a second, all Ana's. A star highlights a word, and capitals take it off the record."""
    return [
        Word(n, w.strip("*"), " ", 1000 * n + 50, 1000 * n + 950, speaker="Ana")._replace(
            highlighted="*" in w, off_record=w.isupper(), **(marks if "*" in w else {})
        )
        for n, w in enumerate(text.split())
    ]


def export(folder, words, name="out.html", audio=True):
    audio = write_scale(folder / "talk.wav") if audio else None
    return write_highlights(
        [highlights_of(words, "talk", audio)], "Highlights: talk", folder / name, lambda _: None
    )


def pitches(path):
    """Those that are heard in any twentieth of a second."""
    samples, rate = soundfile.read(path)
    slices = samples[: len(samples) // 800 * 800].reshape(-1, 800)
    return {np.abs(np.fft.rfft(each)).argmax() * rate // 800 for each in slices if each.any()}


def test_a_quote_has_its_speaker_and_time_and_shows_an_omission():
    words = spoken("ZEBRA we QUOKKA left. WOMBAT") + read(timed("Why?", "Bo", 4_510_000)).words
    assert quotation(words) == "“we […] left.” — Ana, 00:01\n\n“Why?” — Bo, 1:15:10"
    assert quotation(read("今天下雨。").words) == "“今天下雨。”"
    assert quotation(spoken("ZEBRA")) == ""


def test_a_clip_holds_its_words_and_not_even_its_padding_what_is_off_the_record(tmp_path):
    job = export(tmp_path, spoken("zero ONE *two *THREE *four FIVE six *SEVEN"))
    (clip,) = job.folder.iterdir()
    assert pitches(clip) == {pitch_at(2), pitch_at(4)}
    source = re.search(r'src="(.+?)"', (tmp_path / "out.html").read_text())[1]
    assert tmp_path / unquote(source) == clip


@pytest.mark.parametrize("name", ["out.html", "out.md", "out.docx"])
def test_each_document_keeps_text_as_text_and_holds_no_secret(tmp_path, name):
    words = spoken("*we *left. so", note=HOSTILE) + spoken("*it *ZEBRA *rained", note="the zebra")
    export(tmp_path, words, name)
    if name == "out.docx":
        text = "\n".join(each.text for each in docx.Document(tmp_path / name).paragraphs)
        with zipfile.ZipFile(tmp_path / name) as archive:
            raw = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    else:
        raw = (tmp_path / name).read_text(encoding="utf-8")
        page = f"<p>{MarkdownIt().render(raw)}</p>" if name == "out.md" else raw
        text = "".join(ElementTree.fromstring(page).itertext())
    for expected in ("we left.", "— Ana, 00:00", f"Note: {HOSTILE}", "it […] rained"):
        assert expected in text
    assert f"{name}%20clips/highlight-01.wav" in raw and "zebra" not in raw.lower()


def test_exporting_again_removes_the_clips_of_what_has_gone_off_the_record(tmp_path):
    folder = export(tmp_path, spoken("*zero one *two")).folder
    (folder / "mine.wav").touch()
    export(tmp_path, spoken("*zero one *TWO"))
    assert sorted(path.name for path in folder.iterdir()) == ["highlight-01.wav", "mine.wav"]


def test_a_clip_is_silent_where_words_were_deleted(tmp_path):
    words = [word for word in spoken("ZERO *one TWO THREE *four") if not word.off_record]
    (clip,) = export(tmp_path, words).folder.iterdir()
    assert pitches(clip) - {pitch_at(5)} == {pitch_at(1), pitch_at(4)}


def test_no_clip_is_cut_where_estimated_times_cannot_keep_clear(tmp_path):
    job = export(tmp_path, [word._replace(estimated=True) for word in spoken("*a b c d e f G")])
    assert job.clips == 0 and "<audio" not in (tmp_path / "out.html").read_text()


def test_a_cancelled_or_impossible_export_leaves_nothing(tmp_path):
    def cancel_at_the_second(share):
        if share:
            raise KeyboardInterrupt

    audio = write_scale(tmp_path / "a.wav")
    with pytest.raises(KeyboardInterrupt):
        write_highlights(
            [highlights_of(spoken("*a b *c"), "talk", audio)],
            "talk",
            tmp_path / "a.md",
            cancel_at_the_second,
        )
    for name in ("a.srt", "missing/a.md"):
        with pytest.raises(VirguleError, match=name.split("/")[-1]):
            export(tmp_path, spoken("*a"), name, audio=False)
    assert [path.name for path in tmp_path.iterdir()] == ["a.wav"]


def test_talk_time_counts_short_pauses_and_not_long_ones():
    turns = timed("Why? “How?”", "Ana") + timed("Well", "Bo", 1000) + timed("no.", "Bo", 9000)
    words = read(turns + timed("Oh.", "Ana", 9500)).words
    assert talk_by_speaker(words) == [Talk("Ana", 950, 3, 2, 2), Talk("Bo", 600, 2, 1, 0)]
