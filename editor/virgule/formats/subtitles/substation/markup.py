"""The text of an event, with its overrides in braces."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from virgule.formats.styles import STYLE_TAGS, marked_up, style_letters
from virgule.formats.subtitles.cues.colours import in_colours, read_colour
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, Run, split_markup
from virgule.transcript.word import Style, Word

NAME_COMMA = "\ufe50"
"""The small comma. It stands for a comma in a name, where a real one would end the field."""
_MARKUP = re.compile(rf"\\[Nnh{{}}]|\{{[^{{}}]*\}}|{JOINER}")
_ESCAPES = {"N": "\n", "n": " ", "h": "\u00a0", "{": "{", "}": "}"}
_OVERRIDE = re.compile(r"\\(?:([ibup])(\d*)(?![\w(])|1?(c)(&H\w+|(?![\w(]))|r)")
_ANIMATION = re.compile(r"\\t\([^)]*\)")


def colour_of(value: str) -> str | None:
    """Read `&HAABBGGRR`, or the decimal number of version 4."""
    try:
        number = int(value.strip("&hH"), 16 if value[:1] in "&hH" else 10)
    except ValueError:
        return None
    return read_colour((number & 0xFFFFFF).to_bytes(3, "little").hex())


def runs(
    text: str, start: int, end: int, base: Style = Style.PLAIN, base_colour: str | None = None
) -> Iterator[Run]:
    style, colour, drawing = base, base_colour, False
    for begins, ends, is_markup in split_markup(_MARKUP, text, start, end):
        found = text[begins:ends]
        if is_markup and found[0] == "{":
            for letter, value, colours, given in _OVERRIDE.findall(_ANIMATION.sub("", found)):
                on = bool(value.strip("0")) and value != "400"  # Bold may be given as a weight.
                if letter == "p":
                    drawing = on
                elif colours:
                    colour = colour_of(given) if given else base_colour
                elif flag := STYLE_TAGS.get(letter):
                    style = style | flag if on or (not value and flag in base) else style & ~flag
                else:
                    style, colour = base, base_colour
        elif not drawing:
            shown = _ESCAPES[found[1]] if is_markup else found
            yield Run(begins, ends, shown, style, colour=colour)


def _escape(text: str) -> str:
    text = re.sub(r"\\(?=[Nnh{}]|\Z)", rf"\\{JOINER}", text)
    return text.replace("{", r"\{").replace("}", r"\}")


def _style_tags(style: Style) -> tuple[str, str]:
    opening, closing = ("".join(f"\\{name}{on}" for name in style_letters(style)) for on in "10")
    return f"{{{opening}}}", f"{{{closing}}}"


def spelled(words: Sequence[Word], base_colour: str | None = None) -> str:
    """Write one line of an event whose style has this colour."""

    def tags(colour: str) -> tuple[str, str]:
        value = bytes.fromhex(colour[1:])[::-1].hex().upper()
        return ("", "") if colour == base_colour else (f"{{\\c&H{value}&}}", r"{\c}")

    return in_colours(words, partial(marked_up, escape=_escape, tags=_style_tags), tags)


DIALECT = Dialect(runs, _escape, lambda name: name.replace(",", NAME_COMMA), line_break=r"\N")
