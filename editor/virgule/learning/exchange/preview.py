"""The text that an export would hold, for its owner to read first."""

from collections.abc import Sequence

from virgule.learning.store import Row, StoredCorrection
from virgule.transcript.tokens import tokenize, word_key

_RUN = 4
"""Words in a row that show a text to be one that was listed already."""


def texts_by_document(rows: Sequence[Row]) -> dict[str, list[str]]:
    """List every word once in its place: neighbouring rows mostly repeat each other."""
    found: dict[str, list[str]] = {}
    shown = set[tuple[str, ...]]()
    for row in rows:
        tokens, document = list(tokenize(row.text)), row.source.document
        keys = [word_key(text) or text for text, _ in tokens]
        runs = [(document, *keys[max(at + 1 - _RUN, 0) : at + 1]) for at in range(len(keys))]
        new = [at for at, run in enumerate(runs) if run not in shown and len(run) > _RUN]
        shown.update(runs)
        if new or len(keys) < _RUN:
            span = slice(max(new[0] + 1 - _RUN, 0), new[-1] + 1) if new else slice(None)
            found.setdefault(document, []).append("".join(map("".join, tokens[span])).strip())
        if isinstance(row, StoredCorrection) and (each := row.correction).aspect == "words":
            others = {"before editing": each.before, "suggested": each.suggested}
            lines = [
                f"({name}: {text})" for name, text in others.items() if text and text != each.after
            ]
            if lines:
                found.setdefault(document, []).extend(lines)
    return found
