"""Timed Text Markup Language, also known as DFXP."""

import re
from collections.abc import Sequence
from functools import partial

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import JOINER, XML_JOINER, Dialect
from virgule.formats.subtitles.cues.places import BOTTOM, row_of
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.subtitles.timed_text.blocks import ADDED, Paragraphs
from virgule.formats.subtitles.timed_text.cues import CueFinder, attributes
from virgule.formats.subtitles.timed_text.markup import Quirks, escape, escape_quoted, runs
from virgule.formats.subtitles.timed_text.styles import REGIONS, ROLES
from virgule.transcript.identification import language_of
from virgule.transcript.transcript import RATE_FACT, Transcript

_NAMESPACE = "http://www.w3.org/ns/ttml"
_TEXT_STYLE = (
    'tts:fontFamily="proportionalSansSerif" tts:fontSize="80%" tts:lineHeight="125%"'
    ' tts:color="white" tts:textOutline="black 5%" tts:textAlign="center"'
)
_ROOT = re.compile(r"<((?:[\w-]+:)?)tt[\s>]")
_END_OF_LAYOUT = re.compile(r"</((?:[\w-]+:)?)layout>")
_STYLING_NAMESPACE = re.compile(r"""xmlns:[\w.-]+=["']([^"']*#styling)["']""")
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
        partial(runs, Quirks.of(original)),
        lambda text: encodable(escape(text)),
        lambda name: encodable(escape_quoted(name)),
        line_break=f"<{root[1] if root else ''}br/>",
    )


def _declaration(original: str) -> str:
    """A file keeps its encoding even where it is written afresh, and so must declare the same."""
    if not original:
        return '<?xml version="1.0" encoding="UTF-8"?>\n'
    return f"{found[1]}\n" if (found := _DECLARATION.match(original)) else ""


def _region(place: int, tag: str = "region", added: str = "") -> str:
    name, origin, extent, along = REGIONS[place]
    return (
        f'<{tag} xml:id="{added}{name}" tts:origin="{origin}" tts:extent="{extent}"'
        f' tts:displayAlign="{along}"/>'
    )


def _with_regions(text: str) -> str:
    """Declare the regions that moved captions need, in the file's own namespace for styles."""
    end, styling = _END_OF_LAYOUT.search(text), _STYLING_NAMESPACE.search(text)
    if not (end and styling):
        return text
    missing = (
        _region(place, f'{end[1]}region xmlns:tts="{styling[1]}"', ADDED)
        for place, (name, *_) in REGIONS.items()
        if f'region="{ADDED}{name}"' in text and f'id="{ADDED}{name}"' not in text
    )
    return text[: end.start()] + "".join(missing) + text[end.start() :]


def _afresh(declaration: str, transcript: Transcript, captions: Sequence[Caption]) -> str:
    """Write the Text Profile of IMSC 1.1."""
    dialect = _dialect(declaration)
    names = dict.fromkeys(line.speaker for c in captions for line in c.lines if line.speaker)
    agents = "".join(
        f'      <ttm:agent xml:id="speaker{number}" type="person">'
        f'<ttm:name type="full">{dialect.escape(name)}</ttm:name></ttm:agent>\n'
        for number, name in enumerate(names, 1)
    )
    rows = sorted({BOTTOM, *(row_of(each.place) for each in captions)})
    head = (
        f'{declaration}<tt xmlns="{_NAMESPACE}" xmlns:ttm="{_NAMESPACE}#metadata"'
        f' xmlns:tts="{_NAMESPACE}#styling" xmlns:ttp="{_NAMESPACE}#parameter"\n'
        f'    ttp:contentProfiles="{_NAMESPACE}/profile/imsc1.1/text" ttp:timeBase="media"'
        f'{_rate(transcript)} xml:lang="{escape_quoted(language_of(transcript))}">\n  <head>\n'
        + (f"    <metadata>\n{agents}    </metadata>\n" if agents else "")
        + f'    <styling>\n      <style xml:id="text" {_TEXT_STYLE}/>\n    </styling>\n'
        + "    <layout>\n"
        + "".join(f"      {_region(row)}\n" for row in rows)
        + '    </layout>\n  </head>\n  <body style="text">\n    <div>\n'
    )
    foot = "    </div>\n  </body>\n</tt>\n"
    paragraphs, roles = Paragraphs(dialect, head + foot), {v: k for k, v in ROLES.items()}

    def paragraph(caption: Caption) -> str:
        role = roles.get(caption.words[0].role)
        like = f'<p ttm:role="{role}">' if role else "<p>"
        return paragraphs.rewritten(like, caption._replace(place=caption.place or BOTTOM), False)

    return head + "".join(f"      {paragraph(each)}\n" for each in captions) + foot


def _rate(transcript: Transcript) -> str:
    if (rate := RATES.get(transcript.facts.get(RATE_FACT, ""))) is None:
        return ""
    multiplier = ' ttp:frameRateMultiplier="1000 1001"' * (rate.per_second.denominator > 1)
    return f' ttp:frameRate="{round(rate.per_second)}"{multiplier}'


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    text = source.text if source and source.format == "ttml" else ""
    dialect, afresh = (
        _dialect(text),
        partial(_afresh, _declaration(text), transcript),
    )
    # The head of the file names the speakers, so it cannot be kept if they are withheld.
    withheld = not options.speakers and transcript.speakers
    blocks = None if withheld or not text else Paragraphs(dialect, text)
    writer = Writer("ttml", dialect, _read, afresh, blocks, completed=_with_regions)
    written = writer.write(transcript, options)
    # A file's own joiners stay as they are, and a comment inside CDATA would be shown.
    return written if JOINER in text or "<![CDATA[" in text else written.replace(JOINER, XML_JOINER)


FORMAT = Format(
    "ttml",
    "TTML (IMSC) captions",
    (".ttml", ".dfxp"),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    saves_in_place=True,
)
