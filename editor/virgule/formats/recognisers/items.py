"""Finds the lists of segments and words in any JSON, by the fields of their items."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from virgule.formats.builder import check_word_count
from virgule.formats.recognisers.fields import dig, first_of, language_code, probability
from virgule.formats.recognisers.rows import rows_of
from virgule.formats.recognisers.vocabulary import Field, Meaning, fields_by_meaning, plain_name
from virgule.formats.timestamps import STAMP
from virgule.transcript.tokens import in_unspaced_script

Time = tuple[Any, int | None]
"""A time as the file has it, and how many of its units make a second, if that is stated."""

_WRITTEN_WORDS = ("displaywords", "writtenform")
"""Spelled as the text is, where the list beside them says "twenty five" for "25"."""
_WORD_LISTS = (*_WRITTEN_WORDS, "words", "word", "wordsegments", "tokens", "elements", "terms")
_SEGMENT_LISTS = ("segments", "segment", "sentences", "utterances", "phrases", "chunks")
_OTHER_LISTS = ("monologues", "recognizedphrases", "results", "channels")
_NO_SPEAKER = ("", "?", "uu", "unknown", "none", "null")
_LONGEST_UNSPACED_WORD = 4
_RANGE = re.compile(rf"\[?({STAMP}) ?(?:-+>?|–) ?({STAMP})\]?")
_NOT_LETTERS = re.compile(r"\W+")


@dataclass(slots=True)
class Item:
    """A JSON object: a word, a segment, or something that holds a list of them."""

    raw: dict[str, Any]
    fields: dict[Meaning, list[Field]]
    text: str | None = None
    start: Time | None = None
    end: Time | None = None
    duration: Time | None = None
    speaker: object = None
    channel: object = None
    confidence: float | None = None
    size: int = 0
    """How many letters and digits of speech it holds."""
    parts: "ItemList | None" = None
    """The list in it that holds its speech best."""
    words: "ItemList | None" = None
    """The words of `parts`, if they are listed apart."""
    others: "list[ItemList] | tuple[()]" = ()

    def get(self, meaning: Meaning, kinds: type | tuple[type, ...] = str) -> Any:
        for key, _ in self.fields[meaning]:
            if isinstance(value := self.raw.get(key), kinds):
                return value
        return None


@dataclass
class ItemList:
    """A list of items, and what they hold between them."""

    name: str
    items: list[Item]
    size: int = field(init=False)
    timed: bool = field(init=False)
    named: bool = field(init=False)
    are_words: bool = field(init=False)
    hold_words: bool = field(init=False)

    def __post_init__(self) -> None:
        items = self.items
        inner = [each.parts for each in items if each.parts]
        self.size = sum(each.size for each in items)
        self.timed = any(each.start for each in items) or any(each.timed for each in inner)
        self.named = any(i.speaker is not None for i in items) or any(i.named for i in inner)
        texts = [each.text for each in items if each.text and each.size]
        grouped = any(each.name not in _WRITTEN_WORDS for each in inner)
        self.are_words = not grouped and (self.name in _WORD_LISTS or are_words(texts))
        self.hold_words = any(each.are_words or each.hold_words for each in inner) and grouped

    @property
    def are_segments(self) -> bool:
        return not self.are_words and (self.name in _SEGMENT_LISTS or not self.name)

    def walk(self) -> Iterator[tuple["ItemList", Item]]:
        for item in self.items:
            yield self, item
            yield from item.parts.walk() if item.parts else ()


def are_words(texts: list[str]) -> bool:
    """Tell words, a few of which may be names such as `New York`, from segments."""
    phrases = sum(
        " " in text or (len(text) > _LONGEST_UNSPACED_WORD + 1 and in_unspaced_script(text))
        for text in map(str.strip, texts)
    )
    return 3 * phrases < len(texts) and not any(text.count(" ") > 4 for text in texts)


class ItemFinder:
    """Reads a JSON value into `root`, and notes what holds for the whole file."""

    def __init__(self, value: Any) -> None:
        self.language: str | None = None
        self.names: dict[str, str] = {}
        """Speakers' names by their ids."""
        self.by_list: dict[str, list[Item]] = defaultdict(list)
        self.has_empty_list = False
        """A list that would hold the speech is there, but empty."""
        self.root = self._listing("", rows_of(value))

    def _listing(self, name: str, rows: list[dict[str, Any]]) -> ItemList:
        check_word_count(len(rows) // 3)  # Spaces and marks may be items too.
        fields = fields_by_meaning(tuple(dict.fromkeys(chain.from_iterable(rows))))
        if fields[Meaning.ALTERNATIVES]:
            key = fields[Meaning.ALTERNATIVES][0].key
            rows = [
                row | best if isinstance(best := dig(row, key, 0), dict) else row for row in rows
            ]
            fields = fields_by_meaning(tuple(dict.fromkeys(chain.from_iterable(rows))))
        barred = (Meaning.ASIDE, Meaning.ALTERNATIVES, Meaning.SPEAKER)
        skipped = {key for meaning in barred for key, _ in fields[meaning]}
        holders = {key: None for row in rows for key in row if isinstance(row[key], list | dict)}
        keys = [key for key in holders if key not in skipped]
        items = [self._item(Item(row, fields), name, keys) for row in rows]
        if name == "channels":
            for number, item in enumerate(items):
                item.channel = number if item.channel is None else item.channel
        self.by_list[name] += items
        return ItemList(name, items)

    def _item(self, item: Item, name: str, keys: list[str]) -> Item:
        _read_times(item)
        item.speaker = _speaker(item)
        item.channel = item.get(Meaning.CHANNEL, (str, int))
        item.confidence = probability(item.get(Meaning.CONFIDENCE, (int, float, str)))
        if (
            item.confidence is None
            and (log := item.get(Meaning.LOG_PROBABILITY, float)) is not None
        ):
            item.confidence = math.exp(min(log, 0))
        if (text := item.get(Meaning.TEXT, (str, int, float))) is None and (
            item.start or item.speaker is not None or name in (*_WORD_LISTS, "items", "results")
        ):
            text = item.get(Meaning.VAGUE_TEXT)
        if text is not None and not isinstance(text, bool):
            item.text = str(text)
            item.size = len(item.text if item.text.isalnum() else _NOT_LETTERS.sub("", item.text))
        if self.language is None and item.fields[Meaning.LANGUAGE]:
            spoken = item.get(Meaning.LANGUAGE, (str, list))
            self.language = language_code(dig(spoken, 0) or spoken)
        if keys:
            self._find_parts(item, keys)
        return item

    def _find_parts(self, item: Item, keys: list[str]) -> None:
        self._note_names(item.get(Meaning.NAMES, (list, dict)))
        found = []
        for key in keys:
            name, value = plain_name(key), item.raw.get(key)
            self.has_empty_list |= value == [] and name in (*_SEGMENT_LISTS, *_OTHER_LISTS)
            if rows := _word_rows(item, key) or rows_of(value):
                found.append(self._listing(name, rows))
        spoken = [each for each in found if each.size and each.name != "speakers"]
        if spoken:
            item.parts = best = _best(spoken)
            segments = (each for each in spoken if each.are_segments and not each.hold_words)
            if best.are_words and (timed := next((s for s in segments if s.timed), None)):
                item.parts, item.words = timed, best
            item.size = max(item.size, best.size)
        elif item.size and not item.start and (holder := next((f for f in found if f.timed), None)):
            first, last = holder.items[0], holder.items[-1]  # The times are an object of their own.
            item.start, item.end, item.duration = first.start, last.end, last.duration
            found.remove(holder)
        item.others = [each for each in found if each is not item.parts and each is not item.words]

    def _note_names(self, table: Any) -> None:
        rows = table.items() if isinstance(table, dict) else ((None, row) for row in table or ())
        for key, row in rows:
            if isinstance(row, dict):
                key = first_of(row, "id", "speaker_id", "spkid", "label") if key is None else key
                row = first_of(row, "name", "speaker_name", "display_name", "displayName")
            if key is not None and row and isinstance(row, str):
                self.names[str(key)] = row


def _best(listings: list[ItemList]) -> ItemList:
    """Of the lists that hold nearly all the speech, take the one that says most about it."""
    if written := next((each for each in listings if each.name in _WRITTEN_WORDS), None):
        return written
    most = max(each.size for each in listings)
    # A whole text may be longer for its labels and marks.
    listings = [each for each in listings if each.timed and 2 * each.size >= most] or listings
    most = max(each.size for each in listings)
    return max(
        (each for each in listings if each.size >= 0.8 * most),
        key=lambda each: (each.hold_words, each.are_words, each.named),
    )


def _word_rows(item: Item, key: str) -> list[dict[str, Any]]:
    """Read words whose times or confidence stand in a list of their own."""
    words = item.raw.get(key)
    if key == "timestamps" and (scores := item.raw.get("word_confidence")):  # IBM
        rows = rows_of(words)
        return [row | {"confidence": dig(scores, at, 1)} for at, row in enumerate(rows)]
    times = item.get(Meaning.START, list)
    if plain_name(key) not in _WORD_LISTS or not (times and isinstance(dig(words, 0), str)):
        return []
    pairs = zip(words or (), times, strict=False)
    return [{"text": str(word).replace("▁", " "), "start": time} for word, time in pairs]


def _read_times(item: Item) -> None:
    item.start, item.end = _time(item, Meaning.START), _time(item, Meaning.END)
    if item.start and isinstance(item.start[0], str) and (span := _RANGE.fullmatch(item.start[0])):
        item.start, item.end = (span[1], None), (span[2], None)
    elif item.start and isinstance(pair := item.start[0], list | dict):
        per_second = item.start[1]
        if isinstance(pair, dict):
            times = first_of(pair, "from", "start"), first_of(pair, "to", "end")
        else:  # It may list a pair for each word.
            times = dig(pair, 0), dig(pair, len(pair) - 1) if len(pair) > 1 else None
            if isinstance(times[0], list):
                times = dig(times[0], 0), dig(pair[-1], 1)
            if isinstance(times[0], dict) or isinstance(dig(pair, 0, 0), str):
                times = None, None
        item.start, item.end = (None if t is None else (t, per_second) for t in times)
    if item.start and not item.end:
        item.duration = _time(item, Meaning.DURATION)


def _time(item: Item, meaning: Meaning) -> Time | None:
    """Only the best of a list's keys counts, as `startOffset` beside `start` may count letters."""
    if not (fields := item.fields[meaning]):
        return None
    key, per_second = fields[0]
    value = item.raw.get(key)
    if isinstance(value, dict) and not value.keys().isdisjoint(("seconds", "nanos", "relative")):
        whole = float(first_of(value, "seconds", "relative") or 0)
        return whole + float(value.get("nanos") or 0) / 1e9, 1
    if isinstance(value, str) and re.fullmatch(r"-?\d+(?:\.\d+)?", value):
        value = float(value)
    return None if value is None or value == "" else (value, per_second)


def _speaker(item: Item) -> object:
    for key, _ in item.fields[Meaning.SPEAKER]:
        value = item.raw.get(key)
        if isinstance(value, dict):
            value = first_of(value, "name", "display_name", "displayName", "label", "id")
        if key.lower() == "name" and not item.start:
            continue
        if isinstance(value, str | int | float) and str(value).strip().lower() not in _NO_SPEAKER:
            return value
    return None
