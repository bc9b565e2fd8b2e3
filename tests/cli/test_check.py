import json

import pytest

import virgule
from recordings import install_tiny_whisper, write_recording
from support import read, run_virgule, subrip
from virgule.cli.caption_options import Captioning
from virgule.formats.text import read_text
from virgule.formats.timestamps import write_stamp

LINES = ["so we rowed out past the pier", *["It is cold today."] * 6, "Captions by Sea Ltd"]
SRT = subrip(*LINES)


def test_findings_count_the_lines_of_jsonl_and_nothing_is_changed(tmp_path):
    (path := tmp_path / "talk.srt").write_text(SRT)
    done = run_virgule("check", path, "--json")
    found = [each for each in map(json.loads, done.stdout.splitlines()) if each["kind"] != "word"]
    assert (done.returncode, path.read_text()) == (1, SRT)
    assert [(each["kind"], each["start"]) for each in found] == [("invented", 7), ("invented", 22)]
    lines = run_virgule("convert", path, "--to", "jsonl").stdout.splitlines()
    for each in found:
        words = [json.loads(line)["text"] for line in lines[each["first"] : each["last"] + 1]]
        assert " ".join(words) == each["text"]


def test_the_exit_status_tells_a_clean_text_from_a_failure(tmp_path):
    clean = run_virgule("check", "-", input="Thank you very much for coming in.")
    assert (clean.returncode, clean.stdout) == (0, "")
    missing = run_virgule("check", tmp_path / "none.txt")
    assert missing.returncode == 2
    assert "none.txt" in missing.stderr


def test_the_recording_is_heard_again_but_what_is_off_the_record_is_not_listed(tmp_path):
    install_tiny_whisper()
    write_recording(audio := tmp_path / "talk.wav", 2, 4)
    first, second = "Did you manage to put it black together?", "That sounds like a pig risk."
    transcript = read_text(f"{first} {second} What did your family say?")
    for at in (0, 1, 12):
        transcript.words[at] = transcript.words[at]._replace(off_record=True)
    transcript.read_from = project = tmp_path / "talk.virgule"
    virgule.save(transcript, project)
    done = run_virgule("check", project, "--audio", audio, "--json", "--min-confidence", 0.4)
    found = map(json.loads, done.stdout.splitlines())
    assert [(each["first"], each["text"], each["replacement"]) for each in found] == [
        (4, "black", "back")
    ]


def test_a_name_that_is_off_the_record_is_not_offered_as_a_respelling(tmp_path):
    secret = "I rang Kowalski first. Then Kowalski rang me, and I told Kowalski all of it. " * 2
    transcript = read_text(f"{secret}We never heard from Kowalsky again after that.")
    virgule.save(transcript, project := tmp_path / "talk.virgule")
    assert "Kowalski]" in run_virgule("check", project, "--min-confidence", 0.02).stdout
    for at in range(len(secret.split())):
        transcript.words[at] = transcript.words[at]._replace(off_record=True)
    transcript.read_from = project
    virgule.save(transcript, project)
    assert "Kowalski" not in run_virgule("check", project, "--min-confidence", 0.02).stdout


@pytest.mark.parametrize(
    ("times", "passes"),
    [
        ((1000, 3000, 3080, 5000), True),
        ((1001, 3003, 3070, 5005), True),
        ((1000, 3000, 3040, 5000), False),
        ((1013, 3013, 3093, 5013), False),
    ],
    ids=["two frames at 25", "two frames at 29.97", "one frame at 25", "on no frames"],
)
def test_a_gap_is_counted_in_the_frames_that_the_captions_lie_on(times, passes):
    stamps = [write_stamp(time, ",") for time in times]
    captions = "1\n{} --> {}\nWe left.\n\n2\n{} --> {}\nIt rained.\n".format(*stamps)
    assert (Captioning("netflix", None).report(read(captions)).failures == []) == passes
