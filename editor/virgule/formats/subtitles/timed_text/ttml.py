"""Timed Text Markup Language, also known as DFXP."""

import re
from collections.abc import Sequence
from functools import partial

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Dialect
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.subtitles.timed_text.blocks import Paragraphs
from virgule.formats.subtitles.timed_text.cues import CueFinder, attributes
from virgule.formats.subtitles.timed_text.markup import escape, escape_quoted, runs
from virgule.transcript.transcript import Transcript

_NAMESPACE = "http://www.w3.org/ns/ttml"
_ROOT = re.compile(r"<((?:[\w-]+:)?)tt[\s>]")
_DECLARATION = re.compile(r"\s*(<\?xml\s[^>]*>)")
_DECLARES_NARROW_ENCODING = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""", re.I)


def _detect(file: Input) -> bool:
    root = file.xml if _ROOT.search(file.head) else None
    return root is not None and root.tag.rpartition("}")[2] == "tt"


def _read(file: Input) -> Transcript:
    builder, root = Builder(), file.xml
    assert root is not None
    language = attributes(root).get("lang", "").partition("-")[0].lower()
    cues = CueFinder(file.text, root, builder).cues()
    return read_cues("ttml", file.text, cues, builder, language or None)


def _dialect(original: str) -> Dialect:
    def encodable(text: str) -> str:
        narrow = _DECLARES_NARROW_ENCODING.match(original)
        return text.encode("ascii", "xmlcharrefreplace").decode() if narrow else text

    root = _ROOT.search(original)
    return Dialect(
        runs,
        lambda text: encodable(escape(text)),
        lambda name: encodable(escape_quoted(name)),
        line_break=f"<{root[1] if root else ''}br/>",
    )


def _declaration(original: str) -> str:
    """A file keeps its encoding even where it is written afresh, and so must declare the same."""
    if not original:
        return '<?xml version="1.0" encoding="UTF-8"?>\n'
    return f"{found[1]}\n" if (found := _DECLARATION.match(original)) else ""


def _afresh(declaration: str, language: str, captions: Sequence[Caption]) -> str:
    dialect = _dialect(declaration)
    names = dict.fromkeys(line.speaker for c in captions for line in c.lines if line.speaker)
    agents = {name: f"speaker{number}" for number, name in enumerate(names, 1)}
    paragraphs = Paragraphs(dialect, "", agents)
    declared = "".join(
        f'      <ttm:agent xml:id="{identifier}" type="person">'
        f'<ttm:name type="full">{dialect.escape(name)}</ttm:name></ttm:agent>\n'
        for name, identifier in agents.items()
    )
    return (
        f'{declaration}<tt xmlns="{_NAMESPACE}" xmlns:ttm="{_NAMESPACE}#metadata"'
        f' xmlns:tts="{_NAMESPACE}#styling" xml:lang="{escape_quoted(language)}">\n'
        + (f"  <head>\n    <metadata>\n{declared}    </metadata>\n  </head>\n" if agents else "")
        + "  <body>\n    <div>\n"
        + "".join(f"      {paragraphs.rewritten('<p>', each, False)}\n" for each in captions)
        + "    </div>\n  </body>\n</tt>\n"
    )


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    text = source.text if source and source.format == "ttml" else ""
    dialect, afresh = (
        _dialect(text),
        partial(_afresh, _declaration(text), transcript.language or ""),
    )
    # The head of the file names the speakers, so it cannot be kept if they are withheld.
    withheld = not options.speakers and transcript.speakers
    blocks = None if withheld else Paragraphs(dialect, text)
    return Writer("ttml", dialect, _read, afresh, blocks).write(transcript, options)


FORMAT = Format(
    "ttml",
    "TTML captions",
    (".ttml", ".dfxp"),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
    saves_in_place=True,
)
