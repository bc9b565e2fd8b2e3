"""ELAN's annotation files.

pympi writes them. Its parser is not used: it takes only a path, and expands XML entities.
"""

import mimetypes
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from virgule.formats.builder import Builder
from virgule.formats.characters import printable
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.documents.tier_reader import read_tiers
from virgule.formats.documents.tier_writer import tiers_of
from virgule.formats.documents.tiers import Interval, Tier, TierKind, named_tier
from virgule.transcript.transcript import Transcript


def _detect(file: Input) -> bool:
    return "<ANNOTATION_DOCUMENT" in file.head and file.xml is not None


def _read(file: Input) -> Transcript:
    root = file.xml
    assert root is not None
    header = root.find("HEADER")
    if header is not None and header.get("TIME_UNITS", "milliseconds") != "milliseconds":
        raise FormatError("this ELAN file counts frames; save it again from ELAN")
    times = _annotation_times(root)
    elements = {element.attrib["TIER_ID"]: element for element in root.iterfind("TIER")}
    tiers = {name: _tier(element, times) for name, element in elements.items()}
    transcript = read_tiers(
        [
            _as_child(tier, tiers[parent]) if (parent := elements[name].get("PARENT_REF")) else tier
            for name, tier in tiers.items()
        ],
        Builder(),
    )
    for media in root.iterfind("HEADER/MEDIA_DESCRIPTOR"):
        link = unquote(media.get("RELATIVE_MEDIA_URL", "")).removeprefix("file:")
        # A file from someone else must not send us to a network share.
        if link and not PureWindowsPath(link).anchor:
            transcript.audio = transcript.audio or Path(link)
    return transcript


def _annotation_times(root: Element) -> dict[str, tuple[int, int]]:
    """A slot with no time takes that of the one before; a reference takes that of its target."""
    slots, time = {}, 0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        time = slots[slot.attrib["TIME_SLOT_ID"]] = int(slot.get("TIME_VALUE", time))
    times = {
        each.attrib["ANNOTATION_ID"]: (
            slots[each.attrib["TIME_SLOT_REF1"]],
            slots[each.attrib["TIME_SLOT_REF2"]],
        )
        for each in root.iter("ALIGNABLE_ANNOTATION")
    }
    for each in root.iter("REF_ANNOTATION"):
        times[each.attrib["ANNOTATION_ID"]] = times.get(each.attrib["ANNOTATION_REF"], (0, 0))
    return times


def _tier(element: Element, times: dict[str, tuple[int, int]]) -> Tier:
    intervals = [
        Interval(*times[each.attrib["ANNOTATION_ID"]], each.findtext("ANNOTATION_VALUE") or "")
        for each in element.iterfind("ANNOTATION/*")
    ]
    return named_tier(element.attrib["TIER_ID"], intervals, element.get("PARTICIPANT"))


def _as_child(tier: Tier, parent: Tier) -> Tier:
    """A dependent tier counts if it times its parent's words, or is the text of a reference."""
    if tier.kind is TierKind.WORDS:
        timed = len({each.start for each in tier.intervals}) == len(tier.intervals)
        counts = timed and (
            parent.kind is TierKind.PARAGRAPHS or _letters(tier) == _letters(parent)
        )
    else:
        # A tier whose name says nothing was taken for a speaker's, which a dependent one is not.
        named_as_speech = named_tier(tier.name, []).speaker != tier.name.strip()
        counts = parent.kind is TierKind.OTHER and named_as_speech
    if not counts:
        return tier._replace(kind=TierKind.OTHER)
    return tier._replace(speaker=parent.speaker or tier.speaker)


def _letters(tier: Tier) -> str:
    return "".join(word for each in tier.intervals for word in each.text.split())


def _write(transcript: Transcript, options: Options) -> str:
    from pympi.Elan import Eaf, to_string

    document = Eaf(author="")
    document.remove_tier("default")
    document.add_linguistic_type("words", "Included_In")
    for paragraphs, words in tiers_of(transcript, options):
        document.add_tier(paragraphs.name, part=paragraphs.speaker)
        document.add_tier(words.name, "words", paragraphs.name, part=words.speaker)
        for tier in (paragraphs, words):
            for interval in tier.intervals:
                document.add_annotation(tier.name, *interval)
    document.properties = [("lastUsedAnnotationId", document.maxaid or 0)]
    if audio := transcript.audio:
        link = printable(audio.as_posix())
        relative = None if audio.is_absolute() else link if link[:3] == "../" else f"./{link}"
        url = audio.as_uri() if audio.is_absolute() else relative
        document.add_linked_file(url, relative, mimetypes.guess_type(link)[0] or "unknown")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{to_string(document)}'


FORMAT = Format(
    "eaf",
    "ELAN",
    (".eaf",),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES,
)
