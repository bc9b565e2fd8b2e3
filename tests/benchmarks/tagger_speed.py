"""Words a second of Virgule and of the usual `transformers` pipeline, in turns in one run.

    python tests/benchmarks/tagger_speed.py TRANSCRIPT

The pipeline is BERT-base in fp32 with a token-classification head. It is given the easiest ride:
no overlap, and the fastest of three chunk lengths and batch sizes.
"""

import statistics
import sys
import time

from transformers import logging, pipeline

import virgule
from virgule.evaluation.comparison import Conditions, stripped

WORDS = 6000
ROUNDS = 7


def words_a_second(work, count):
    started = time.perf_counter()
    work()
    return count / (time.perf_counter() - started)


def main(path):
    words = [word.text for word in stripped(virgule.load(path), Conditions()).words[:WORDS]]
    logging.set_verbosity_error()
    usual = pipeline("token-classification", "google-bert/bert-base-uncased", device="cpu")

    def theirs(length, batch):
        chunks = [" ".join(words[at : at + length]) for at in range(0, len(words), length)]
        return words_a_second(lambda: usual(chunks, batch_size=batch), len(words))

    def ours():
        return words_a_second(lambda: virgule.restore(" ".join(words)), len(words))

    best = max([(230, 1), (100, 1), (100, 8)], key=lambda setting: theirs(*setting))
    ours()
    rounds = [(ours(), theirs(*best)) for _ in range(ROUNDS)]
    for mine, other in rounds:
        print(f"Virgule {mine:6,.0f}  pipeline {other:5,.0f}  {mine / other:.2f}×")
    print(f"Median {statistics.median(mine / other for mine, other in rounds):.2f}×")


if __name__ == "__main__":
    main(sys.argv[1])
