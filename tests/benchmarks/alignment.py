"""Scores word starts on the clips that have reference times, and tries the wrong pairings.

python tests/benchmarks/alignment.py FOLDER_OF_CLIPS [FOLDER_OF_WAV2VEC2]
"""

import json
import sys
from functools import partial
from itertools import permutations
from pathlib import Path

import soundfile
from measuring import timed

import virgule
from virgule.speech.align.aligner import align
from virgule.speech.downloads import LETTERS
from virgule.speech.errors import WrongRecordingError


def main(folder, model):
    recordings = [path for path in sorted(folder.iterdir()) if path.suffix in (".wav", ".mp3")]
    texts = {audio: virgule.load(audio.with_suffix(".txt")) for audio in recordings}
    for audio, transcript in texts.items():
        result, seconds = timed(partial(align, transcript, audio, model=model))
        speed = soundfile.info(audio).duration / seconds
        line = f"{audio.stem:18} {speed:3.0f}× real time, {len(result.unheard)} not found"
        if (known := audio.with_suffix(".words.json")).exists():
            pairs = zip(result.words, json.loads(known.read_text())["words"], strict=True)
            near = sum(not w.unheard and abs(w.start - 1000 * row[1]) <= 200 for w, row in pairs)
            line += f", {near} of {len(result.words)} within 0.2 s"
        print(line)
    refused, pairings = 0, list(permutations(recordings, 2))
    for own, other in () if model else pairings:
        try:
            print(own.stem, "on", other.stem, "timed", align(texts[own], other).timed)
        except WrongRecordingError:
            refused += 1
    if not model:
        print(f"{refused} of {len(pairings)} wrong recordings refused")


if __name__ == "__main__":
    main(Path(sys.argv[1]), LETTERS.in_folder(Path(sys.argv[2])) if sys.argv[2:] else None)
