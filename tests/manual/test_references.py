"""Holds the manual's lists of keys, commands, formats and limits to the program's own."""

import inspect
import json
import re

import pytest

import virgule
from pages import PAGES, ROOT, code_spans, commands, rows, sections, spellings, text_of
from virgule.captions.presets import load_preset
from virgule.formats import project_file
from virgule.formats.documents.docx_reader import MOST_UNPACKED_BYTES
from virgule.formats.reader import MOST_BYTES
from virgule.formats.registry import WRITABLE
from virgule.speech.limits import MOST_SPEAKERS
from virgule.story.folder import MOST_ENTRIES, MOST_FILES
from virgule.transcript.transcript import MOST_WORDS
from virgule.ui.app import MENUS
from virgule.ui.command import commands_in, plain_title
from virgule.wording import term_files
from virgule.wording.glossary import LONGEST_TERM

CLI = commands()


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def title_of(command):
    return " > ".join(map(plain_title, filter(None, (command.submenu, command.title))))


def test_keys_md_lists_every_command_of_the_window_with_its_keys():
    listed = {
        menu: [row[:2] for row in rows(text)] for menu, text in sections("docs/keys.md").items()
    }
    assert listed == {
        plain_title(menu): [[title_of(c), " or ".join(c.keys.split())] for c in entries if c]
        for menu, entries in MENUS.items()
    }


def test_every_menu_item_that_a_page_or_a_message_names_is_there():
    menus = {plain_title(menu): list(filter(None, entries)) for menu, entries in MENUS.items()}
    missing = []
    for file in (*PAGES, *(ROOT / "editor").rglob("*.py")):
        text = " ".join(text_of(file).split())
        for menu, rest in re.findall(rf"\b({'|'.join(menus)}) > (?=(.{{,60}}))", text):
            titles = (plain_title(t) for c in menus[menu] for t in (c.submenu, c.title) if t)
            if not rest.startswith(tuple(titles)):
                missing.append(f"{file}: {menu} > {rest}")
    assert missing == []


@pytest.mark.parametrize("page", PAGES)
def test_every_key_that_a_page_names_has_a_command(page):
    named = set(re.findall(r"\b(?:Ctrl|Alt)(?:\+Shift)?\+[A-Z]\w*", text_of(page)))
    assert (
        named - {key for command in commands_in(MENUS).values() for key in command.keys.split()}
        == set()
    )


def test_commands_md_has_a_section_for_every_command():
    assert set(sections("docs/commands.md")) == {"Shared options", *CLI}


@pytest.mark.parametrize("name", CLI)
def test_commands_md_explains_every_option_and_no_other(name):
    page = sections("docs/commands.md")
    shared = [options_in(row[0]) for row in rows(page["Shared options"])]
    taken = re.search(r"It\s+takes(.*?)(\n\n|$)", page[name], re.S)
    listed = [each for each in shared if taken and each & options_in(taken[1])]
    listed += [options_in(row[0]) for row in rows(page[name])]
    assert sorted(map(sorted, listed)) == sorted(map(sorted, spellings(CLI[name])))


@pytest.mark.parametrize("page", PAGES)
def test_a_command_in_running_text_has_the_options_that_it_is_given(page):
    for span in code_spans(page):
        for name, command in CLI.items():
            if span.startswith(f"virgule {name} "):
                known = (option.opts + option.secondary_opts for option in command.params)
                assert options_in(span) <= set().union(*known), span


def test_formats_md_names_every_format_that_is_written():
    table = rows(text_of("docs/formats.md").split("\n## ")[0])
    named = re.findall(r"`([\w-]+)`", " ".join(row[2] for row in table))
    assert sorted(named) == sorted(each.name for each in WRITABLE)
    assert f"now {project_file.VERSION}." in sections("docs/formats.md")["Projects"]


def test_limits_md_gives_the_limits_that_hold():
    stated = dict(rows(sections("docs/limits.md")["Sizes"]))
    assert stated["Words in a transcript"].startswith(f"{MOST_WORDS:,}.")
    assert stated["A transcript file"] == f"{MOST_BYTES >> 20} MB"
    assert stated["A Word file, unpacked"] == f"{MOST_UNPACKED_BYTES >> 20} MB"
    story = f"{MOST_FILES:,} transcripts and recordings, among {MOST_ENTRIES:,} files"
    assert stated["A story"] == story
    assert stated["Speakers to find in a recording"] == str(MOST_SPEAKERS)
    assert stated["Words in a glossary term"] == str(LONGEST_TERM)
    terms = f"{term_files.MOST_TERMS:,}, in {term_files.MOST_BYTES >> 20} MB"
    assert stated["Terms in a glossary file"] == terms


def test_captions_md_gives_the_presets_as_they_are():
    text = sections("docs/captions.md")["Presets"]
    fields = re.findall(r"`(\w+)`", text.strip().splitlines()[0])
    for title, *figures in rows(text):
        name, *languages = re.findall(r"`(\w+)`", title)
        for language in languages or [""]:
            preset = load_preset(name, language)
            assert [json.dumps(getattr(preset, field)) for field in fields] == [
                figure.strip("`") for figure in figures
            ]


@pytest.mark.parametrize("function", [virgule.load, virgule.restore, virgule.save])
def test_python_md_gives_each_function_as_it_is(function):
    parts = [
        name if each.default is each.empty else f"{name}={each.default}"
        for name, each in inspect.signature(function).parameters.items()
    ]
    spans = [span.replace("*, ", "") for span in code_spans("docs/python.md")]
    assert f"{function.__name__}({', '.join(parts)})" in spans
