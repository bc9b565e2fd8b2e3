"""Keeps each passage's word vectors in the queue, so that quick learning encodes it only once."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from virgule.learning.attempt import Queued
from virgule.learning.database import opened
from virgule.learning.examples import WordVectors
from virgule.learning.store import AMONG
from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import usable_cores
from virgule.suggest.taggers.encoder import EncoderTagger
from virgule.tasks import Progress

_METHOD = 2
"""Raise it with any change to what the encoder is shown of a passage."""


def encoded(
    queued: Sequence[Queued], pack: Pack, profile: str, progress: Progress
) -> list[WordVectors]:
    """The profile's other vectors in this language are of no more use, and are deleted."""
    encoder, size = f"{pack.id}/{_METHOD}", len(pack.head.weights)
    wanted = json.dumps([each.passage for each in queued])
    query = f"SELECT passage, vectors, inside FROM vectors WHERE encoder = ? AND passage {AMONG}"
    with opened() as database:
        database.execute(
            f"DELETE FROM vectors WHERE passage NOT {AMONG} "
            "AND passage IN (SELECT id FROM passages WHERE profile = ? AND language = ?)",
            (wanted, profile, pack.language),
        )
        found = {
            passage: WordVectors(
                np.frombuffer(vectors, np.float16).reshape(-1, size), np.frombuffer(inside, bool)
            )
            for passage, vectors, inside in database.execute(query, (encoder, wanted))
        }
    # Another release may have told the spoken words apart differently.
    lengths = {passage: len(each.vectors) for passage, each in found.items()}
    missing = [each for each in queued if lengths.get(each.passage) != len(each.example.forms)]
    tagger = EncoderTagger(pack)
    pool = ThreadPoolExecutor(usable_cores())
    try:
        results = pool.map(lambda each: WordVectors.of(each.example, tagger), missing)
        for done, (each, result) in enumerate(zip(missing, results, strict=True)):
            progress(done / len(missing))
            found[each.passage] = result
    finally:
        pool.shutdown(cancel_futures=True)
    with opened() as database:
        # A passage may have been withdrawn meanwhile, and then nothing of it may be stored.
        database.executemany(
            "INSERT OR REPLACE INTO vectors SELECT id, ?, ?, ? FROM passages WHERE id = ?",
            [
                (encoder, *(array.tobytes() for array in found[each.passage]), each.passage)
                for each in missing
            ],
        )
    return [found[each.passage] for each in queued]
