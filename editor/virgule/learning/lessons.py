"""What the corrections teach at once, with no training: names and mishearings."""

import sqlite3

from virgule.learning.versions import fingerprint
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import split_word, tokenize, word_key

_LONGEST_MISHEARING = 5
_OF_STYLE = tuple(kind for kind in Rewording if not kind.is_finding)


def mishearings(database: sqlite3.Connection, profile: str) -> list[tuple[str, str]]:
    """List what a recogniser wrote and what the user made of it, unless they later refused that."""
    off = _switched_off(database, profile)
    found = _mishearings(database, profile)
    return [pair for key, pair in found.items() if fingerprint(f"mishearing {key}") not in off]


def _mishearings(database: sqlite3.Connection, profile: str) -> dict[str, tuple[str, str]]:
    query = """
        SELECT outcome, before, after, suggested, reason FROM corrections
        WHERE profile = ? AND aspect = 'words' AND outcome != 'bulk' ORDER BY id
    """
    found: dict[str, tuple[str, str]] = {}
    for outcome, before, after, suggested, reason in database.execute(query, (profile,)):
        heard, meant = _key(before), _key(after)
        if outcome == "rejected":
            if heard in found and _key(found[heard][1]) == _key(suggested or ""):
                del found[heard]
        elif reason not in _OF_STYLE and heard and meant and heard != meant:
            if meant in found and _key(found[meant][1]) == heard:
                del found[meant]  # The user changed it back.
            elif max(heard.count(" "), meant.count(" ")) < _LONGEST_MISHEARING:
                found[heard] = _bare(before), _bare(after)
    return found


def _key(text: str) -> str:
    return " ".join(filter(None, (word_key(word) for word, _ in tokenize(text))))


def _bare(text: str) -> str:
    return "".join(split_word(word).core + space for word, space in tokenize(text)).strip()


def _switched_off(database: sqlite3.Connection, profile: str) -> set[str]:
    rows = database.execute("SELECT lesson FROM switched_off WHERE profile = ?", (profile,))
    return {lesson for (lesson,) in rows}
