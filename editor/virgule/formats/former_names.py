"""Keeps a name that the user took out of a transcript from leaving in the rest of its file.

An export in the file's own format keeps its comments, styles and headers, and a project its whole
text. Where these hold such a name, or a project any deleted word, the export is written afresh.
"""

import re
from collections import Counter

from virgule.formats import project_file
from virgule.formats.contract import Format, Input, Options
from virgule.formats.labels import is_placeholder
from virgule.formats.registry import WRITABLE
from virgule.formats.subtitles.cues.patch import name_at
from virgule.formats.text_layout import speakers_as_read
from virgule.transcript.record import source_without_text
from virgule.transcript.source import Source
from virgule.transcript.tokens import UNSPACED_SCRIPTS
from virgule.transcript.transcript import Transcript
from virgule.transcript.verbatim import withdrawn_keys

# In a script without spaces, a name can only be found by its characters.
_WORD = re.compile(rf"[^\W_{UNSPACED_SCRIPTS}]+|[^\W_]")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def former_names(transcript: Transcript, options: Options) -> set[str]:
    """Return the words of renamed or withheld speakers, and those that the user has withdrawn."""
    if (source := transcript.source) is None:
        return set()
    names = {name_at(source, span).strip() for span in source.spans if span.names_speaker}
    names |= speakers_as_read(source)
    names -= set(transcript.speakers if options.speakers else ())
    # Without an identity, it has never been edited in the window.
    withdrawn = withdrawn_keys(transcript.words) if transcript.identity else ()
    return set(_words(" ".join([*(n for n in names if not is_placeholder(n)), *withdrawn])))


def without_names(
    transcript: Transcript, names: set[str], target: Format, options: Options
) -> Transcript:
    """Drop the original file's text if the export would hold one of these words through it."""
    source, afresh = transcript.source, transcript.copy()
    afresh.source = source_without_text(transcript)
    if source and target is project_file.FORMAT:
        return afresh if names or _has_lost_words(transcript, source) else transcript
    if not (names and source and target.write):
        return transcript
    if not (source.format == target.name and target.saves_in_place):
        return transcript
    kept = Counter(_words(str(target.write(transcript, options))))
    # Words typed into emptied captions have no times to be written afresh with.
    untimed = source.spans and all(word.start is None for word in transcript.words)
    if names.isdisjoint(kept) or untimed:
        return transcript
    plain = Counter(_words(str(target.write(afresh, options))))
    return afresh if any(kept[name] > plain[name] for name in names) else transcript


def _has_lost_words(transcript: Transcript, source: Source) -> bool:
    """Tell whether the original file has words that the user has since taken out."""
    if not transcript.identity:
        return False
    if not source.text:  # Markdown keeps its links and emphasis by word, and jsonl its own fields.
        ids = {word.id for word in transcript.words if word.text}
        held = map(int, filter(str.isdecimal, source.details))
        return not ids.issuperset([*held, *range(int(source.details.get("word count", 0)))])
    first = source.text  # As it stands, for a format that is never patched.
    for own in WRITABLE:
        if own.name == source.format and own.saves_in_place and own.read:
            first = own.read(Input(source.text.encode(errors="replace"), encoding="utf-8")).text
    return bool(Counter(_words(first)) - Counter(_words(transcript.text)))
