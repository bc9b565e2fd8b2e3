"""What narrower margins, and other packs, gain in speed and lose in mark F1.

python tests/benchmarks/trade_off.py REFERENCE [PACK...]
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from material import talk

from virgule.evaluation.comparison import Conditions, compare, restored
from virgule.evaluation.metrics import measure
from virgule.suggest.packs.pack import Pack, installed_pack
from virgule.suggest.taggers.tagger import load_tagger

WORDS = 40_000
MARGINS = (24, 8)


def main(path, *folders):
    reference, shipped = talk(Path(path), WORDS), installed_pack("en")
    packs = {
        "shipped": shipped,
        **{f"margin {margin}": replace(shipped, margin=margin) for margin in MARGINS},
        **{folder: Pack.open(Path(folder)) for folder in folders},
    }
    seconds = {}
    for name, pack in packs.items():
        load_tagger(pack)
        began = time.process_time()
        result = restored(reference, pack, Conditions(timing=False, turns=False))
        seconds[name] = time.process_time() - began
        f1 = measure(compare(reference, result)).marks.f1
        print(f"{name}: mark F1 {f1:.1f}, {seconds['shipped'] / seconds[name]:.2f}× the speed")


if __name__ == "__main__":
    main(*sys.argv[1:])
