"""Measures the probabilities in `resources/wording`, and the false alarms of glossary and spelling.

python tests/benchmarks/wording_odds.py CORPUS [clean] [figures] [glossary] [spelling]
"""

import sys
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from virgule.evaluation.references import corpus_documents, corpus_transcript
from virgule.suggest.stretch import Stretch
from virgule.transcript.tokens import split_word, word_key
from virgule.wording.advisers import near_misses_of
from virgule.wording.clean_read import find_disfluencies
from virgule.wording.figures import find_figures
from virgule.wording.glossary import Term
from virgule.wording.rules import rules_of
from virgule.wording.spelling import Standing, is_checked, judge_for
from virgule.wording.spoken import Spoken
from virgule.wording.term_proposals import propose

VERBATIM = ("ami", "icsi", "earnings22")
EDITED = ("changelog", "archive-tw", "presidential-speeches", "uk-covid-inquiry")
CORPUS = Path(sys.argv[1])
SHOW = "show" in sys.argv


def documents(source, most_words, language="en"):
    for document in corpus_documents(CORPUS / "train" / language / f"{source}.jsonl.xz"):
        words = corpus_transcript(document).words[: min(most_words, 10_000)]
        yield words
        if (most_words := most_words - len(words)) <= 0:
            return


def found(finder, words, language="en"):
    spoken = Spoken(Stretch.around(words, range(len(words)), 0), rules_of(language))
    return spoken, list(finder(spoken))


def shown(spoken, finding):
    start, stop = finding.start, finding.stop
    spans = (slice(max(start - 4, 0), start), slice(start, stop), slice(stop, stop + 4))
    texts = (" ".join(word.text for word in spoken.stretch.spoken[span]) for span in spans)
    return "  {}: {} [{} > {text}] {}".format(finding.rule, *texts, text=finding.text)


def clean():
    """What a rule finds in edited speech was kept on purpose; the surplus in verbatim was not."""
    rates = []
    for sources in (VERBATIM, EDITED):
        counts, total = Counter(), 0
        for words in (each for source in sources for each in documents(source, 80_000)):
            spoken, findings = found(find_disfluencies, words)
            counts.update(each.rule for each in findings)
            total += len(words)
            if SHOW and sources is EDITED:
                print(*(shown(spoken, f) for f in findings[:3] if f.rule != "aside"), sep="\n")
        rates.append({rule: 100_000 * count / total for rule, count in counts.items()})
    for rule, rate in sorted(rates[0].items()):
        kept = rates[1].get(rule, 0)
        print(f"{rule}: {rate:.0f} and {kept:.1f} in 100,000 words, so {1 - kept / rate:.2f}")


def figures():
    """Earnings-22 has each call with its numbers spelled out, and as it was transcribed."""
    written = {d["id"]: d for d in corpus_documents(CORPUS / "train/en/earnings22.jsonl.xz")}
    outcomes = defaultdict(Counter)
    for _, call in zip(range(40), corpus_documents(CORPUS / "timed/en/earnings22.jsonl.xz")):  # noqa: B905
        spoken, findings = found(find_figures, corpus_transcript(call).words[:4000])
        meant = [word_key(w.text) for w in corpus_transcript(written[call["id"]]).words[:4000]]
        blocks = SequenceMatcher(None, spoken.keys, meant).get_opcodes()[:-1]
        for finding in findings:
            near = (b for b in blocks if b[1] < finding.stop and finding.start < b[2])
            if changed := list(near):
                texts = [key for b in changed if b[0] != "equal" for key in meant[b[3] : b[4]]]
                right = _digits(finding.text.split()[0]) in map(_digits, texts)
                outcomes[finding.rule][right] += 1
                if SHOW and not right and outcomes[finding.rule][False] % 4 == 1:
                    print(shown(spoken, finding), texts[:6])
    for rule, counts in sorted(outcomes.items()):
        print(f"{rule}: {counts[True] / counts.total():.2f} of {counts.total()} as transcribed")


def _digits(text):
    return "".join(c for c in text if c.isdigit() or c == ".")


def glossary():
    """Transcripts by people have few near misses, so what is found is counted as a false alarm."""
    judge, rules = judge_for(["en"]), rules_of("en")
    texts = [each for source in (*EDITED, "scotus") for each in documents(source, 60_000)]
    proposed = (p.text for words in texts for p in propose(words, {}, rules, judge, ()))
    terms = [Term(text) for text in sorted({each for each in proposed if not each.islower()})]
    finder, counts = near_misses_of(terms, ["en"]), Counter()
    for words in texts:
        spoken, findings = found(finder, words)
        counts.update(each.rule for each in findings)
        if SHOW and findings:
            print(*(shown(spoken, each) for each in findings[:5]), sep="\n")
    print(f"{len(terms)} terms, {sum(map(len, texts))} words: {dict(counts)}")


def spelling():
    judge = judge_for(["en"])
    for source in EDITED:
        words = [word.text for each in documents(source, 30_000) for word in each]
        small = (t for t in words if is_checked(t) and split_word(t).core.islower())
        wrong = Counter(k for k in map(word_key, small) if judge(k, "en") is Standing.UNKNOWN)
        print(f"{source}: {1000 * wrong.total() / len(words):.1f} in 1,000 words underlined")
        if SHOW:
            print(wrong.most_common(25))


for measure in (clean, figures, glossary, spelling):
    if measure.__name__ in sys.argv or len(sys.argv) == 2:
        measure()
