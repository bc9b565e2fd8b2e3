"""Marks in Chinese subtitles, leaving out the places where a line ends with no mark.

    python tests/benchmarks/subtitled_marks.py CORPUS/eval/iwslt-zh/iwslt2012_test_zh

Subtitlers often let a line's end stand for a mark, so the reference says nothing there.
"""

import sys
from pathlib import Path

from virgule.evaluation.comparison import Conditions, _tokens, compare, matches, restored
from virgule.evaluation.metrics import measure
from virgule.evaluation.references import read_references
from virgule.suggest.packs.pack import installed_pack

for reference in read_references(Path(sys.argv[1])):
    text = reference.transcript
    result = restored(text, installed_pack("zh"), Conditions(timing=False, turns=False))
    truth = _tokens(text.words)
    found = matches([each.key for each in truth], [each.key for each in _tokens(result.words)])
    pairs = compare(text, result)
    spaces = [text.words[truth[at].position].space for at, _ in found]
    told = [pair for pair, space in zip(pairs, spaces, strict=True) if pair.true_mark or not space]
    for name, scored in (("Every place", pairs), ("Without bare line ends", told)):
        metrics = measure(scored)
        print(f"{name}: {metrics.places}, calibration error {metrics.calibration_error}")
