"""Makes a file of each format that Virgule reads and does not write."""

import json
from html import escape
from itertools import groupby

from virgule.formats.timestamps import write_stamp

_PHRASE_WORDS = 6


def files(words):
    """Return each format's content by its name."""
    turns = [list(turn) for _, turn in groupby(words, lambda word: word.speaker)]
    phrases = [t[at : at + _PHRASE_WORDS] for t in turns for at in range(0, len(t), _PHRASE_WORDS)]
    return {
        **{name: json.dumps(root).encode() for name, root in _as_json(words, phrases).items()},
        "ctm": "".join(f"talk A {w.start / 1000} 0.3 {w.text} 0.9\n" for w in words).encode(),
        "whisper-tsv": (
            "start\tend\ttext\n"
            + "".join(f"{p[0].start}\t{p[-1].end}\t{_text(p)}\n" for p in phrases)
        ).encode(),
        "lrc": "".join(
            f"[{p[0].start // 60_000}:{p[0].start % 60_000 / 1000:05.2f}]{_text(p)}\n"
            for p in phrases
        ).encode(),
        "scc": ("Scenarist_SCC V1.0\n\n" + "".join(map(_scc_line, phrases))).encode(),
        "stl": _stl_header(len(phrases)) + b"".join(map(_stl_block, enumerate(phrases))),
    }


def _text(words):
    return " ".join(word.text for word in words)


def _seconds(words, /, text="word", start="start", end="end", **others):
    first, last = words[0], words[-1]
    return {text: _text(words), start: first.start / 1000, end: last.end / 1000, **others}


def _each(words, *names, **others):
    return [_seconds([word], *names, **others) for word in words]


def _as_json(words, phrases):
    def item(word, **others):
        best = {"content": word.text, "confidence": 0.9, "speaker": word.speaker}
        times = {"start_time": word.start / 1000, "end_time": word.end / 1000}
        return {"alternatives": [best], **times, **others}

    def azure(words):
        first, length = words[0].start, words[-1].end - words[0].start
        return {"text": _text(words), "offsetMilliseconds": first, "durationMilliseconds": length}

    def google(phrase):
        heard = _each(phrase, "word", "startTime", "endTime")
        return {"alternatives": [{"transcript": _text(phrase), "words": heard}]}

    def cpp(words):
        return {
            "text": " " + _text(words),
            "offsets": {"from": words[0].start, "to": words[-1].end},
        }

    def json3(phrase):
        start = phrase[0].start
        segments = [{"utf8": " " + w.text, "tOffsetMs": w.start - start} for w in phrase]
        return {"tStartMs": start, "dDurationMs": phrase[-1].end - start, "segs": segments}

    def stamped(phrase):
        stamp = f'<span class="timestamp" data-timestamp="{phrase[0].start / 1000}">0:00</span>'
        return f"<p>{stamp} {escape(_text(phrase))}</p>"

    return {
        "amazon": {"results": {"items": [item(w, speaker_label=w.speaker) for w in words]}},
        "assemblyai": {
            "words": [
                {"text": w.text, "start": w.start, "end": w.end, "confidence": 1} for w in words
            ]
        },
        "azure": {"phrases": [azure(p) | {"words": [azure([w]) for w in p]} for p in phrases]},
        "deepgram": {"results": {"channels": [{"alternatives": [{"words": _each(words)}]}]}},
        "google": {"results": list(map(google, phrases))},
        "json3": {"events": list(map(json3, phrases))},
        "otr": {"text": "".join(map(stamped, phrases)), "media": "", "media-time": 0},
        "revai": {
            "monologues": [
                {
                    "speaker": p[0].speaker,
                    "elements": _each(p, "value", "ts", "end_ts", type="text"),
                }
                for p in phrases
            ]
        },
        "speechmatics": {"results": [item(word, type="word") for word in words]},
        "vosk": [{"result": _each(p, conf=0.9), "text": _text(p)} for p in phrases],
        "whisper": {"segments": [_seconds(p, "text", words=_each(p)) for p in phrases]},
        "whisper.cpp": {
            "transcription": [cpp(p) | {"tokens": [cpp([w]) for w in p]} for p in phrases]
        },
    }


def _scc_line(phrase):
    """A pop-on caption of one row, which holds 32 characters."""
    row = _text(phrase)[:32].encode("ascii", "replace")
    codes = bytes(c | (c.bit_count() % 2 == 0) << 7 for c in row) + b"\x80" * (len(row) % 2)
    time = write_stamp(phrase[0].start, ".")[:8]
    return f"{time}:00\t94ae 9420 9470 {codes.hex(' ', 2)} 942f\n\n"


def _stl_header(count):
    header = b"850STL25.01100" + b"09" + b" " * 222
    return (header + b"%05d%05d001" % (count, count) + b"40231" + b"0" * 16 + b"11").ljust(1024)


def _stl_block(numbered):
    number, phrase = numbered
    times = bytes(
        part
        for time in (phrase[0].start, phrase[-1].end)
        for part in (time // 3_600_000, time // 60_000 % 60, time // 1000 % 60, time % 1000 // 40)
    )
    text = _text(phrase).encode("ascii", "replace")[:112].ljust(112, b"\x8f")
    return b"\0" + number.to_bytes(2, "little") + b"\xff\0" + times + b"\x14\x02\0" + text
