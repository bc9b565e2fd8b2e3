"""Finds text in the paragraphs as they are shown, and replaces it as typing would."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from virgule.transcript.edit import Edit, Origin, difference
from virgule.transcript.text_edits import retype
from virgule.transcript.tokens import UNSPACED_SCRIPTS, in_unspaced_script
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_LETTER = rf"[^\W{UNSPACED_SCRIPTS}]"
"""A letter or digit, of a script that has spaces between words."""
_AROUND = 2
"""Retyping takes in a word on either side, and reads the times of the next."""


def search_pattern(text: str, whole_words: bool, match_case: bool) -> re.Pattern[str]:
    """Match the text literally, except that any space or apostrophe matches any other."""
    pattern = re.sub(r"['’]", "['’]", r"[^\S\n]+".join(map(re.escape, re.split(r"\s+", text))))
    if whole_words:
        # Without spaces, a word may end at any character, as does a word of another script.
        before = "" if in_unspaced_script(text[:1]) else f"(?<!{_LETTER})"
        pattern = before + pattern + ("" if in_unspaced_script(text[-1:]) else f"(?!{_LETTER})")
    return re.compile(pattern if text else r"(?!)", 0 if match_case else re.IGNORECASE)


def replace_all(
    transcript: Transcript,
    pattern: re.Pattern[str],
    new: str,
    progress: Callable[[float], None] = lambda _: None,
) -> Edit | None:
    """Return one edit for every match. Each is made on its own, so that words keep their times.

    `progress` may call the work off, by raising.
    """
    words: list[Word] = []
    for paragraph in range(count := len(transcript.paragraph_starts)):
        progress(paragraph / count)
        span = transcript.word_range(paragraph)
        own = transcript.words[span.start : span.stop]
        _replace_in(own, pattern, new, transcript)
        words += own
    return difference(0, transcript.words, words, Origin.REPLACE_ALL)


def _replace_in(words: list[Word], pattern: re.Pattern[str], new: str, owner: Transcript) -> None:
    """Retype only the words around each match, from the last match back."""
    shown = [word.shown for word in words]
    edges = list(accumulate(map(len, shown), initial=0))
    for match in reversed(list(pattern.finditer("".join(shown)))):
        first = max(bisect_right(edges, match.start()) - 1 - _AROUND, 0)
        stop = bisect_right(edges, match.end()) + _AROUND
        draft = Transcript(words[first:stop])
        draft.reserve_ids_of(owner)
        count = len(draft.paragraph_starts)
        text, start, end = draft.shown_text(0, count), *(at - edges[first] for at in match.span())
        if edit := retype(draft, 0, count, text[:start] + new + text[end:], start):
            draft.words[edit.start : edit.start + len(edit.old)] = edit.new
            words[first:stop] = draft.words
            edges[first:] = accumulate((len(w.shown) for w in draft.words), initial=edges[first])
        owner.reserve_ids_of(draft)
