"""Turns the shapes in which JSON holds a table into a list of objects."""

from typing import Any

from virgule.formats.recognisers.fields import dig
from virgule.formats.recognisers.vocabulary import Meaning, fields_by_meaning


def rows_of(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        if columns := _columns(value):
            return columns
        numbered = all(key.isdecimal() and isinstance(row, dict) for key, row in value.items())
        return list(value.values()) if numbered else [value]
    if not isinstance(value, list) or not value or not isinstance(value[0], dict | list):
        return []
    return [row for each in value for row in ([each] if isinstance(each, dict) else _tuple(each))]


def _columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Read a table that has a list for each field, as a data frame saves itself."""
    if not all(isinstance(each, list | dict) for each in value.values()):
        return []
    columns = {key: list(c.values()) if isinstance(c, dict) else c for key, c in value.items()}
    texts = fields_by_meaning(tuple(value))[Meaning.TEXT]
    if not texts or len(columns) < 2 or not isinstance(dig(columns[texts[0].key], 0), str):
        return []
    if len(set(map(len, columns.values()))) > 1:
        return []
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _tuple(values: Any) -> list[dict[str, Any]]:
    """JSON writes a tuple without its field names. Its numbers come in the usual order."""
    if not isinstance(values, list) or not any(isinstance(each, str) for each in values):
        return rows_of(values) if isinstance(values, list) else []
    numbers = [each for each in values if not isinstance(each, str)]
    texts = [each for each in values if isinstance(each, str)]
    # A speaker follows a text that comes first, and otherwise stands between the times and it.
    text, *speakers = texts if isinstance(values[0], str) else texts[::-1]
    times = dict(zip(("start", "end", "confidence"), numbers, strict=False))
    return [{"text": text, "speaker": dig(speakers, 0), **times}] if numbers else []
