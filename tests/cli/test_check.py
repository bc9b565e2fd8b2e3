import json

from support import run_virgule, subrip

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
