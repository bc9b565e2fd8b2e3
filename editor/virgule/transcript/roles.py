"""Tells the speech in captions from sound labels, lyrics and the signs of a new speaker."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import mark_after
from virgule.transcript.word import Role, Word

DASHES = "-‐–—"
NOTES = "♪♫♬♩"
_CHEVRONS = (">>", ">>>")
_BRACKETS = {"[": "]", "<": ">", "(": ")", "（": "）"}
# In words. A longer bracket is taken for speech, and round ones mostly hold real asides.
_LONGEST_LABEL = {"[": 8, "<": 1, "(": 1, "（": 3}
_LONGEST_CAPTION_LABEL, _BRIEF_LABEL = 20, 2
_LONGEST_NAME = 3
_OPENS_WITH_DASH = re.compile(f"[{DASHES}](?![{DASHES}])")
_HAS_NOTE = re.compile(rf"[{NOTES}]|\A#\Z")


class Contents(NamedTuple):
    """What a run of words holds."""

    roles: list[Role]
    turns: set[int]
    """Where the text shows a new speaker: by a dash, `>>`, a name or another colour."""


def contents_of(words: Sequence[Word], captioned: bool) -> Contents:
    """`captioned` is `Transcript.is_captioned`. A role that a word carries is kept."""
    texts = [word.text if word.role is Role.SPEECH else "" for word in words]
    roles, turns = [word.role for word in words], set[int]()
    for label in chain(sound_labels(texts), _longer_labels(words, texts, captioned)):
        roles[label.start : label.stop] = [Role.SOUND] * len(label)
    for at, text in enumerate(texts):
        if text.isalnum() or not text:
            continue
        in_cue = captioned or words[at].cue is not None
        if text.startswith(_CHEVRONS) or (in_cue and _is_turn_dash(words, at)):
            turns.add(at)
            roles[at] = roles[at] if text.strip(DASHES + ">") else Role.TURN
        if captioned and text[-1] == ":" and (name := _name_ending_at(words, roles, at)):
            turns.add(name.start - (name.start - 1 in turns and roles[name.start - 1] is Role.TURN))
            roles[name.start : name.stop] = [Role.TURN] * len(name)
    turns.update(_colour_changes(words))
    notes = [at for at, text in enumerate(texts) if not text.isalnum() and _HAS_NOTE.search(text)]
    for lyric in _lyrics(words, notes, turns):
        for at in lyric:
            roles[at] = Role.LYRIC if roles[at] is Role.SPEECH else roles[at]
    return Contents(roles, turns)


def sound_labels(texts: Sequence[str]) -> Iterator[range]:
    """Yield the words of each bracket that is a label in any text, such as `[door slams]`."""
    return _brackets(texts, _LONGEST_LABEL)


def _brackets(texts: Sequence[str], longest: Mapping[str, int]) -> Iterator[range]:
    stop = 0
    for start, text in enumerate(texts):
        if start >= stop and (opener := text.lstrip(DASHES)[:1]) in longest:
            reach = range(start, min(start + longest[opener], len(texts)))
            if stop := next((at + 1 for at in reach if _BRACKETS[opener] in texts[at]), 0):
                yield range(start, stop)


def _longer_labels(words: Sequence[Word], texts: Sequence[str], captioned: bool) -> Iterator[range]:
    """Cues name sounds briefly, in capitals or on their own, and captions at a line's edge too."""
    for span in _brackets(texts, dict.fromkeys("[(（", _LONGEST_CAPTION_LABEL)):
        first, last = span[0], span[-1]
        if captioned or words[first].cue is not None:
            opens = opens_line(words, first) or not texts[first - 1].strip(DASHES + ">")
            edges = opens + (_closes_line(words, last) or texts[last].endswith(":"))
            plain = len(span) <= _BRIEF_LABEL or "".join(texts[first : last + 1]).isupper()
            if plain or edges + captioned > 1 or (captioned and "[" in texts[first]):
                yield span


def opens_line(words: Sequence[Word], at: int) -> bool:
    if not at:
        return True
    before = words[at - 1]
    return ends_line(before) or before.has_hard_break or before.cue != words[at].cue


def _closes_line(words: Sequence[Word], at: int) -> bool:
    return at + 1 == len(words) or opens_line(words, at + 1)


def _is_turn_dash(words: Sequence[Word], at: int) -> bool:
    text = words[at].text
    if not _OPENS_WITH_DASH.match(text) or (len(text) == 1 and _closes_line(words, at)):
        return False
    if not opens_line(words, at):
        first_letter = (text[1:] or words[at + 1].text)[:1]
        return mark_after(words[at - 1].text).ends_sentence and first_letter.isupper()
    # Otherwise it may be a minus sign, or carry on from a caption that ended in a dash.
    if text[1:2].isdigit() or (at and words[at - 1].text == text[0]):
        return any(
            other != at and opens_line(words, other) and _OPENS_WITH_DASH.match(words[other].text)
            for other in _cue_around(words, at)
        )
    return True


def _cue_around(words: Sequence[Word], at: int, reach: int = 80) -> range:
    """Return the words of this one's cue or, outside cues, those near it in its paragraph."""

    def together(left: int) -> bool:
        word = words[left]
        return word.cue == words[left + 1].cue and not word.has_hard_break

    start, stop = at, at + 1
    while start > max(at - reach, 0) and together(start - 1):
        start -= 1
    while stop < min(at + reach, len(words)) and together(stop - 1):
        stop += 1
    return range(start, stop)


def _name_ending_at(words: Sequence[Word], roles: Sequence[Role], last: int) -> range | None:
    """Find a name in capitals that opens a line: `MARY:`, `MAN 2 (on radio):`."""
    start, length = last, 0
    while start >= 0:
        text = words[start].text
        if roles[start] is not Role.SOUND and (text != text.upper() or length == _LONGEST_NAME):
            return None
        length += roles[start] is not Role.SOUND
        if opens_line(words, start) or roles[start - 1] is Role.TURN:
            break
        start -= 1
    # Where the speech is in capitals too, only the end of a sentence shows that a name follows.
    following = words[last + 1].text if last + 1 < len(words) else ""
    in_capitals = len(following) > 1 and following.isupper()
    after_speech = start and roles[start - 1] is Role.SPEECH
    inside = after_speech and not mark_after(words[start - 1].text).ends_sentence
    if in_capitals and (length > 2 or inside):
        return None
    return range(start, last + 1) if words[start].text.isupper() else None


def _colour_changes(words: Sequence[Word]) -> Iterator[int]:
    """Broadcasters give each speaker a colour. One coloured word is emphasis."""
    spoken = (at for at, word in enumerate(words) if word.role is Role.SPEECH)
    for before, at in pairwise(spoken):
        was, now = words[before].colour, words[at].colour
        if was == now:
            continue
        starts = opens_line(words, at) or mark_after(words[before].text).ends_sentence
        held = opens_line(words, before) or words[before - 1].colour == was
        if starts and held and (_closes_line(words, at) or words[at + 1].colour == now):
            yield at


def _lyrics(words: Sequence[Word], notes: Sequence[int], turns: set[int]) -> Iterator[range]:
    """Notes stand around what is sung, or on one side if it runs over several cues."""
    done, places = 0, set(notes)
    for first in notes:
        if first < done:
            continue
        cue = _cue_around(words, first)
        start = max([cue.start, done, *(at for at in cue if at <= first and at in turns)])
        stop = min([cue.stop, *(at for at in cue if at > first and at in turns)])
        last = max(at for at in range(first, stop) if at in places)
        in_cue = words[first].cue is not None
        if words[first].text == "#" and not (in_cue and opens_line(words, first)):
            continue  # Teletext has no note, and opens a line of song with this.
        sung = any(map(str.isalnum, words[first].text.lstrip(DASHES)))
        if not in_cue:  # Only a pair of notes tells where the song ends.
            last = next((at for at in range(first + 1, stop) if at in places), first)
        elif not _closes_line(words, last) and (last == first or opens_line(words, last)):
            last = stop - 1
        elif last == first and (sung or not opens_line(words, first)):
            first = start if words[first].text[-1] in NOTES else first
        done = last + 1
        yield range(first, done)
