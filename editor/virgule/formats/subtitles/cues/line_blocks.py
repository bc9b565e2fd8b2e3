"""The blocks of SRT, WebVTT and SBV: perhaps a name, a time line, and text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from virgule.formats.lines import FileLine, file_lines
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.rebuild import Extent
from virgule.formats.subtitles.cues.timed_blocks import TimeLines
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp
from virgule.transcript.word import Cue

_TIME_TAG = re.compile(f"<({STAMP})>")


class LineBlocks(NamedTuple):
    """Spells the blocks of one of these formats."""

    time_lines: TimeLines
    times: Callable[[int, int], str]
    payload: Callable[[Caption], str]
    counted: bool = False
    """Cues are numbered in order."""
    time_tags: bool = False
    placed: Callable[[str, str, int | None], tuple[str, str]] = lambda settings, *_: (settings, "")
    """Given a cue's settings, its text and any new place: its settings, and its text's opening."""

    def afresh(self, captions: Sequence[Caption]) -> str:
        return "".join(
            f"{number}\n" * self.counted + self._spelled(caption, "", "") + "\n\n"
            for number, caption in enumerate(captions, 1)
        )

    def _spelled(self, caption: Caption, settings: str, like: str) -> str:
        settings, opening = self.placed(settings, like, caption.place)
        times = self.times(caption.start, caption.end)
        return f"{times}{settings}\n{opening}{self.payload(caption)}"

    def around(self, text: str, extents: Sequence[Extent]) -> list[Extent]:
        lines = file_lines(text)
        heads = [at for at, line in enumerate(lines) if self.time_lines.match(line.text)]
        found: list[Extent] = []
        for start, end in extents:
            if not (count := bisect_right(heads, start, key=lambda at: lines[at].start)):
                return []
            head = heads[count - 1]
            name = lines[max(head - 1, 0)]
            set_apart = name.text.isdecimal() or (head > 1 and not lines[head - 2].text)
            named = name.text and set_apart and name.start >= (found[-1][1] if found else 0)
            found.append(((name if named else lines[head]).start, end))
        return found

    def separator(self, text: str, start: int) -> str:
        return "\n\n"

    def _head(self, block: str) -> tuple[FileLine, str, str]:
        """Return the time line, the settings on it, and any text that follows them."""
        line = next(line for line in file_lines(block) if self.time_lines.match(line.text))
        match = self.time_lines.sound.fullmatch(line.text)
        if match is None:
            return line, "", ""
        stop = match.start("text") if match["text"] else len(line.text)
        return line, line.text[match.end(2) : stop], line.text[stop:]

    def retimed(self, block: str, old: Cue, new: Cue) -> str:
        line, settings, inline = self._head(block)
        shift = new.start - old.start if new.start - old.start == new.end - old.end else 0

        def moved(tag: re.Match[str]) -> str:
            time = read_stamp(tag[1]) + shift
            return f"<{write_stamp(time)}>" if new.start < time < new.end else ""

        text = _TIME_TAG.sub(moved, block[line.end :]) if self.time_tags else block[line.end :]
        return block[: line.start] + self.times(new.start, new.end) + settings + inline + text

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        line, settings, _ = self._head(like)
        name = like[: line.start].strip() if named or self.counted else ""
        spelled = self._spelled(caption, settings.rstrip(), like[line.end :].lstrip())
        return (name and f"{name}\n") + spelled

    def numbered(self, block: str, number: int) -> str:
        return re.sub(r"\A\d+(?=\s*[\r\n])", str(number), block) if self.counted else block
