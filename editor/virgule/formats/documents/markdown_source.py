"""Parts Markdown into its speech and its markup, keeping where each stands."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from virgule.formats.headings import find_headings
from virgule.formats.styles import HTML_STYLES
from virgule.transcript.word import Style

FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?=\n|$)")
_TAGS = "i|b|u|em|strong|a|span|mark|small|sub|sup|del|ins|s|kbd|abbr|font|time|cite"
_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,2000}+\)|\[[^\[\]\n]{0,200}+\](?!:)"
_INLINE = re.compile(
    r"(?P<escape>\\(?=[!-/:-@\[-`{-~])).|&(?P<entity>amp;)"
    r"|(?P<ticks>`++)(?P<code>[^`\n]++)(?P=ticks)"
    r"|(?P<object>(?<![ \t])[ \t]*+"
    rf"(?:!\[[^\[\]]{{0,2000}}+\](?:{_TARGET})|\[\^[^\[\]\s]++\]|<!--[^<>]*+>"
    r"|<(?:br|img)\b[^<>]*+>|\\(?=\n)))"
    rf"|(?P<tag></?(?P<name>{_TAGS})(?:\s[^<>]*+)?>)"
    rf"|(?P<link>\[)|(?P<target>\](?:{_TARGET})?)"
    r"|(?P<run>\*+|_+|~~)"
)
_RUN_STYLES = {"*": Style.ITALIC, "_": Style.ITALIC, "**": Style.BOLD, "__": Style.BOLD}


class Markup(NamedTuple):
    """Characters of the source that are not shown, such as a link's address."""

    start: int
    end: int
    opens: bool
    """It belongs to what follows it."""
    partner: int | None = None
    """The start of the markup that closes or opens it."""
    style: Style = Style.PLAIN


def parted(source: str) -> tuple[str, list[Markup], set[int]]:
    """Return the source with spaces for all that lies outside its paragraphs, the markup inside
    them, and the lines on which they begin."""
    from markdown_it import MarkdownIt

    front = FRONT_MATTER.match(source)
    skipped = front.group().count("\n") + 1 if front else 0
    lines = source.split("\n")
    parser = MarkdownIt().enable("table").disable(["inline", "normalize"])
    shown = [" " * len(line) for line in lines]
    blocks: dict[int, int] = {}
    titles: list[int] = []
    for block, inline in pairwise(parser.parse("\n".join([""] * skipped + lines[skipped:]))):
        if block.type in ("paragraph_open", "heading_open") and inline.map:
            first, contents = inline.map[0], inline.content.split("\n")
            blocks[first] = first + len(contents)
            titles += range(first, blocks[first]) if block.type == "heading_open" else ()
            for number, content in enumerate(map(str.strip, contents), first):
                at = max(lines[number].rfind(content), 0)
                shown[number] = (" " * at + content).ljust(len(lines[number]))
    for number in _true_titles(shown, titles):
        shown[number] = " " * len(lines[number])
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    text = "\n".join(shown)
    markup = [
        each
        for first, stop in blocks.items()
        for each in _inline_markup(text, starts[first], starts[stop] - 1)
    ]
    return text, sorted(markup), set(blocks)


def _true_titles(lines: list[str], titles: list[int]) -> list[int]:
    """Leave out the titles that only give a speaker or a time, such as `### Ana (00:03)`."""
    filled = [number for number, line in enumerate(lines) if titles and line.strip()]
    headings, _ = find_headings([lines[number].strip() for number in filled])
    lengths = {number: each.length for number, each in zip(filled, headings, strict=True) if each}
    return [number for number in titles if lengths.get(number) != len(lines[number].strip())]


def _inline_markup(text: str, start: int, end: int) -> Iterator[Markup]:
    """markdown-it gives no offsets inside a paragraph, so its common rules are followed here."""
    waiting: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for match in _INLINE.finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind in ("escape", "entity", "object"):
            yield Markup(*match.span(kind), opens=kind == "escape")
        elif kind == "code":
            yield from _pair(match.span("ticks"), (match.end("code"), match.end()))
        elif kind == "link" or (kind == "tag" and match[0][1] != "/"):
            waiting[match["name"] or "["].append(match.span())
        elif kind == "run":
            yield from _emphasis(text, match, waiting[match[0][0]])
        elif openers := waiting[match["name"] or "["]:
            opener = openers.pop()
            if match[0] != "]":
                yield from _pair(opener, match.span(), HTML_STYLES.get(match["name"], Style.PLAIN))


def _emphasis(text: str, run: re.Match[str], openers: list[tuple[int, int]]) -> Iterator[Markup]:
    start, end = run.span()
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    if run[0][0] == "_" and before.isalnum() and after.isalnum():
        return
    while before.strip() and openers and start < end:
        first, last = openers.pop()
        size = min(last - first, end - start, 2)
        style = _RUN_STYLES.get(run[0][:size], Style.PLAIN)
        yield from _pair((last - size, last), (start, start + size), style)
        start += size
        if last - size > first:
            openers.append((first, last - size))
    if start < end and after.strip():
        openers.append((start, end))


def _pair(
    opener: tuple[int, int], closer: tuple[int, int], style: Style = Style.PLAIN
) -> tuple[Markup, Markup]:
    return Markup(*opener, True, closer[0], style), Markup(*closer, False, opener[0], style)
