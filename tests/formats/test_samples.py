"""Real files from real tools, where the shared material is present."""

import csv

import pytest

from support import SHARED, needs_shared
from virgule.formats.reader import read_file
from virgule.formats.writer import write_file

SAMPLES = SHARED / "samples"


def expected_rows():
    if not SAMPLES.is_dir():
        return []
    with (SAMPLES / "expected.tsv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@needs_shared
@pytest.mark.parametrize("row", expected_rows(), ids=lambda row: row["file"])
def test_a_sample_reads_as_expected_and_saves_unchanged(row, tmp_path):
    transcript, found = read_file(SAMPLES / row["file"])
    words = [word for word in transcript.text.split() if any(map(str.isalnum, word))]
    assert (" ".join(words[:4]), " ".join(words[-4:])) == (row["first_words"], row["last_words"])
    assert (len(words), len(transcript.speakers)) == (int(row["word_count"]), int(row["speakers"]))
    if row["word_timed"] == "yes":
        assert any(word.start is not None and not word.estimated for word in transcript.words)
    if found.saves_in_place:
        write_file(transcript, tmp_path / "copy", found)
        assert (tmp_path / "copy").read_bytes() == (SAMPLES / row["file"]).read_bytes()
