import json

from stories import save_project, save_text, talk
from support import run_virgule


def test_search_prints_a_line_a_hit_and_nothing_that_is_off_the_record(tmp_path):
    turns = "Ana: Who paid?", "Zoë: The café, KOWALSKI said, paid for it."
    save_project(tmp_path / "a.virgule", talk(*turns))
    save_text(tmp_path / "a.txt", *turns)
    (tmp_path / "b.txt").write_text("two cafeterias \x1b[2Jclosed")
    (tmp_path / "c.json").write_text("{}")
    result = run_virgule("search", "CAFE", tmp_path)
    assert result.stdout.splitlines() == [
        "a.virgule\t00:01\tZoë\tThe café, […] said, paid for it.",
        "b.txt\t\t\ttwo cafeterias  [2Jclosed",
    ]
    assert result.returncode == 0 and result.stderr.startswith("virgule: c.json: ")
    hit = json.loads(run_virgule("search", "-w", "--json", "cafe", tmp_path).stdout)
    assert (hit["file"], hit["start"], hit["text"]) == ("a.virgule", 1.05, "café,")
    secret = run_virgule("search", "kowalski", tmp_path)
    assert (secret.returncode, secret.stdout) == (1, "")


def test_search_names_a_folder_that_is_not_there(tmp_path):
    result = run_virgule("search", "word", tmp_path / "gone")
    assert result.returncode == 2 and "gone: cannot be opened as a folder" in result.stderr
