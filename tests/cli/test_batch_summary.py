import sys

from virgule.cli.convert import convert


def test_a_batch_tells_someone_at_a_terminal_what_it_wrote(tmp_path, capsys, monkeypatch):
    (tmp_path / "a.txt").write_text("we are back")
    convert([tmp_path], str(tmp_path / "logged"))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    convert([tmp_path], str(tmp_path / "out"))
    assert capsys.readouterr().err == f"virgule: 1 of 1 written to {tmp_path / 'out'}\n"
