"""Leaving speakers out leaves them out of every format."""

import io
import zipfile

import pytest

from support import read, timed, write
from virgule.formats import project_file
from virgule.formats.contract import FormatError
from virgule.formats.registry import WRITABLE

TURNS = timed("we left", "Informant") + timed("when", "Reporter", 900)
TURNS += timed("at dawn", "Informant", 1500)


def content(name, **options):
    written = write(read(TURNS), name, **options)
    if isinstance(written, str):
        return written.encode()
    if not zipfile.is_zipfile(io.BytesIO(written)):
        return written
    with zipfile.ZipFile(io.BytesIO(written)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize(
    "name", [each.name for each in WRITABLE if each is not project_file.FORMAT]
)
def test_no_export_names_them(name):
    assert b"Informant" not in content(name, speakers=False)


def test_rttm_numbers_them():
    assert b"Informant" in content("rttm")
    labels = [line.split()[7] for line in content("rttm", speakers=False).splitlines()]
    assert labels == [b"speaker1", b"speaker2", b"speaker1"]


def test_a_project_refuses():
    with pytest.raises(FormatError, match="always keeps its speakers"):
        content("virgule", speakers=False)
