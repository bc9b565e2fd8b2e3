import re
from pathlib import Path

from virgule.ui.actions import COMMANDS


def test_the_manual_lists_every_commands_key():
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    listed = {key for cell in re.findall(r"^\| (.+?) \|", manual, re.M) for key in cell.split(", ")}
    assert [c.name for c in COMMANDS.values() if c.keys and listed.isdisjoint(c.keys)] == []
