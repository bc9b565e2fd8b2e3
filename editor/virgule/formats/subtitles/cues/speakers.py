"""Finds the speakers of a caption file that names them in the text: `Ana: hello`."""

import re
from collections.abc import Sequence

from virgule.formats.labels import LABEL, speaker_names
from virgule.formats.subtitles.cues.markup import JOINERS, NOBODY, XML_JOINER, Shown
from virgule.formats.subtitles.cues.raw_cue import BLANK, RawCue, Voice

_IN_BRACKETS = r"(?:[^\[\]\r\n]|\[[^\[\]\r\n]{0,200}\]){1,200}"
_LABEL = re.compile(rf"(?<![^\r\n])[ \t]*+(?:\[(?P<bracketed>{_IN_BRACKETS})\]:(?=\s|$)|{LABEL})")
WHISPER_CPP_LABEL = re.compile(r"(?<![^\r\n])\(speaker[ \xa0](?:(\d{1,3})|\?)\)")
_NUMBERED = re.compile(rf"{WHISPER_CPP_LABEL.pattern}|{NOBODY}|{2 * XML_JOINER}")
_Found = list[tuple[Voice, bool]]


def bracketed(name: str) -> str:
    """Return the form of a name that is taken for a label whatever the name is."""
    if re.fullmatch(_IN_BRACKETS, name):
        return f"[{name}]"
    return "[" + name.replace("[", "(").replace("]", ")") + "]"


def with_labels(text: str, cues: Sequence[RawCue]) -> list[RawCue] | None:
    """Give the cues the voices that their labels name. None if there are no labels."""
    found = [_candidates(text, cue) for cue in cues]
    names = speaker_names(
        [name for labels in found for name in [voice.name for voice, _ in labels] or [""]]
    )
    # Meeting software labels every cue, with whatever name a device goes by.
    openers = [
        labels[0][0].name
        for labels, cue in zip(found, cues, strict=True)
        if labels and labels[0][0].part_start == cue.text_start
    ]
    if len(openers) == len(found) and 2 * sum(name in names for name in openers) >= len(found):
        names = names | set(openers)

    def believed(labels: _Found) -> list[Voice]:
        return [voice for voice, sure in labels if sure or voice.name in names]

    if not any(voice.name for labels in found for voice in believed(labels)):
        return None
    return [
        cue._replace(
            voices=believed(labels),
            echoes=[echo._replace(voices=believed(_candidates(text, echo))) for echo in cue.echoes],
        )
        for cue, labels in zip(cues, found, strict=True)
    ]


def _candidates(text: str, cue: RawCue) -> _Found:
    """List what may be labels, each with whether it is unmistakable."""
    found = [
        (Voice(f"Speaker {m[1]}" if m[1] else "", m.span(), *m.span(), _label_form(m[0])), True)
        for m in _NUMBERED.finditer(text, cue.text_start, cue.text_end)
    ]
    if not any(":" in run.text for run in cue.runs):
        return found
    shown = Shown(cue.runs)
    for match in _LABEL.finditer(shown.text):
        group = "bracketed" if match["bracketed"] else "name"
        name, place = " ".join(match[group].split()), shown.place(*match.span(group))
        colon = shown.runs[shown.run_at(match.end() - 1)]
        if name and colon.literal and not text.endswith(JOINERS, 0, place[0]):
            voice = Voice(name, place, *shown.place(*match.span()))
            found.append((voice, group == "bracketed" or _is_heading(match)))
    return sorted(found, key=lambda each: each[0].part_start)


def _label_form(replaced: str) -> str:
    return f"{BLANK}:" + " " * replaced.startswith(JOINERS)


def _is_heading(label: re.Match[str]) -> bool:
    """Captioners name a speaker in capitals, on a line above the words."""
    rest = label.string[label.end() : label.end() + 200].lstrip(" \t")
    return label["name"].isupper() and rest[:1] in ("\r", "\n") and not rest.isupper()
