"""The manual's pages, as the tests of their links, references and examples read them."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from typer.main import get_command

from virgule.cli.main import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    path.relative_to(ROOT).as_posix() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
]
PAGES.sort()


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(text_of(page))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def sections(page):
    _, *parts = re.split(r"^## (.+)\n", text_of(page), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def rows(text):
    """Return the cells of a section's one table, without its header."""
    lines = [line for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines[2:]]


def commands(group=None, prefix=""):
    """Return each command that can be run, by its words: `restore`, `models use`."""
    found = {}
    for name, command in (group or get_command(app)).commands.items():
        is_group = hasattr(command, "commands")
        found |= commands(command, f"{name} ") if is_group else {prefix + name: command}
    return found


def spellings(command):
    """Return the spellings of each option."""
    shown = (each for each in command.params if not getattr(each, "hidden", False))
    return [{*each.opts, *each.secondary_opts} for each in shown if each.opts[0].startswith("-")]
