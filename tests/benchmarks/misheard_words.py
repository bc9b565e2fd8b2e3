"""Measures the findings about words against a person's transcript of the same speech.

python tests/benchmarks/misheard_words.py CORPUS SOURCE... [show] [keys]

Keys are counted, not sent to the editor. By hand, a misheard span costs a move and its letters.
With suggestions, the reviewer shows words alone and steps through every finding. One key keeps the
words or takes an offer, and goes on to the next. Typing over a finding costs the same as by hand.
One that does not fit its error costs two keys more: one to dismiss it, and one to come back.

With `keys`, marks and case are counted too: the reviewer accepts them all, and then corrects by
hand what is wrong.
"""

import sys
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.evaluation.references import corpus_documents, corpus_reference
from virgule.session.word_findings import SHOWN_FROM
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.restoration import accept_all, reviewed
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import LISTED_FROM
from virgule.transcript.transcript import Transcript
from virgule.wording.misheard.disagreements import Alignment
from virgule.wording.misheard.findings import spoken_in
from virgule.wording.misheard.report import word_findings

DOCUMENTS, WORDS = 3, 4000
"""Of each recogniser, and of each document."""
LEAST = 0.03


class Judged(NamedTuple):
    confidence: float
    spans: set
    """The misheard spans that the finding overlaps."""
    mended: set
    offered: bool
    text: str


class Tally:
    def __init__(self):
        self.words = self.spans = 0
        self.findings = []
        self.keys = Counter()

    def add(self, transcript, reference, found):
        """`transcript` may be the first part of what the reference covers."""
        spoken, said = spoken_in(transcript), spoken_in(reference).keys
        positions = spoken.stretch.speech.positions
        wrong = {}
        misheard = Alignment.of(spoken.keys, said).misheard
        for number, (heard, meant, _) in enumerate(misheard, self.spans):
            run = range(positions[heard.start], positions[heard.stop - 1] + 1)
            wrong |= dict.fromkeys(run, (number, run, " ".join(said[meant.start : meant.stop])))
            self.spans += 1
        self.words += len(spoken.keys)
        typing = {number: 1 + len(meant) for number, _, meant in wrong.values()}
        self.keys["words by hand"] += sum(typing.values())
        for position, suggestion in found:
            run = range(position, position + suggestion.length)
            hits = {wrong[at] for at in run if at in wrong}
            offered = bool(suggestion.replacement)
            mended = _mended(transcript, run, hits, suggestion.replacement) if offered else set()
            if suggestion.confidence >= SHOWN_FROM:
                offers = (_mended(transcript, run, hits, text) for text, _ in suggestion.offers)
                chosen = mended or next(filter(None, offers), set())
                typing |= dict.fromkeys(chosen, 0)
                typed_over = not chosen and [span for _, span, _ in hits] == [run]
                self.keys["words"] += 0 if typed_over else 1 if chosen or not hits else 2
            around = (w.text for w in transcript.words[max(position - 4, 0) : run.stop + 3])
            text = f"{' '.join(around)} | {suggestion.runner_up} > {suggestion.offers}"
            text += f" | {[hit[2] for hit in hits]}"
            self.findings.append(
                Judged(suggestion.confidence, {h[0] for h in hits}, mended, offered, text)
            )
        self.keys["words"] += sum(typing.values())

    def add_marks(self, transcript, restored, reference):
        self.keys["marks by hand"] += keys_for_marks(transcript, reference)
        self.keys["marks"] += 2 + keys_for_marks(restored, reference)

    def line(self, findings):
        found, mended = (set().union(*(each[at] for each in findings)) for at in (1, 2))
        right, offered = (
            sum(bool(each.spans) for each in findings),
            sum(f.offered for f in findings),
        )
        return (
            f"{100 * len(findings) / self.words:.1f} in 100 words: "
            f"{len(found) / self.spans:.0%} found, "
            f"{len(mended) / self.spans:.0%} mended; {right / max(len(findings), 1):.0%} right; "
            f"{offered} offers, {len(mended)} right"
        )

    def report(self, name, rates=(1, 2)):
        ranked = sorted(self.findings, key=lambda each: -each.confidence)
        print(f"{name}: {self.words:,} words, {100 * self.spans / self.words:.1f} spans in 100")
        for rate in rates:
            print("  likeliest", self.line(ranked[: rate * self.words // 100]))
        print("  as listed", self.line([each for each in ranked if each.confidence >= LISTED_FROM]))
        bands = defaultdict(list)
        for each in ranked:
            bands[sum(each.confidence >= edge for edge in (0.1, 0.2, 0.3, 0.5, 0.7))].append(each)
        told = (
            f"{sum(f.confidence for f in band) / len(band):.0%} -> "
            f"{sum(bool(f.spans) for f in band) / len(band):.0%} of {len(band)}"
            for band in bands.values()
        )
        print("  stated -> right:", ", ".join(told))
        print("  keys:", dict(self.keys))
        if "show" in sys.argv:
            print(
                *(f"    {f.confidence:.2f} {f.text}" for f in ranked[: self.words // 100 : 4]),
                sep="\n",
            )


def keys_for_marks(transcript, reference):
    """Count a move to each wrong mark or capital, a key to delete it and a key to type it."""
    ours, theirs, keys = spoken_in(transcript), spoken_in(reference), 0
    for block in Levenshtein.opcodes(ours.keys, theirs.keys):
        for step in range(block.src_end - block.src_start - 1 if block.tag == "equal" else 0):
            at, to = block.src_start + step, block.dest_start + step
            marks = ours.marks[at].family, theirs.marks[to].family
            keys += (marks[0] is not marks[1]) * (1 + sum(each is not Mark.NONE for each in marks))
            cores = ours.parts[at].core, theirs.parts[to].core
            recased = sum(a != b and a.lower() == b.lower() for a, b in zip(*cores, strict=False))
            keys += bool(recased) + 2 * recased
    return keys


def _mended(transcript, run, hits, text):
    return {
        number
        for number, span, meant in hits
        if _applied(transcript, span, run, text) == _applied(transcript, run, span, meant)
    }


def _applied(transcript, around, run, text):
    """Return the letters of both ranges together, with `text` in the place of `run`."""
    before = transcript.words[min(around.start, run.start) : run.start]
    after = transcript.words[run.stop : max(around.stop, run.stop)]
    texts = [*(word.text for word in before), text, *(word.text for word in after)]
    return "".join(filter(str.isalnum, "".join(texts).lower())) + "'" * "".join(texts).count("'")


def sampled_pairs(corpus, source):
    """Yield the recogniser's name, the first words of its transcript, and the person's."""
    seen = defaultdict(int)
    for document in islice(corpus_documents(corpus / "pairs/en" / f"{source}.jsonl.xz"), 250):
        seen[name := document["recogniser"]] += 1
        if seen[name] <= DOCUMENTS * max(WORDS // len(document["machine"]), 1):
            reference = corpus_reference(document)
            machine, human = reference.recognised[name].words, reference.transcript.words
            human = human[: int(1.05 * WORDS * len(human) / len(machine))]
            yield name, Transcript(machine[:WORDS]), Transcript(human)


def main(corpus, sources):
    for source in sources:
        tallies = defaultdict(Tally)
        for name, machine, human in sampled_pairs(corpus, source):
            choice = choose_packs(machine, "en")
            tallies[name].add(machine, human, word_findings(machine, choice, least=LEAST))
            if "keys" in sys.argv:
                tallies[name].add_marks(machine, accept_all(reviewed(machine, choice)), human)
        for name, tally in tallies.items():
            tally.report(f"{source}, {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [each for each in sys.argv[2:] if each not in ("show", "keys")])
