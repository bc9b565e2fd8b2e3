import subprocess
import sys
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from docx import Document

from support import read, texts, write
from virgule.formats.contract import FormatError
from virgule.formats.documents import docx_reader
from virgule.transcript.word import Style

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def packed(**parts):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
    return data.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def table(*rows):
    document = Document()
    grid = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    data = BytesIO()
    document.save(data)
    return data.getvalue()


def turns(transcript):
    return [(each.speaker, each.start, each.text) for each in transcript.paragraphs()]


def test_headings_on_a_line_of_the_paragraph():
    body = "".join(
        f"<w:p><w:r><w:br/></w:r>{run(name)}{run(time)}<w:r><w:br/></w:r>{run(text)}</w:p><w:p/>"
        for name, time, text in [("Ana   ", "0:03", "we left"), ("Ben   ", "75:10", "who drove")]
    )
    assert turns(read(packed(document=body))) == [
        ("Ana", 3000, "we left"),
        ("Ben", 4_510_000, "who drove"),
    ]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2)])
def test_a_table_of_turns(order):
    rows = [("Time", "Speaker", "Text"), ("0:03", "Ana", "we left"), ("0:09", "Ben", "who drove")]
    transcript = read(table(*[[row[i] for i in order] for row in rows]))
    assert turns(transcript) == [("Ana", 3000, "we left"), ("Ben", 9000, "who drove")]
    assert transcript.warnings == ["left out: column titles"]


def test_a_table_of_names_and_speech():
    transcript = read(table(("Ana", "We left."), ("", "It rained."), ("Ben", "Who drove?")))
    assert [p.speaker for p in transcript.paragraphs()] == ["Ana", "Ana", "Ben"]
    assert texts(transcript) == "We left. It rained. Who drove?".split()


def test_styles_direct_and_named():
    styles = '<w:style w:type="character" w:styleId="E"><w:rPr><w:i/></w:rPr></w:style>'
    named = '<w:rStyle w:val="E"/>'
    runs = [
        run("“"),
        run("on", "<w:b/>"),
        run("e” "),
        run("two ", named),
        run("three", named + '<w:i w:val="0"/>'),
    ]
    words = read(packed(document=f"<w:p>{''.join(runs)}</w:p>", styles=styles)).words
    assert [(word.text, word.style) for word in words] == [
        ("“one”", Style.BOLD),
        ("two", Style.ITALIC),
        ("three", Style.PLAIN),
    ]


def test_tracked_changes_are_taken_as_accepted_and_asides_reported():
    body = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('we ')}<w:ins>{run('all ')}</w:ins>"
        "<w:del><w:r><w:delText>never </w:delText></w:r></w:del></w:p>"
        f"<w:p><w:hyperlink>{run('left')}</w:hyperlink><w:r><w:drawing/></w:r></w:p>"
    )
    transcript = read(packed(document=body, comments=run("check this"), footnotes=""))
    assert transcript.text == "we all left"
    assert transcript.warnings == ["left out: comments, pictures and text boxes, tracked deletions"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed(document=run("hello"))[:60], "cut off"),
        (packed(other=""), "not a Word document"),
        (packed(document="<w:p>"), "damaged XML"),
    ],
    ids=range(3),
)
def test_bad_archives_are_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        read(data)


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(docx_reader, "MOST_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(FormatError, match="more than 1 MB"):
        read(packed(document=" " * (1 << 20)))


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({}, "Ana: we <b> left"),
        ({"times": True}, "[00:03] Ana: we <b> left"),
        ({"speakers": False}, "we <b> left"),
    ],
)
def test_speakers_and_times_are_optional(options, line):
    document = Document(BytesIO(write(read("[00:03] Ana: we <b> left"), "docx", **options)))
    assert [paragraph.text for paragraph in document.paragraphs[2:]] == [line]
    assert not document.core_properties.author


def test_our_document_reads_back():
    transcript = read("\n\n\n".join(f"[00:0{n}] [man in hat]: on and on" for n in range(6)))
    transcript.words[1] = transcript.words[1]._replace(style=Style.ITALIC | Style.UNDERLINE)
    back = read(write(transcript, "docx", times=True))
    assert turns(back) == [("man in hat", n * 1000, "on and on") for n in range(6)]
    assert [word.style for word in back.words] == [word.style for word in transcript.words]
    assert not back.warnings


def test_control_characters_get_a_stand_in():
    assert read(write(read('{"text": "a\\u0007b"}'), "docx")).text == "a\ufffdb"


def test_the_libraries_load_only_when_used():
    check = (
        "import sys, virgule.formats.registry;"
        "assert not {'docx', 'pympi', 'lxml'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
