"""Writes corrections into a caption file's own text, leaving all else in it as it was."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import accumulate, groupby

from virgule.formats.subtitles.cues.markup import NOBODY, Dialect, Patch
from virgule.formats.subtitles.cues.raw_cue import BLANK
from virgule.formats.subtitles.cues.reader import NAMED_BY_FORMAT
from virgule.formats.subtitles.cues.rules import lines_of
from virgule.formats.subtitles.cues.text_patch import reworded
from virgule.transcript.source import Source, Span
from virgule.transcript.tokens import runs
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_TURN = "\ufdd0"
"""Holds the place of a new label while the words are changed. No word holds this character."""


def applied(text: str, patches: Iterable[Patch]) -> str:
    pieces, position = [], 0
    for start, end, new in sorted(patches):
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]


def name_at(source: Source, span: Span) -> str:
    return source.details.get(f"name {span.start}", source.text[span.start : span.end])


def corrections(
    transcript: Transcript,
    source: Source,
    dialect: Dialect,
    label: Callable[[str], str],
    only: Container[int] | None = None,
    speakers_before: Mapping[int, str] | None = None,
) -> list[Patch] | None:
    """Return the corrections to the file, or None if its speakers cannot be put right in place.

    `label` spells a name that stands in the text, and is asked for each of them. Where `only`
    some cues are corrected, `speakers_before` tells whose label holds as each begins.
    """
    words = _words_by_cue(transcript)
    places: dict[int, list[Span]] = defaultdict(list)
    names: dict[int, list[Span]] = defaultdict(list)
    for span in source.spans:
        if only is None or span.cue in only:
            (names if span.names_speaker else places)[span.cue].append(span)
    by_format = NAMED_BY_FORMAT in source.details

    def opening(name: str) -> str | None:
        if by_format:
            return dialect.voice(name) if dialect.voice and name else None
        return f"{dialect.escape(label(name))}: " if name else NOBODY

    renames = _renames(source, places, names, words)
    # Several cues may take their speaker from one place, and must then agree.
    speakers: dict[tuple[int, int], tuple[Span, str]] = {}
    patches: list[Patch] = []
    speaker = ""
    for cue, spans in places.items():
        speaker = "" if by_format else (speakers_before or {}).get(cue, speaker)
        for span in names[cue]:
            old = name_at(source, span)
            speaker = (words[cue][0].speaker if words[cue] else renames.get(old)) or old
            if speakers.setdefault(span[:2], (span, speaker))[1] != speaker:
                return None
        text, turns = _with_turns(words[cue], speaker)
        speaker = turns[-1] if turns else speaker
        openings = list(filter(None, map(opening, turns)))
        if len(openings) < len(turns):
            return None
        for span in spans:
            rolls = len(spans) > 1
            patches += _corrections(source, span, text, words[cue], openings, dialect, rolls)
    for span, name in speakers.values():
        if by_format:
            spelled = _in_form(source, span, dialect.escape_name(name))
        elif name:
            spelled = _label_in_place(source.text, span, dialect.escape(label(name)))
            spelled = _in_form(source, span, spelled)
        else:
            continue
        if name != name_at(source, span) or (not by_format and spelled.startswith("[")):
            patches.append(Patch(span.start, span.end, spelled))
    return patches


def _words_by_cue(transcript: Transcript) -> dict[int, list[Word]]:
    words: dict[int, list[Word]] = defaultdict(list)
    cue = 0
    for word in transcript.words:
        cue = cue if word.cue is None else word.cue
        if word.text:
            words[cue].append(word)
    return words


def _renames(
    source: Source, cues: Iterable[int], names: dict[int, list[Span]], words: dict[int, list[Word]]
) -> dict[str, str]:
    """Tell what each name has become, for the cues that have no words to say so."""
    renames: dict[str, str] = {}
    old = ""
    for cue in cues:
        old = name_at(source, names[cue][0]) if names[cue] else old
        if old and words[cue] and (new := words[cue][0].speaker):
            renames.setdefault(old, new)
    return renames


def _with_turns(words: Sequence[Word], speaker: str) -> tuple[str, list[str]]:
    """Return a cue's text, marked where a speaker begins whom the file does not name there."""
    pieces, turns = [], []
    unplaced = speaker  # Of words typed into a file that had none.
    for name, group in groupby(words, lambda w: w.speaker or unplaced * (w.cue is None)):
        pieces.append(_TURN * (name != speaker) + one_line(list(group)))
        if name != speaker:
            speaker = name
            turns.append(name)
    return " ".join(pieces), turns


def _corrections(
    source: Source,
    span: Span,
    text: str,
    words: Sequence[Word],
    openings: Sequence[str],
    dialect: Dialect,
    rolls: bool,
) -> list[Patch]:
    raw = source.text[span.start : span.end]
    old, new = runs(dialect.shown(raw)), runs(text)
    if f"form {span.start}" in source.details:
        old, raw = [], ""
    if old == new:
        return []
    if old:
        line_starts = set(accumulate(len(runs(one_line(line))) for line in lines_of(words)))
        raw = reworded(raw, new, line_starts, dialect)
    else:
        after_label = source.text[span.start - 1 : span.start] == ":"
        raw = " " * after_label + dialect.escape(" ".join(new)) + raw
    if openings:
        raw = _with_openings(raw, openings, dialect, source.newline)
    if rolls and not raw.strip():
        return [Patch(span.start, span.end, " ")]  # The other rows keep their places.
    patch = dialect.fit(source.text, Patch(span.start, span.end, raw))
    return [patch._replace(text=_in_form(source, span, patch.text))]


def _with_openings(raw: str, openings: Sequence[str], dialect: Dialect, newline: str) -> str:
    """Put each speaker's label or tag at its mark, on a line of its own."""
    pieces = raw.split(dialect.escape(_TURN))
    for index, opening in enumerate(openings):
        before = dialect.shown(pieces[index]).rstrip(" ")
        if before and before[-1] not in "\r\n":
            pieces[index] = pieces[index].rstrip(" ") + dialect.line_break.replace("\n", newline)
        pieces[index] += opening
    return "".join(pieces)


def _in_form(source: Source, span: Span, text: str) -> str:
    form = source.details.get(f"form {span.start}", BLANK)
    return form.replace("\n", source.newline).replace(BLANK, text)


def _label_in_place(text: str, span: Span, label: str) -> str:
    in_brackets = text[span.start - 1 : span.start] == "[" and label.startswith("[")
    return label[1:-1] if in_brackets else label
