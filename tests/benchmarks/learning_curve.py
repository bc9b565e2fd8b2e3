"""How many fewer words are wrong after a simulated reviewer has corrected some.

    python tests/benchmarks/learning_curve.py SOURCE --quick 1000 5000 --deep 50000 --skip 0

The reviewer corrects the source's words in order, to match the reference. At each point a new
profile learns from all of them, through the gate, and restores the words that come next. A word is
wrong if its case, or the family of its mark, is not the reference's.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from virgule.evaluation.comparison import Conditions, compare, restored
from virgule.evaluation.metrics import measure
from virgule.evaluation.references import read_references
from virgule.learning import gate
from virgule.learning.deep import learn_deeply
from virgule.learning.finished_texts import queue_passages
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT
from virgule.learning.quick import learn_quickly
from virgule.suggest.packs.pack import installed_pack
from virgule.transcript.transcript import Transcript


def parts(documents, start, count):
    """Cut `count` words out of the documents, as if they were laid end to end."""
    for words in documents:
        if part := words[max(start, 0) : max(start + count, 0)]:
            yield Transcript(part)
        start -= len(words)


def score(texts, pack):
    pairs = [pair for text in texts for pair in compare(text, restored(text, pack, Conditions()))]
    metrics = measure(pairs)
    wrong = sum(
        pair.mark.family is not pair.true_mark.family
        or (metrics.case is not None and pair.core != pair.true_core)
        for pair in pairs
    )
    return wrong, f"mark F1 {metrics.marks.f1}, calibration error {metrics.calibration_error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--quick", type=int, nargs="*", default=[])
    parser.add_argument("--deep", type=int, nargs="*", default=[])
    parser.add_argument("--skip", type=int, nargs="*", default=[0], help="Where each run begins.")
    parser.add_argument("--next", type=int, default=5000, help="How many words are scored.")
    options = parser.parse_args()
    documents = [each.transcript.words for each in read_references(options.source)]
    base = installed_pack("en")
    points = [(learn_quickly, n) for n in options.quick] + [(learn_deeply, n) for n in options.deep]
    for skip in options.skip:
        for learn, count in points:
            with tempfile.TemporaryDirectory() as os.environ["VIRGULE_HOME"]:
                for number, text in enumerate(parts(documents, skip, count)):
                    queue_passages([text], f"document {number}", DEFAULT, "en")
                began = time.process_time()
                outcome = learn(base, DEFAULT)
                seconds, learned = time.process_time() - began, personalised(base)
                tests = list(parts(documents, skip + count, options.next))
                (before, was), (after, now) = score(tests, base), score(tests, learned)
                general = gate.general_mistakes(gate.general_text(base, "check"), learned)
            print(
                f"{options.source.name} from {skip:,}, {learn.__name__} on {count:,} words: "
                f"{before} to {after} wrong, {1 - after / before:.1%} fewer\n"
                f"  {seconds:.0f} core-seconds; {outcome.message}\n"
                f"  {was} to {now}; general check {general}",
                flush=True,
            )


if __name__ == "__main__":
    main()
