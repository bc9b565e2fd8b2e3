import json

import pytest

from recordings import text_of, write_drowned, write_recording
from support import run_virgule, timed


@pytest.fixture
def talk(tmp_path):
    words = write_recording(tmp_path / "talk.wav", 0, 1)
    (tmp_path / "talk.txt").write_text(text_of(words))
    return tmp_path / "talk.txt", tmp_path / "talk.wav"


def test_align_times_the_words_and_names_what_is_not_there(talk):
    said = talk[0].read_text() + " nobody has paid the electricity bill yet"
    done = run_virgule("align", "-", talk[1], "--to", "jsonl", input=said)
    assert done.returncode == 0
    words = [json.loads(line) for line in done.stdout.splitlines()]
    assert all("start" in word for word in words[:-7])
    assert words[-1] == {"text": "yet", "unheard": True}
    assert "not found in the recording: 7 of" in done.stderr
    assert "not found after 00:2" in done.stderr


def test_align_offers_whisper_for_a_noisy_recording(tmp_path):
    said = text_of(write_drowned(tmp_path / "talk.wav"))
    done = run_virgule("align", "-", tmp_path / "talk.wav", input=said)
    assert (done.returncode, done.stdout) == (1, "")
    assert "--yes downloads openai/whisper-base" in done.stderr


def test_a_bad_recording_leaves_the_transcript_as_it_was(talk):
    before = talk[0].read_bytes()
    talk[1].write_bytes(b"not sound")
    done = run_virgule("align", *talk, "-o", talk[0])
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert talk[0].read_bytes() == before


def test_speakers_go_to_rttm_and_come_back_from_it(talk, tmp_path):
    turns = tmp_path / "turns.rttm"
    assert run_virgule("speakers", *talk, "-o", turns).returncode == 0
    lines = run_virgule("speakers", *talk, "--rttm", turns, "--to", "jsonl").stdout.splitlines()
    assert [json.loads(lines[at])["speaker"] for at in (0, -1)] == ["Speaker_1", "Speaker_2"]


@pytest.mark.parametrize("command", ["align", "speakers", "restore --audio", "check --audio"])
def test_a_transcript_that_outlasts_its_recording_is_reported(command, talk):
    name, *option = command.split()
    done = run_virgule(name, "-", *option, talk[1], input=timed("we left", start=600_000))
    assert "runs to 10:00, but the recording ends at 00:2" in done.stderr
