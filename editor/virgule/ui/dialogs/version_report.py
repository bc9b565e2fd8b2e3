"""Says what restoring an earlier version would change, as rich text."""

from collections.abc import Callable, Sequence
from html import escape

from virgule.errors import counted
from virgule.transcript.differences import Difference, differences
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Word
from virgule.ui.theme import Theme

_CONTEXT_WORDS = 7
_MOST_SHOWN = 300
_BESIDE_THE_WORDS: dict[str, Callable[[Word], object]] = {
    "speakers": lambda word: word.speaker,
    "times": lambda word: (word.start, word.end),
    "paragraphs": lambda word: word.has_hard_break,
    "highlights or notes": lambda word: (word.highlighted, word.note, word.tags),
    "what is off the record": lambda word: word.off_record,
}


def _html(words: Sequence[Word], span: range) -> str:
    return escape("".join(w.text + " " * bool(w.space) for w in words[span.start : span.stop]))


def report(present: Transcript, version: Transcript, theme: Theme) -> str:
    """Return nothing if the two are the same."""
    now, then = ([word for word in each.words if word.text] for each in (present, version))
    found = differences(now, then)
    shared = _without(now, [d.old for d in found]), _without(then, [d.new for d in found])
    others = [
        name
        for name, of in _BESIDE_THE_WORDS.items()
        if any(of(a) != of(b) for a, b in zip(*shared, strict=True))
    ]
    others += ["captions"] * (_captions(present) != _captions(version))
    parts = [f"<p><b>Restoring changes:</b> {', '.join(others)}.</p>"] * bool(others)
    if found:
        parts.append(_passages(now, then, found, theme))
    elif others:
        parts.append("<p>The words are the same as now.</p>")
    return "".join(parts)


def _without(words: Sequence[Word], spans: Sequence[range]) -> list[Word]:
    """The word before a change goes too, as it may take over the end of a paragraph."""
    left_out = {at for span in spans for at in range(span.start - 1, span.stop)}
    return [word for at, word in enumerate(words) if at not in left_out]


def _captions(transcript: Transcript) -> list[Cue]:
    numbers = dict.fromkeys(word.cue for word in transcript.words if word.cue is not None)
    return [transcript.cues[number] for number in numbers]


def _passages(
    present: Sequence[Word], version: Sequence[Word], found: Sequence[Difference], theme: Theme
) -> str:
    goes = f"<s style='color:{theme['problem'].name()}'>{{}}</s>"
    comes = f"<u style='color:{theme['good'].name()}'>{{}}</u>"
    parts = [
        f"<p><b>Restoring changes {counted(len(found), 'place')}:</b> "
        f"{goes.format('goes')}, {comes.format('comes back')}.</p><p>"
    ]
    last = Difference(range(0), range(0))
    for each in found[:_MOST_SHOWN]:
        same = range(last.old.stop, each.old.start)
        if len(same) <= 2 * _CONTEXT_WORDS:
            parts.append(_html(present, same))
        else:
            if each is not found[0]:
                parts.append(_html(present, same[:_CONTEXT_WORDS]) + "…</p><p>")
            parts.append("… " + _html(present, same[-_CONTEXT_WORDS:]))
        for look, words, span in ((goes, present, each.old), (comes, version, each.new)):
            text = _html(words, span)
            parts.append(look.format(text.rstrip()) + " " * text.endswith(" "))
        last = each
    stop = found[_MOST_SHOWN].old.start if found[_MOST_SHOWN:] else len(present)
    rest = range(last.old.stop, stop)
    parts.append(_html(present, rest[:_CONTEXT_WORDS]) + "…" * (len(rest) > _CONTEXT_WORDS))
    if unshown := len(found[_MOST_SHOWN:]):
        parts.append(f"</p><p><b>And {unshown:,} more.</b>")
    return "".join(parts) + "</p>"
