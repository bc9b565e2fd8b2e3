"""Names the speakers of words as they are recognised, from the last few minutes of sound."""

from collections import deque
from collections.abc import Sequence

from virgule.speech.sound import Sound
from virgule.speech.speakers.clusters import cluster
from virgule.speech.speakers.turns import names_for
from virgule.speech.speakers.voice_prints import VoicePrints, joined, voice_prints
from virgule.tasks import Progress
from virgule.transcript.word import Word

REMEMBERED_WORDS = 1500


class LiveSpeakers:
    """Its names are provisional: `find_speakers` does better once the whole recording is done."""

    def __init__(self, sound: Sound, count: int | None) -> None:
        self._sound, self._count = sound, count
        self._recent: deque[tuple[VoicePrints, list[str | None]]] = deque()

    def remember(self, words: Sequence[Word], progress: Progress) -> None:
        """Take words that have their speakers already."""
        if words:
            prints = voice_prints(self._sound, words, range(len(words)), progress)
            self._recent.append((prints, [word.speaker for word in words]))

    def names(self, words: Sequence[Word], progress: Progress) -> list[str]:
        while sum(len(names) for _, names in list(self._recent)[1:]) > REMEMBERED_WORDS:
            self._recent.popleft()
        self.remember(words, progress)
        prints = joined([prints for prints, _ in self._recent])
        labels = cluster(prints, self._count, progress, at_most=True)
        present = [name for _, names in self._recent for name in names]
        names = names_for(labels, present)[-len(words) :]
        self._recent[-1][1][:] = names
        return names
