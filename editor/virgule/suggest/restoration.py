"""Restores a whole transcript at once, as the window would if every suggestion were accepted."""

import os
from concurrent.futures import ThreadPoolExecutor

from virgule.suggest.packs.choice import Choice
from virgule.suggest.packs.pack import Pack
from virgule.suggest.paragraphs import settle_breaks
from virgule.suggest.review import Job, Review
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import Progress, unwatched
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.transcript import Transcript

_MOST_THREADS = 8


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def reviewed(
    transcript: Transcript,
    choice: Choice | Pack,
    use_timing: bool = True,
    progress: Progress = unwatched,
) -> Review:
    """Tag a copy of the transcript on every core."""
    review = Review(transcript.copy(), choice, use_timing)
    jobs, total = list(iter(review.next_job, None)), len(transcript.words)
    if not jobs:
        return review
    for pack in {job.pack for job in jobs}:
        load_tagger(pack)
    pool = ThreadPoolExecutor(usable_cores())
    try:
        results = pool.map(Job.run, jobs)
        for job, scores in zip(jobs, results, strict=True):
            review.finish(job, scores)
            progress(1 - review.untagged / total)
    finally:
        pool.shutdown(cancel_futures=True)
    return review


def accept_all(review: Review, min_confidence: float = 0) -> Transcript:
    transcript = review.transcript
    while review.decode_some():  # In long pieces, as each pays for its context.
        pass
    settle_breaks(review, range(len(transcript.words)))
    chosen = review.at_least(min_confidence)
    result = transcript.copy()
    result.tagging = review.tagging()
    if chosen:
        History(result).apply(decide(result, accepted(chosen), Origin.BULK))
    return result
