"""Italics, bold and underlining, by the letters that most formats give them."""

from collections.abc import Callable, Sequence
from itertools import groupby

from virgule.transcript.word import Style, Word

STYLE_TAGS = {"i": Style.ITALIC, "b": Style.BOLD, "u": Style.UNDERLINE}
HTML_STYLES = STYLE_TAGS | {"em": Style.ITALIC, "strong": Style.BOLD}


def style_letters(style: Style) -> list[str]:
    return [letter for letter, flag in STYLE_TAGS.items() if flag in style]


def _html_tags(style: Style) -> tuple[str, str]:
    names = style_letters(style)
    return "".join(f"<{n}>" for n in names), "".join(f"</{n}>" for n in reversed(names))


def marked_up(
    words: Sequence[Word],
    escape: Callable[[str], str],
    tags: Callable[[Style], tuple[str, str]] = _html_tags,
) -> str:
    """Write one line of words, with tags around each styled stretch."""
    pieces = []
    for style, group in groupby(words, key=lambda word: word.style):
        text = "".join(word.text + (" " if word.space else "") for word in group)
        opening, closing = tags(style) if style else ("", "")
        pieces += [opening, escape(text.rstrip()), closing, text[len(text.rstrip()) :]]
    return "".join(pieces).rstrip()
