"""The stretch of the recording that the waveform shows."""

from dataclasses import dataclass

_FINEST_MS = 1.0
USUAL_MS = 6.0


@dataclass
class TimeAxis:
    """Maps times, in milliseconds, to places, in pixels."""

    start: float = 0
    scale: float = USUAL_MS
    """Milliseconds a pixel."""
    width: int = 1
    duration: int = 0

    @property
    def end(self) -> float:
        return self.time_at(self.width)

    @property
    def whole_scale(self) -> float:
        return max(self.duration / self.width, _FINEST_MS)

    def time_at(self, x: float) -> float:
        return self.start + x * self.scale

    def x_of(self, moment: float) -> float:
        """Far places are drawn in, as Qt's coordinates overflow."""
        return min(max((moment - self.start) / self.scale, -self.width), 2 * self.width)

    def holds(self, moment: float) -> bool:
        return self.start <= moment <= self.end

    def place(self, moment: float, x: float) -> None:
        self.scale = min(max(self.scale, _FINEST_MS), self.whole_scale)
        latest = self.duration - self.width * self.scale
        self.start = max(min(moment - x * self.scale, latest), 0)

    def zoom(self, factor: float, x: float) -> None:
        moment = self.time_at(x)
        self.scale /= factor
        self.place(moment, x)
