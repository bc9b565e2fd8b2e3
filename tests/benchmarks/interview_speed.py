"""Shows that the work on a whole interview grows in step with its length.

python tests/benchmarks/interview_speed.py
"""

import time

from virgule.audio.clips import off_record_times
from virgule.interviews.passages import passages
from virgule.interviews.talk import talk_by_speaker
from virgule.transcript.record import on_record
from virgule.transcript.replacing import replace_all, search_pattern
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

TEXTS = "so we took the clock home and then we all had to ask who would mend it?".split()
JOBS = {
    "replace all": lambda t: replace_all(t, search_pattern("clock", True, False), "old watch"),
    "leave out what is off the record": on_record,
    "find the times to silence": lambda t: off_record_times(t.words),
    "fill the Interview tab": lambda t: (passages(t.words), talk_by_speaker(t.words)),
}


def interview(count):
    return Transcript(
        [
            Word(
                n,
                TEXTS[n % len(TEXTS)],
                " " if (n + 1) % 80 else "\n",
                360 * n,
                360 * n + 300,
                speaker="AB"[n // 80 % 2],
                highlighted=n % 500 < 20,
                off_record=n % 2000 > 1900,
            )
            for n in range(count)
        ]
    )


def seconds(job, transcript):
    began = time.process_time()
    job(transcript)
    return time.process_time() - began


if __name__ == "__main__":
    small, large = interview(10_000), interview(100_000)
    for name, job in JOBS.items():
        short, long = (min(seconds(job, each) for _ in range(2)) for each in (small, large))
        print(f"{name}: {long:.2f} s for 100,000 words, {long / short:.1f} times that for 10,000")
