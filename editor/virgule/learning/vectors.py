"""Keeps each passage's word vectors in the queue, so that quick learning encodes it only once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from virgule.learning.attempt import Progress, Queued
from virgule.learning.database import opened
from virgule.learning.examples import Encoded
from virgule.restore.encoder_tagger import EncoderTagger
from virgule.restore.pack import Pack
from virgule.restore.restoring import usable_cores


def encoded(queued: Sequence[Queued], pack: Pack, progress: Progress) -> list[Encoded]:
    query = "SELECT passage, vectors, inside FROM vectors WHERE encoder = ?"
    size = len(pack.head.weights)
    with opened() as database:
        found = {
            passage: Encoded(
                np.frombuffer(vectors, np.float16).reshape(-1, size), np.frombuffer(inside, bool)
            )
            for passage, vectors, inside in database.execute(query, (pack.id,))
        }
    # Another release may have told the spoken words apart differently.
    lengths = {passage: len(each.vectors) for passage, each in found.items()}
    missing = [each for each in queued if lengths.get(each.passage) != len(each.example.forms)]
    tagger = EncoderTagger(pack)
    pool = ThreadPoolExecutor(usable_cores())
    try:
        results = pool.map(lambda each: Encoded.of(each.example, tagger), missing)
        for done, (each, result) in enumerate(zip(missing, results, strict=True)):
            progress(done, len(missing))
            found[each.passage] = result
    finally:
        pool.shutdown(cancel_futures=True)
    with opened() as database:
        # A passage may have been withdrawn meanwhile, and then nothing of it may be stored.
        database.executemany(
            "INSERT OR REPLACE INTO vectors SELECT id, ?, ?, ? FROM passages WHERE id = ?",
            [
                (pack.id, *(array.tobytes() for array in found[each.passage]), each.passage)
                for each in missing
            ],
        )
    return [found[each.passage] for each in queued]
