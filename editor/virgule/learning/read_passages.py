"""Works out what a person has read around their corrections, and queues it as passages."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import mul
from typing import NamedTuple

import numpy as np

from virgule.learning import store
from virgule.learning.passages import CONTEXT, Passage, Seen
from virgule.suggest.focus import Focus
from virgule.suggest.review import Review
from virgule.transcript.edit import changed_runs
from virgule.transcript.record import runs
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import word_key
from virgule.transcript.word import Word

READ_BETWEEN = 40
"""Text counts as read between two corrections at most this many words apart."""
_UNREAD = ("bulk", "replace_all")
_LONGEST = 200
_REACH = _LONGEST + 2 * READ_BETWEEN + CONTEXT


class Surroundings(NamedTuple):
    """A snapshot of the words around a change, as the person saw them."""

    words: Sequence[Word]
    changed: range
    languages: Sequence[str | None]
    pending: set[tuple[int, str]]
    """The place and aspect of each suggestion that is undecided, or has yet to be made."""
    opens: bool
    closes: bool

    @classmethod
    def around(cls, review: Review, changed: range) -> "Surroundings":
        words = review.transcript.words
        start, stop = max(changed.start - _REACH, 0), min(changed.stop + _REACH, len(words))
        pending: set[tuple[int, str]] = set()
        for position, suggestion in review.suggestions(range(start, stop)):
            at = position - start
            if suggestion.aspect is Aspect.WORDING:
                pending |= {(at + n, each) for n in range(suggestion.length) for each in Aspect}
            pending.add((at, suggestion.aspect))
        # Under a narrower focus, suggestions that the person has not seen may be anywhere.
        unknown = np.isnan(review.scores[start:stop, 0]) | (review.focus is not Focus.EVERYTHING)
        pending |= {(at, each) for at in np.flatnonzero(unknown).tolist() for each in Aspect}
        languages = [p.language if p else None for p in map(review.pack_at, range(start, stop))]
        inside = range(changed.start - start, changed.stop - start)
        return cls(words[start:stop], inside, languages, pending, start == 0, stop == len(words))


def queue_view(
    database: sqlite3.Connection, document: str, profile: str, view: Surroundings
) -> None:
    """Put the passages near the change in the place of those that were queued for them."""
    words = view.words
    start, stop = max(view.changed.start - READ_BETWEEN, 0), view.changed.stop + READ_BETWEEN
    former = store.passages_judging(database, document, (word.id for word in words[start:stop]))
    ids = {each.passage.words[at].id for each in former for at in each.passage.judged}
    places = [start, stop - 1, *(at for at, word in enumerate(words) if word.id in ids)]
    store.delete(database, former)
    marks, cases = _seen(view, _outcomes(database, document, words))
    for run, language in _runs(view):
        part = slice(run.start, run.stop)
        ends = view.opens and run.start == 0, view.closes and run.stop == len(words)
        whole = Passage.of(words[part], marks[part], cases[part], *ends)
        span = range(min(places) - run.start, max(places) + 1 - run.start)
        for passage in whole.cut(span, _LONGEST):
            source = store.Provenance(document, profile, language)
            store.add_passage(database, source, passage, time.time())


def follow_replacement(
    database: sqlite3.Connection, document: str, old: Sequence[Word], new: Sequence[Word]
) -> None:
    """Make a Replace All, or its undoing, in every passage that holds one of its words."""
    stand_ins: dict[tuple[int, str], Sequence[Word]] = {}
    for was, now in changed_runs(old, new):
        if not was and was.start:  # Inserted words join the word before.
            was, now = range(was.start - 1, was.stop), range(now.start - 1, now.stop)
        for number, at in enumerate(was):
            last = now.stop if at == was[-1] else min(now.start + number + 1, now.stop)
            stand_ins[old[at].id, word_key(old[at].text)] = new[now.start + number : last]
    for row in list(store.read_passages(database, store.Filter(document=document))):
        words, marks, cases, *ends = row.passage
        found = [stand_ins.get((word.id, word_key(word.text))) for word in words]
        if all(each is None for each in found):
            continue
        parts = [[word] if each is None else each for word, each in zip(words, found, strict=True)]
        marks, cases = ("".join(map(mul, seen, map(len, parts))) for seen in (marks, cases))
        whole = list(chain.from_iterable(parts))
        passage = Passage.of([word._replace(speaker=None) for word in whole], marks, cases, *ends)
        store.delete(database, [row])
        if passage.judged and not any(word.off_record for word in whole):
            store.add_passage(database, row.source, passage, row.time)


def _runs(view: Surroundings) -> Iterator[tuple[range, str | None]]:
    """Yield each stretch that is on the record and in one language."""
    languages = {word.id: code for word, code in zip(view.words, view.languages, strict=True)}
    for run in runs(view.words, lambda word: not word.off_record and languages[word.id]):
        yield run, view.languages[run.start]


def _outcomes(
    database: sqlite3.Connection, document: str, words: Sequence[Word]
) -> dict[tuple[int, str], str]:
    """Return the last outcome at each place, by aspect."""
    places = {word.id: at for at, word in enumerate(words)}
    rows = database.execute(
        "SELECT word_id, aspect, outcome, after FROM corrections "
        f"WHERE document = ? AND word_id {store.AMONG} ORDER BY id",
        (document, json.dumps(list(places))),
    )
    # A file that another program has changed numbers its words anew.
    return {
        (places[word_id], aspect): outcome
        for word_id, aspect, outcome, after in rows
        if word_key(words[places[word_id]].text) == word_key(after.partition(" ")[0])
    }


def _seen(view: Surroundings, outcomes: dict[tuple[int, str], str]) -> tuple[str, str]:
    seen = {aspect: [Seen.UNSEEN] * len(view.words) for aspect in ("mark", "case")}
    for at, word in enumerate(view.words):
        for aspect, confidence in (("mark", word.mark_confidence), ("case", word.case_confidence)):
            if outcome := outcomes.get((at, aspect)):
                seen[aspect][at] = Seen.BULK if outcome == "bulk" else Seen.DECIDED
            elif confidence is not None and aspect == "mark":
                seen[aspect][at] = Seen.BULK
    typed = {at for (at, _), outcome in outcomes.items() if outcome == "typed"}
    acted = {at for (at, _), outcome in outcomes.items() if outcome not in _UNREAD}
    passed = {at for at, _ in view.pending}
    passed |= {at for each in seen.values() for at, how in enumerate(each) if how is Seen.BULK}
    # Typing shows proofreading. A decision may have been reached by a jump over the rest.
    stepped = [(a, b) for a, b in pairwise(sorted(acted)) if passed.isdisjoint(range(a + 1, b))]
    for first, last in (*pairwise(sorted(typed)), *stepped):
        for at in range(first, last + 1) if last - first <= READ_BETWEEN else ():
            for aspect, each in seen.items():
                unread = each[at] is Seen.BULK and not {first, last} <= typed
                if each[at] is not Seen.DECIDED and not unread and (at, aspect) not in view.pending:
                    each[at] = Seen.READ
    return "".join(seen["mark"]), "".join(seen["case"])
