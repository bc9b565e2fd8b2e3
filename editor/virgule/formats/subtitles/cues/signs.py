"""Finds the on-screen text and the second language in a caption file, from the file as a whole."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from virgule.transcript.conventions import shipped_languages
from virgule.transcript.identification import identify
from virgule.transcript.line_ends import ends_line
from virgule.transcript.roles import DASHES, NOTES
from virgule.transcript.times import shares
from virgule.transcript.tokens import word_key
from virgule.transcript.word import Cue, Role, Word

_SPOKEN_IN_CAPITALS = re.compile(rf"""[{DASHES}.?!…,:]["'”]?\Z|\A[{DASHES}>#]|[\[(<{NOTES}]""")
_MOST_SIGNS_IN_A_ROW = 3
_LEAST_PAIRED_SHARE = 0.6
_MOST_SHARED_WORDS = 0.25
_SAMPLE = 200
_Lines = list[range]


def mark_signs(words: list[Word]) -> None:
    """Among cues in mixed case, one in capitals that ends in no mark is a sign: `PARIS, 1944`."""
    cues = [span for span in _cues(words) if words[span.start].role is Role.SPEECH]
    texts = [" ".join(words[at].text for at in span) for span in cues]
    if 2 * sum(map(str.isupper, texts)) > len(texts) or not any(t != t.upper() for t in texts):
        return
    for in_capitals, group in groupby(range(len(cues)), lambda n: texts[n].isupper()):
        numbers = list(group)
        for number in numbers if in_capitals else ():
            span, text = cues[number], texts[number]
            # An acronym may have a cue to itself, in the middle of a sentence.
            after_a_stop = not number or not texts[number - 1][-1].isalnum()
            alone = len(numbers) <= _MOST_SIGNS_IN_A_ROW and (after_a_stop or len(span) > 1)
            likely = words[span.start].place or (alone and len(text) > 3)
            if likely and not _SPOKEN_IN_CAPITALS.search(text):
                _set_role(words, span, Role.SIGN)


def mark_translations(words: list[Word], cues: Sequence[Cue]) -> None:
    """Find a second language that stands below the first in most captions."""
    spoken = [span for span in _cues(words) if words[span.start].role is Role.SPEECH]
    captions = [
        [line for span in group for line in _lines(words, span)]
        for _, group in groupby(spoken, lambda span: cues[words[span.start].cue or 0][:2])
    ]
    pairs = [lines for lines in captions if len(lines) > 1]
    if not pairs or len(pairs) < _LEAST_PAIRED_SHARE * len(captions):
        return
    scripts = Counter((_script(words, p[0]), _script(words, p[-1])) for p in pairs[:_SAMPLE])
    (first, second), count = scripts.most_common(1)[0]
    if first != second and first and second and count >= _LEAST_PAIRED_SHARE * scripts.total():
        lower = [line for lines in captions for line in lines if _script(words, line) == second]
        for line in lower:
            _set_role(words, line, Role.TRANSLATION)
    elif _two_languages(words, pairs[:_SAMPLE]):
        for lines in pairs:
            for line in lines[(len(lines) + 1) // 2 :]:
                _set_role(words, line, Role.TRANSLATION)
    for span in spoken:
        _retime(words, span, cues[words[span.start].cue or 0])


def _retime(words: list[Word], span: range, cue: Cue) -> None:
    """Both languages are shown for the whole of a cue, not one after the other."""
    parts = [list(group) for _, group in groupby(span, lambda at: words[at].role)]
    for part in parts if len(parts) > 1 and words[span.start].estimated else ():
        times = shares([words[at].text for at in part], cue.start, cue.end)
        for at, (start, end) in zip(part, times, strict=True):
            words[at] = words[at]._replace(start=start, end=end)


def _two_languages(words: Sequence[Word], pairs: Sequence[_Lines]) -> bool:
    upper, lower = ([words[at] for lines in pairs for at in lines[side]] for side in (0, -1))
    # Lines in one language share their common words, and that spares loading the identifier.
    keys = {word_key(word.text) for word in upper}
    if sum(word_key(word.text) in keys for word in lower) > _MOST_SHARED_WORDS * len(lower):
        return False
    first = identify(upper, shipped_languages())
    return first is not None and identify(lower, shipped_languages(), first) not in (None, first)


def _script(words: Sequence[Word], line: range) -> str:
    """Name the script of most of a line's words. Chinese and Japanese count as one."""
    letters = (next(filter(str.isalpha, words[at].text), "") for at in line)
    names = Counter(unicodedata.name(each, "?").split()[0] for each in letters if each)
    if any(name in names for name in ("CJK", "HIRAGANA", "KATAKANA")):
        return "CJK"
    return max(names, key=names.__getitem__, default="")


def _cues(words: Sequence[Word]) -> list[range]:
    starts = [at for at, word in enumerate(words) if not at or word.cue != words[at - 1].cue]
    return [range(*edges) for edges in pairwise([*starts, len(words)])]


def _lines(words: Sequence[Word], span: range) -> _Lines:
    starts = [at + 1 for at in span[:-1] if ends_line(words[at])]
    return [range(*edges) for edges in pairwise([span.start, *starts, span.stop])]


def _set_role(words: list[Word], span: range, role: Role) -> None:
    for at in span:
        words[at] = words[at]._replace(role=role)
