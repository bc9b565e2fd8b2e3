"""Scenarist's CEA-608 closed captions."""

import re

from virgule.errors import excerpt
from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.frame_rates import RATES
from virgule.formats.lines import file_lines
from virgule.formats.subtitles.broadcast import scc_writer
from virgule.formats.subtitles.broadcast.decoder import decoded
from virgule.formats.subtitles.cues.programme import customary_start, from_start
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.roll_up import unrolled
from virgule.transcript.transcript import Transcript

_SIGNATURE = "Scenarist_SCC"
_TIME_CODE = re.compile(r"\d\d(?:[:;.,]\d\d){3}")
_CODE = re.compile(r"[0-9a-fA-F]{4}")
# The codes that begin roll-up and paint-on captions, in which rows stay on screen.
_KEEPS_ROWS = re.compile(r"[19]4(?:[2a][5679])\b", re.IGNORECASE)


def _read(file: Input) -> Transcript:
    from ttconv.scc.reader import to_model

    builder = Builder()
    tidy: list[str] = []
    # ttconv passes over a line in silence unless it is spelled exactly.
    for line in file_lines(file.text):
        if not line.text or line.text.startswith(_SIGNATURE):
            continue
        time, *codes = line.text.split()
        sound = [code for code in codes if _CODE.fullmatch(code)]
        if not _TIME_CODE.fullmatch(time):
            builder.warn(f"damaged time code {excerpt(time)}; the last one is used", line.number)
            time = tidy[-1].partition("\t")[0] if tidy else "00:00:00:00"
        if damaged := [code for code in codes if not _CODE.fullmatch(code)]:
            builder.warn(f"not caption data: {excerpt(' '.join(damaged), 200)}", line.number)
        tidy.append(f"{time}\t{' '.join(sound)}")
    content = "\n".join(tidy)
    text, cues = decoded(lambda: to_model(content), builder)
    rate = RATES["29.97 drop-frame" if ";" in content else "29.97"]
    zero = customary_start(cues, builder, lambda code: rate.read_timecode(int(code[:2]), 0, 0, 0))
    cues = from_start(cues, zero)
    return read_cues(
        "scc", text, unrolled(text, cues) if _KEEPS_ROWS.search(content) else cues, builder
    )


FORMAT = Format(
    "scc",
    "Scenarist captions",
    (".scc",),
    lambda file: file.head.startswith(_SIGNATURE),
    _read,
    scc_writer.write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    departures=scc_writer.departures,
)
