"""Our own plain format: one word a line, as JSON."""

import json
from contextlib import suppress
from typing import Any

from virgule.formats.builder import Builder, check_word_count, milliseconds
from virgule.formats.clocks import units_a_second
from virgule.formats.contract import Format, FormatError, Holds, Input, Options, cause_of
from virgule.formats.lines import filled_lines
from virgule.formats.recognisers.fields import dig
from virgule.formats.recognisers.items import are_words
from virgule.formats.recognisers.vocabulary import Meaning, fields_by_meaning
from virgule.transcript.source import Source
from virgule.transcript.tokens import script_joins
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_FIELDS = {
    "text",
    "start",
    "end",
    "estimated",
    "speaker",
    "word_confidence",
    "confidence",
    "space",
    "unheard",
}
_RECOGNISERS_LISTS = {"alternatives", "chunks", "result", "segments", "terms", "tokens", "words"}


def _detect(file: Input) -> bool:
    """Take a word a line, in our own fields. Other JSON Lines are a recogniser's."""
    if not file.head.startswith("{"):
        return not file.head and file.suffix == ".jsonl"
    items = []
    for _, line in filled_lines(file.head):
        with suppress(ValueError):  # The head may end inside a line, and reading reports damage.
            items.append(json.loads(line))
    if not items or not isinstance(dig(items, 0, "text"), str):
        return False
    items = [item for item in items if isinstance(dig(item, "text"), str)]
    lists = {name for item in items for name, value in item.items() if isinstance(value, list)}
    if file.suffix == ".jsonl":
        lists &= _RECOGNISERS_LISTS  # Any other is a field of the user's own.
    keys = tuple(dict.fromkeys(key for item in items for key in item))
    fields = fields_by_meaning(keys)
    foreign = "pred_text" in keys or any(
        fields[meaning] and own not in keys
        for meaning, own in (
            (Meaning.START, "start"),
            (Meaning.DURATION, "end"),
            (Meaning.SPEAKER, "speaker"),
        )
    )
    objects = (value for value in items[0].values() if isinstance(value, dict))
    foreign |= "start" not in keys and any(
        fields_by_meaning(tuple(each))[Meaning.START] for each in objects
    )
    times = [(item.get("start"), item.get("end")) for item in items]
    whole = [end - start for start, end in times if type(start) is type(end) is int]
    clocks = any(isinstance(start, str) and ":" in start for start, _ in times)
    if lists or foreign or clocks or (units_a_second(whole) or 1) > 1:
        return False
    return are_words([item["text"] for item in items])


def _read(file: Input) -> Transcript:
    builder, source = Builder(), Source("jsonl")
    lines = filled_lines(file.text)
    check_word_count(len(lines))
    items = file.json  # Telling the format has parsed them already.
    if not isinstance(items, list) or len(items) != len(lines):
        items = None
    states_spaces = False
    for index, (number, line) in enumerate(lines):
        try:
            _add(builder, source, item := items[index] if items else json.loads(line))
            states_spaces |= item.get("space") in ("", " ")
        except json.JSONDecodeError as error:
            raise FormatError(f"line {number}: damaged JSON: {error.msg}") from error
        except (FormatError, TypeError, ValueError) as error:
            raise FormatError(f"line {number}: {cause_of(error)}") from error
    if not states_spaces:
        builder.join_by_script(range(1, len(builder.words)))
    return builder.build(source, estimate=False)


def _add(builder: Builder, source: Source, item: Any) -> None:
    if not isinstance(item, dict) or not isinstance(item.get("text"), str):
        raise FormatError('each line needs a "text" that is a string')
    speaker, confidence, space = item.get("speaker"), item.get("confidence"), item.get("space")
    heard = item.get("word_confidence", None if isinstance(confidence, dict) else confidence)
    builder.add_word(
        item["text"],
        milliseconds(item.get("start")),
        milliseconds(item.get("end")),
        None if speaker is None else str(speaker),
        space="" if space == "" else " ",
        estimated=item.get("estimated") is True,
        confidence=None if heard is None else float(heard),
    )
    if space == "\n":
        builder.end_paragraph()
    word = builder.words[-1]
    if item.get("unheard") is True:
        word = builder.words[-1] = word._replace(unheard=True)
    if isinstance(confidence, dict):
        mark, case = (float(confidence[k]) if k in confidence else None for k in ("mark", "case"))
        builder.words[-1] = word._replace(mark_confidence=mark, case_confidence=case)
    if not _FIELDS.issuperset(item):
        others = {name: value for name, value in item.items() if name not in _FIELDS}
        source.details[str(word.id)] = json.dumps(others)


def has_line(word: Word) -> bool:
    """An empty paragraph, or the indent of one, is not written."""
    return bool(word.text) or word.space in (" ", "")


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    others = source.details if source and source.format == "jsonl" else {}
    words = list(filter(has_line, transcript.words))
    lines, encoder = [], json.JSONEncoder(ensure_ascii=False, check_circular=False)
    for word, following in zip(words, [*words[1:], None], strict=False):
        item = _item(word, following, options)
        if others and (own := others.get(str(word.id))):
            item |= json.loads(own)
        lines.append(encoder.encode(item) + "\n")
    return "".join(lines)


def _item(word: Word, following: Word | None, options: Options) -> dict[str, object]:
    changes = {"mark": word.mark_confidence, "case": word.case_confidence}
    stated = " " if following and script_joins(word.text, following.text) else None
    space = "\n" if word.has_hard_break else word.space and stated
    item = {
        "text": word.text,
        "start": None if word.start is None else word.start / 1000,
        "end": None if word.end is None else word.end / 1000,
        "estimated": word.estimated or None,
        "unheard": word.unheard or None,
        "speaker": word.speaker if options.speakers else None,
        "word_confidence": word.confidence,
        "confidence": {k: round(v, 3) for k, v in changes.items() if v is not None} or None,
        "space": space if following and following.speaker == word.speaker else None,
    }
    return {name: value for name, value in item.items() if value is not None}


FORMAT = Format(
    "jsonl",
    "Words as JSON lines",
    (".jsonl",),
    _detect,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES | Holds.CONFIDENCE,
    saves_in_place=True,
)
