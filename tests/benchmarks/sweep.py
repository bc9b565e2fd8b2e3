"""Times every feature on a small input and on one ten times as large, in processor time.

    python tests/benchmarks/sweep.py REFERENCE [PART...] [--scale N] [--shape NAME]

REFERENCE is a punctuated English transcript or corpus file, whose words make the inputs. Speech is
the demo's. The status is 1 if ten times the input took more than eleven times as long.

The parts whose names begin with `stalls` run every command of the window once, on 100,000 words,
and give its longest stall. They run only when named.
"""

import argparse
import gc
import os
import sys
import tempfile
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import material
import sweep_commands
import sweep_python
from measuring import seconds

MOST_RATIO = 11
_LEAST_SECONDS, _TRIES = 0.05, 3


class Sample(NamedTuple):
    reference: Path
    count: int
    one_in: int
    folder: Path
    shape: str = "talk"

    @property
    def talk(self):
        return material.shaped(_talk(self.reference, self.count, self.one_in), self.shape)


_talk = cache(material.talk)


def _in_window(name):
    def part(sample):
        import sweep_window

        return getattr(sweep_window, name)(sample)

    return part


# A part yields each job's name, with either the job or the seconds that it took.
# The number is the small input's words.
PARTS = {
    "start-up": (sweep_commands.start_up, None),
    "readers": (sweep_python.readers, 1000),
    "writers": (sweep_python.writers, 1000),
    "editing": (sweep_python.editing, 1000),
    "captions": (sweep_python.captions, 1000),
    "interviews": (sweep_python.interviews, 1000),
    "keeping": (sweep_python.keeping, 1000),
    "restoring": (sweep_python.restoring, 500),
    "listening": (sweep_python.listening, 32),
    "commands": (sweep_commands.commands, 300),
    "learning": (sweep_commands.learning, 600),
    "window": (_in_window("reviewing"), 1000),
    "window-tools": (_in_window("tools"), 1000),
    "window-listening": (_in_window("listening"), 32),
}
STALLS = [f"stalls-{name}" for name in ("text", "files", "captions", "story")]
_STALL_WORDS = 100_000


def _cost(job):
    if not callable(job):
        return job
    gc.collect()
    gc.freeze()  # Or the collector would walk the sweep's own material.
    return seconds(job, _LEAST_SECONDS)


def _is_over(short, long):
    return long > MOST_RATIO * short


def measured(part, samples):
    """Return each job's least seconds. The noise is as large as the margin, so one that is over
    the limit is measured again.
    """
    least = {}
    for _ in range(_TRIES):
        for (name, small), (_, large) in zip(*map(part, samples()), strict=True):
            if name not in least:
                if callable(small):
                    small()  # The first run imports and loads.
                least[name] = _cost(small), _cost(large)
            elif _is_over(*least[name]):
                least[name] = tuple(map(min, least[name], (_cost(small), _cost(large))))
        if not any(starmap(_is_over, least.values())):
            break
    return least


def run(name, sample_of):
    """Print a part's table, and return the names of the jobs that grew too fast."""
    part, count = PARTS[name]
    if count is None:
        print(f"\n{name:40}{'ms':>10}")
        for job, work in part(sample_of(1, 1)):
            print(f"{job:40}{1000 * min(seconds(work) for _ in range(2)):10,.0f}", flush=True)
        return []

    def samples():
        return sample_of(count, 10), sample_of(10 * count, 1)

    sizes = "".join(f"{sample.count:10,}" for sample in samples())
    print(f"\n{name + ', ms at words':40}{sizes}   ratio", flush=True)
    costs = measured(part, samples)
    for job, (short, long) in costs.items():
        figures = f"{1000 * short:10,.1f}{1000 * long:10,.1f}{long / short:8.1f}"
        print(f"{job:40}{figures}{'  over' * _is_over(short, long)}", flush=True)
    return [f"{name}: {job}" for job, both in costs.items() if _is_over(*both)]


def print_stalls(name, sample):
    import sweep_stalls

    print(f"\n{f'{name}, ms at {sample.count:,} words':45}     total     stall   running")
    for job, timing in getattr(sweep_stalls, name.removeprefix("stalls-"))(sample):
        print(f"{job:45}{''.join(f'{1000 * each:10,.0f}' for each in timing)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join([*PARTS, *STALLS]))
    parser.add_argument("--scale", type=float, default=1, help="Multiply every input's size.")
    parser.add_argument("--shape", choices=material.SHAPES, default="talk")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*PARTS, *STALLS}:
        parser.error(f"there is no part called {unknown.pop()}")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["VIRGULE_HOME"] = home

        def sample_of(count, one_in):
            count, folder = max(round(count * arguments.scale), 1), tempfile.mkdtemp(dir=home)
            return Sample(arguments.reference, count, one_in, Path(folder), arguments.shape)

        flagged = []
        for name in arguments.parts or PARTS:
            if name in STALLS:
                print_stalls(name, sample_of(_STALL_WORDS, 1))
            else:
                flagged += run(name, sample_of)
    print(f"\nOver {MOST_RATIO}:", "; ".join(flagged) or "none")
    return bool(flagged)


if __name__ == "__main__":
    sys.exit(main())
