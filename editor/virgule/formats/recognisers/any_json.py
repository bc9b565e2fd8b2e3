"""Reads a recogniser's JSON or JSON Lines, whoever made it, from the lists that `items` finds."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from virgule.formats.builder import LATEST_MS
from virgule.formats.contract import Format, FormatError, Input
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.fields import label
from virgule.formats.recognisers.item_times import ItemTimes
from virgule.formats.recognisers.items import Item, ItemFinder, ItemList
from virgule.formats.recognisers.jobs import refuse_if_job
from virgule.formats.recognisers.pieces import (
    Piece,
    as_mark,
    has_letters,
    joined,
    letters,
    self_spaced,
)
from virgule.formats.recognisers.unread import unread
from virgule.formats.recognisers.vocabulary import Meaning
from virgule.formats.recognisers.word_times import matched
from virgule.formats.subtitles.youtube import is_json3
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript

# Azure's JavaScript SDK writes the first two as numbers.
_NO_FAULT = ("Success", "EndOfDictation", 0, 5, None)
_CLOSING_MARKS = re.compile(r"[,.?!:;…，。？！、]+")
_NOWHERE = Piece("")


def _read(file: Input) -> Transcript:
    finder = ItemFinder(file.json)
    if not finder.root.size:
        refuse_if_job(file.json)
    reader = _Reader(finder)
    pieces = reader.pieces(finder.root, _NOWHERE)
    if not pieces and reader.faults:
        raise FormatError(reader.faults[0])
    if not (pieces or finder.has_empty_list or any(i.text == "" for i in finder.root.items)):
        raise FormatError("this JSON is in no transcript layout that Virgule knows")
    pieces = reader.with_speakers(pieces)
    if not any(piece.confidence for piece in pieces):  # Zero throughout means that none is given.
        pieces = [p if p.confidence is None else p._replace(confidence=None) for p in pieces]
    for message in (*reader.faults, *unread(finder.root, pieces)):
        reader.collector.warn(message)
    return reader.collector.finish(pieces, finder.language)


class _Reader:
    def __init__(self, finder: ItemFinder) -> None:
        self.collector, self._names = Collector(), finder.names
        self._times = ItemTimes(finder.by_list, self.collector.warn)
        self.faults: list[str] = []
        self._turn_lists: list[ItemList] = []

    def pieces(self, listing: ItemList, outer: Piece) -> list[Piece]:
        pieces: list[Piece] = []
        opens_paragraph, recording = False, None
        for item in self._final(listing):
            own = self._piece(item, listing, outer)
            kind = item.get(Meaning.KIND) or ""
            opens_paragraph |= kind == "speaker_change" or listing.name == "paragraphs"
            opens_paragraph |= recording != (recording := item.get(Meaning.RECORDING))
            self._turn_lists += (each for each in item.others if _gives_turns(each))
            if (status := item.get(Meaning.STATUS, (str, int))) not in _NO_FAULT:
                self.faults.append(f"recognition failed at {clock(own.start or 0)}: {status}")
            if item.text is None and not item.parts:
                if own.start is not None and listing.size and not (kind or status or item.others):
                    self.collector.warn(f"an item at {clock(own.start)} has no text")
                continue
            if listing.are_words and not item.parts:
                found = [_attached(own, item, kind, pieces[-1] if pieces else own)]
            else:
                found = self._segment(item, own, listing)
            if found and opens_paragraph:
                found[0], opens_paragraph = found[0]._replace(starts_paragraph=True), False
            pieces += found
        return _spaced(pieces) if listing.are_words else pieces

    def _final(self, listing: ItemList) -> list[Item]:
        """A partial result is replaced by whichever result follows it."""
        fields = listing.items[0].fields if listing.items else {}
        if not any(map(fields.get, (Meaning.PARTIAL, Meaning.FINAL, Meaning.KIND))):
            return listing.items
        items = [item for item in listing.items if not (item.size and _is_partial(item))]
        last = next((item for item in reversed(listing.items) if item.size), None)
        if last and _is_partial(last):
            self.collector.warn("the last words are a partial result: recognition had not finished")
            items.append(last)
        return items

    def _piece(self, item: Item, listing: ItemList, outer: Piece) -> Piece:
        speaker = outer.speaker
        if item.speaker is not None:
            speaker = self._names.get(str(item.speaker)) or label(item.speaker)
        channel = outer.channel if item.channel is None else label(item.channel, "Channel")
        # Azure gives a phrase a confidence of zero where it has none.
        own = item.confidence if listing.are_words else item.confidence or None
        confidence = outer.confidence if own is None else own
        times = self._times.of(item, listing)
        return Piece(item.text or "", *times, confidence, speaker, channel)

    def _segment(self, item: Item, phrase: Piece, listing: ItemList) -> list[Piece]:
        is_cue = listing.are_segments and listing.name not in ("utterances", "phrases", "sentences")
        if not item.parts:
            return matched([self.collector.with_cue(phrase)], [])
        heard = self.pieces(item.parts, phrase)
        if item.words:
            return matched(heard, _whole_words(self.pieces(item.words, phrase)))
        if not item.parts.are_words:
            if 2 * item.parts.size < item.size:
                self.collector.warn("the file's whole text says more than its segments; kept these")
            return heard
        heard = self.collector.inside(phrase, heard)
        if is_cue and phrase.start is not None and phrase.end is not None:
            phrase = phrase._replace(cue=self.collector.add_cue(phrase.start, phrase.end))
        text = self._better_text(phrase, heard)
        if text or (phrase.start is not None and not item.parts.timed):
            text = text or "".join(("" if w.joins else " ") + w.text for w in joined(heard))
            return matched([phrase._replace(text=text)], _whole_words(heard))
        return heard if phrase.cue is None else [word._replace(cue=phrase.cue) for word in heard]

    def _better_text(self, phrase: Piece, heard: list[Piece]) -> str:
        """Return the segment's text if it has marks, capitals or words that its word list lacks."""
        texts = [word.text.strip() for word in heard]
        if phrase.text.split() in ([], texts) or len({word.channel for word in heard}) > 1:
            return ""
        if any(f"{name}:" in phrase.text for name in {word.speaker for word in heard} if name):
            return ""  # The labels in it are not speech.
        written, listed = letters([phrase]), letters(heard)
        if written == listed:
            return "" if len("".join(texts)) > len("".join(phrase.text.split())) else phrase.text
        remaining = iter(written)
        # A text may have figures for the numbers that its words spell out.
        if all(each in remaining for each in listed) or re.search(r"\d", phrase.text):
            return phrase.text
        kept = "words" if len(listed) > len(written) else "text"
        place = clock(max(phrase.start or 0, 0))
        self.collector.warn(f"from {place} the text and its words disagree; kept the {kept}")
        return phrase.text if kept == "text" else ""

    def with_speakers(self, pieces: list[Piece]) -> list[Piece]:
        """Give speakers that are listed apart, by their times, to words that have none."""
        if not self._turn_lists or all(p.speaker or p.start is None for p in pieces):
            return pieces
        turns = sorted(
            (turn for each in self._turn_lists for turn in self._turns(each, _NOWHERE)),
            key=lambda turn: turn.start or 0,
        )
        if not turns:
            return pieces
        starts, speaker, named = [turn.start or 0 for turn in turns], None, []
        last = max(turn.end or LATEST_MS for turn in turns)
        for piece in pieces:
            # Words with no times of their own stay with their segment.
            whole = piece.estimated and piece.cue is not None
            start, end = self.collector.cues[piece.cue or 0][:2] if whole else piece[1:3]
            if start is not None:
                middle = (start + (end or start)) // 2
                at = bisect_right(starts, middle)
                near = turns[max(at - 3, 0) : at + 1][::-1]
                nearest = min(near, key=lambda turn: _distance(turn, middle))
                speaker = nearest.speaker if start < last else None
            named.append(piece._replace(speaker=piece.speaker or speaker))
        return named

    def _turns(self, listing: ItemList, outer: Piece) -> Iterator[Piece]:
        for item in listing.items:
            turn = self._piece(item, listing, outer)
            if turn.start is not None and turn.speaker:
                yield turn
            else:
                for each in filter(None, (item.parts, *item.others)):
                    yield from self._turns(each, turn)


def _gives_turns(listing: ItemList) -> bool:
    return listing.named or any(_gives_turns(each) for i in listing.items for each in i.others)


def _distance(turn: Piece, time: int) -> int:
    return max((turn.start or 0) - time, time - (turn.end or time), 0)


def _is_partial(item: Item) -> bool:
    if item.get(Meaning.PARTIAL, (str, bool)) or item.get(Meaning.FINAL, bool) is False:
        return True
    return "partial" in (item.get(Meaning.KIND) or "").lower()


def _attached(piece: Piece, item: Item, kind: str, last: Piece) -> Piece:
    """Join a mark that is an item of its own to its word."""
    if piece.text.isalnum():
        return piece
    if side := item.raw.get("attaches_to"):
        piece = piece._replace(joins=side in ("previous", "both"), opens=side in ("next", "both"))
    elif kind.lower().startswith("punct") or _CLOSING_MARKS.fullmatch(piece.text):
        piece = as_mark(piece)
    else:
        return piece
    return piece._replace(channel=piece.channel or last.channel)


def _spaced(pieces: list[Piece]) -> list[Piece]:
    """Read the joins from the spaces, if these are items or begin the words."""
    if any(piece.text.isspace() for piece in pieces):
        spaced = list(self_spaced(pieces))
        return [
            piece._replace(joins=None, opens=False)
            if piece.joins and has_letters(piece.text[0]) and has_letters(spaced[at - 1].text[-1])
            else piece._replace(opens=False)
            for at, piece in enumerate(spaced)
        ]
    if 5 * sum(piece.text.startswith(" ") for piece in pieces) >= len(pieces):
        return list(self_spaced(pieces))
    return pieces


def _whole_words(heard: list[Piece]) -> list[Piece]:
    """Join the tokens of a word, but leave its marks to the text."""
    return joined(
        piece if has_letters(piece.text[:1]) and piece.joins else piece._replace(joins=False)
        for piece in heard
        if has_letters(piece.text)
    )


def _detect(file: Input) -> bool:
    return file.json is not None and not is_json3(file)


FORMAT = Format("json", "Recogniser's JSON", (".json", ".ndjson"), _detect, _read)
