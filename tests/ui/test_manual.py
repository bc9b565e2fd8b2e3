import re
from collections import Counter
from pathlib import Path

from virgule.ui.actions import COMMANDS, MENUS


def test_the_manual_lists_every_commands_key():
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    listed = {key for cell in re.findall(r"^\| (.+?) \|", manual, re.M) for key in cell.split(", ")}
    assert [c.name for c in COMMANDS.values() if c.keys and listed.isdisjoint(c.keys)] == []


def test_no_two_commands_share_a_key_or_a_name():
    commands = [command for menu in MENUS.values() for command in menu if command]
    uses = Counter(each for command in commands for each in (command.name, *command.keys))
    assert [each for each, count in uses.items() if count > 1] == []
