"""Frame rates, and the SMPTE timecode that counts in them."""

from fractions import Fraction
from typing import NamedTuple

from virgule.errors import VirguleError


class FrameRate(NamedTuple):
    """How many frames a video shows in a second, and how its timecode numbers them."""

    per_second: Fraction
    drops: bool = False
    """Some frame numbers are skipped each minute, so that the timecode keeps up with the clock."""

    @classmethod
    def of_video(cls, per_second: Fraction) -> "FrameRate":
        """Take the standard rate that a video's is, or is close to. NTSC's drop frames."""
        nearest = min(RATES.values(), key=lambda rate: abs(rate.per_second - per_second))
        return nearest if abs(nearest.per_second / per_second - 1) < 0.005 else cls(per_second)

    @property
    def name(self) -> str:
        return f"{float(self.per_second):.3f}".rstrip("0").rstrip(".") + " drop-frame" * self.drops

    @property
    def _nominal(self) -> int:
        return max(round(self.per_second), 1)

    @property
    def _skipped(self) -> int:
        return self._nominal // 15 * self.drops

    def frame_at(self, milliseconds: int) -> int:
        frames, seconds = self.per_second.as_integer_ratio()
        return (milliseconds * frames + 500 * seconds) // (1000 * seconds)

    def time_of(self, frame: int | Fraction) -> int:
        frames, seconds = self.per_second.as_integer_ratio()
        return round(Fraction(1000 * frame * seconds, frames))

    def timecode(self, milliseconds: int) -> str:
        frame, nominal, skipped = self.frame_at(milliseconds), self._nominal, self._skipped
        tens, rest = divmod(frame, 600 * nominal - 9 * skipped)
        frame += skipped * (9 * tens + max(rest - skipped, 0) // (60 * nominal - skipped))
        seconds, frames = divmod(frame, nominal)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}{';' if self.drops else ':'}{frames:02}"

    def read_timecode(self, hours: int, minutes: int, seconds: int, frames: int) -> int:
        if minutes > 59 or seconds > 59 or frames >= self._nominal:
            raise VirguleError(f"there is no such timecode at {self.name} frames a second")
        if minutes % 10 and not seconds and frames < self._skipped:
            raise VirguleError("drop-frame timecode skips that frame number")
        minutes += 60 * hours
        counted = (60 * minutes + seconds) * self._nominal + frames
        return self.time_of(counted - self._skipped * (minutes - minutes // 10))


RATES = {
    rate.name: rate
    for rate in (
        FrameRate(Fraction(24000, 1001)),
        *(FrameRate(Fraction(whole)) for whole in (24, 25)),
        *(FrameRate(Fraction(30000, 1001), drops) for drops in (True, False)),
        *(FrameRate(Fraction(whole)) for whole in (30, 48, 50)),
        *(FrameRate(Fraction(60000, 1001), drops) for drops in (True, False)),
        FrameRate(Fraction(60)),
    )
}
