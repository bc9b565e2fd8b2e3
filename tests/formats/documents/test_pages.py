"""Word and PDF as documents to hand over, and times at an interval."""

import shutil
import subprocess
from io import BytesIO

import docx
import pytest

from support import read, run_virgule, texts, timed, write
from virgule.formats.project_file import project_bytes

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def annotated(turns=1):
    speech = timed("we met the zebra at noon", "Ana") + timed("then we left", "Bo", 3000)
    transcript = read(speech * turns)
    words = transcript.words
    words[3] = words[3]._replace(off_record=True, highlighted=True, note="a quokka")
    for at in (5, 6):
        words[at] = words[at]._replace(highlighted=True, note="Ask <why> & when")
    return transcript


def test_word_has_a_title_a_date_page_numbers_highlights_and_comments():
    data = write(annotated(), "docx", title="The <mill>", date="3 May")
    document = docx.Document(BytesIO(data))
    assert [(each.style.name, each.text) for each in document.paragraphs[:2]] == [
        ("Title", "The <mill>"),
        ("Subtitle", "3 May"),
    ]
    assert 'w:instr="PAGE"' in document.sections[0].footer._element.xml
    runs = [run for each in document.paragraphs for run in each.runs]
    assert [run.text for run in runs if run.font.highlight_color] == ["noon", "then "]
    assert [each.text for each in document.comments] == ["Ask <why> & when"]
    assert read(data).text == "we met the […] at noon\n\nthen we left"


def test_notes_can_be_left_out():
    data = write(annotated(), "docx", notes=False)
    assert not list(docx.Document(BytesIO(data)).comments) and not read(data).warnings


@pytest.mark.parametrize("name", ["txt", "docx", "html", "md"])
def test_times_at_an_interval_are_read_back_as_times(name):
    transcript = read(timed("word " * 200, "Ana"))
    again = read(write(transcript, name, interval=30), f".{name}")
    assert texts(again) == texts(transcript) and again.speakers == ["Ana"]
    assert [again.words[at].start for at in (0, 86, 172)] == [0, 30_000, 60_000]


@needs_poppler
def test_a_pdf_is_written_with_no_display(tmp_path):
    (source := tmp_path / "a.virgule").write_bytes(project_bytes(annotated(turns=30)))
    result = run_virgule("convert", source, "-o", path := tmp_path / "Mill.pdf", "--date", "3 May")
    assert result.returncode == 0, result.stderr
    text = subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")
    first, second, *_ = (" ".join(page.split()) for page in text.split("\f"))
    assert first.startswith(
        "Mill 3 May Ana: we met the […] at noon Bo: then¹ we left ¹ Ask <why> & when Ana:"
    )
    assert (first[-2:], second[-2:]) == (" 1", " 2") and "quokka" not in text


@pytest.mark.parametrize(
    ("language", "paper", "points"),
    [("en_US.UTF-8", "", 612), ("fr_CA", "", 612), ("en_GB", "", 595), ("en_US", "de_DE", 595)],
)
def test_paper_follows_the_locale(language, paper, points, monkeypatch, tmp_path):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANG", language)
    monkeypatch.setenv("LC_PAPER", paper)
    section = docx.Document(BytesIO(write(annotated(), "docx"))).sections[0]
    assert round(section.page_width.pt) == points
    run_virgule("convert", "-", "-o", tmp_path / "a.pdf", input="we left")
    assert f"/MediaBox [0 0 {points}".encode() in (tmp_path / "a.pdf").read_bytes()
