"""Markdown. Only its paragraphs are speech, and a save keeps all else as it was."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.documents.markdown_source import FRONT_MATTER, parted
from virgule.formats.documents.markdown_words import SPECIAL, InnerMarkup, MarkupWriter, escape
from virgule.formats.heading_writer import headed
from virgule.formats.lines import with_line_feeds
from virgule.formats.passages import Passages
from virgule.formats.styles import marked_up
from virgule.formats.text_file import TextFile
from virgule.formats.text_layout import read_with_layout, write_as_read
from virgule.transcript.tokens import runs, tokenize
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Style, Word

_SUFFIXES = (".md", ".markdown")
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#+=-]))")
_OUR_HEADING = re.compile(r"\\\[\d+:\d\d|\*\*[^\n]{1,200}:\*\* ")
_WORD = re.compile(r"\w")


class _MarkdownFile(TextFile):
    FORMAT = "md"

    def __init__(self, source: str) -> None:
        self.source = source
        self._blanked, self._markup, block_lines = parted(source)
        edges = [0, *(edge for each in self._markup for edge in each[:2]), len(source)]
        shown = [self._blanked[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
        # Where each piece of markup stands in the text without any, and how much lies before it.
        self._offsets = list(accumulate(map(len, shown[:-1])))
        self._hidden = [0, *accumulate(each.end - each.start for each in self._markup)]
        self._styles, depths = [Style.PLAIN], dict.fromkeys(Style, 0)
        for each in self._markup:
            for flag in each.style:
                depths[flag] += 1 if each.opens else -1
            self._styles.append(Style(sum(flag for flag, depth in depths.items() if depth)))
        self.passages = Passages("".join(shown), block_lines)
        pairs = enumerate(zip(source.split("\n"), self._blanked.split("\n"), strict=True), 1)
        self.asides = [n for n, (line, kept) in pairs if not kept.strip() and _WORD.search(line)]

    def place(self, start: int, end: int, with_markup: bool = True) -> tuple[int, int]:
        left, right = (bisect_left, bisect_right) if with_markup else (bisect_right, bisect_left)
        first, last = left(self._offsets, start), right(self._offsets, end)
        if first and self.source[self._markup[first - 1].start] == "\\":
            first -= self._offsets[first - 1] == start
        return start + self._hidden[first], end + self._hidden[last]

    def heading_place(self, start: int) -> int:
        """Take in the marks of a list or a quotation."""
        text = self.passages.text
        while start and text[start - 1] in " \t":
            start -= 1
        opens_line = not start or text[start - 1] == "\n"
        return self.place(start, start)[0] if opens_line else self.place(start, start)[1]

    def style_at(self, offset: int) -> Style:
        return self._styles[bisect_right(self._offsets, offset)]

    def note_spellings(self, words: list[Word]) -> dict[str, str]:
        insets = list(self._insets())
        texts = {each.word: words[each.word].text for each in insets}
        texts |= {word.id: word.text for word in words if SPECIAL.search(word.text)}
        closers = {each.partner: each.word for each in insets if not each.opens}
        for each in insets:
            if each.opens and each.text.startswith("`"):  # Code is spelled as it must be.
                last = closers.get(each.position, each.word)
                for at in range(each.word, last + 1):
                    words[at] = words[at]._replace(case_settled=True, mark_settled=at < last)
        return {"markup": json.dumps(insets), "texts": json.dumps(list(texts.items()))}

    def _insets(self) -> Iterator[InnerMarkup]:
        number = 0
        for passage in self.passages.all:
            at = passage.start
            index = bisect_left(self._offsets, at)
            for word, space in tokenize(self.passages.text[at : passage.end]):
                end = at + len(word)
                while index < len(self._offsets) and (offset := self._offsets[index]) <= end:
                    markup = self._markup[index]
                    if offset == end < passage.end and markup.opens:
                        break
                    text = self.source[markup.start : markup.end]
                    place = max(offset - at, 0), markup.start, number
                    yield InnerMarkup(*place, text, markup.opens, markup.partner)
                    index += 1
                at, number = end + len(space), number + 1

    @staticmethod
    def speller(
        details: Mapping[str, str], paragraphs: Sequence[Paragraph]
    ) -> Callable[[Word], str]:
        insets = [InnerMarkup(*each) for each in json.loads(details["markup"])]
        return MarkupWriter(insets, dict(json.loads(details["texts"])), paragraphs)

    escaped = staticmethod(escape)

    @staticmethod
    def as_speech(line_start: str) -> str:
        return _OPENS_BLOCK.sub(r"\1\\", line_start, count=1)

    @staticmethod
    def heading(time: str, label: str) -> str:
        return escape(time) + (label and f"**{escape(label.rstrip())}** ")

    @staticmethod
    def spelled_afresh(word: Word) -> str:
        return marked_up([word], escape)


def escaped_line(text: str) -> str:
    return _MarkdownFile.as_speech(escape(" ".join(runs(text))))


def _detect(file: Input) -> bool:
    if file.suffix in _SUFFIXES:
        return True
    unnamed = not file.suffix and (file.head.startswith("# ") or FRONT_MATTER.match(file.head))
    return bool(unnamed or _OUR_HEADING.match(file.head))


def _read(file: Input) -> Transcript:
    markdown = _MarkdownFile(with_line_feeds(file.text))
    transcript = read_with_layout(markdown)
    if lines := markdown.asides:
        transcript.warnings.append(
            f"line {lines[0]}: titles, front matter, code and tables are not speech, "
            "and are kept only in Markdown"
        )
    return transcript


def _stars(style: Style) -> tuple[str, str]:
    stars = "*" * (Style.ITALIC in style) + "**" * (Style.BOLD in style)
    return (f"{stars}<u>", f"</u>{stars}") if Style.UNDERLINE in style else (stars, stars)


def _line(time: str, label: str, paragraph: Paragraph) -> str:
    words = paragraph.words
    # Stars mark a style only beside a space.
    cramped = any(not a.space and a.style != b.style for a, b in pairwise(words))
    speech = marked_up(words, escape) if cramped else marked_up(words, escape, _stars)
    return _MarkdownFile.as_speech(_MarkdownFile.heading(time, label) + speech) + "\n"


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    if source and source.format == "md" and options.keeps_layout:
        return write_as_read(transcript, source, _MarkdownFile)
    return "\n".join(_line(*each) for each in headed(transcript, options))


FORMAT = Format(
    "md",
    "Markdown",
    _SUFFIXES,
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.STYLE,
    saves_in_place=True,
)
