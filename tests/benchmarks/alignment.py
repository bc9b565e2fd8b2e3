"""Scores word starts on the clips that have reference times, with Whisper if a size is named.

python tests/benchmarks/alignment.py CORPUS [SIZE]
"""

import json
import sys
from pathlib import Path

import virgule
from virgule.audio.companions import find_recording
from virgule.speech.align.aligner import align
from virgule.speech.recognise.models import MODELS


def main(corpus, model):
    all_near = all_words = 0
    for known in sorted(corpus.rglob("*.words.json")):
        audio = find_recording(known)
        result = align(virgule.load(audio.with_suffix(".txt")), audio, model=model)
        pairs = zip(result.words, json.loads(known.read_text())["words"], strict=True)
        near = sum(not w.unheard and abs(w.start - 1000 * row[1]) <= 200 for w, row in pairs)
        print(f"{audio.stem:18} {near} of {len(result.words)}, {len(result.unheard)} not found")
        all_near, all_words = all_near + near, all_words + len(result.words)
    print(f"{all_near / all_words:.1%} of {all_words} words start within 0.2 s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), MODELS[sys.argv[2]].found() if sys.argv[2:] else None)
