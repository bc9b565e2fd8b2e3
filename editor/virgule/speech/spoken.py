"""Which of a transcript's words can be listened for."""

from collections.abc import Sequence

from virgule.suggest.stretch import Stretch
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def spoken_positions(words: Sequence[Word]) -> list[int]:
    """Leave out notes such as `[music]`, and lone marks."""
    return Stretch(words, 0, range(len(words))).speech.positions


def is_measured(word: Word, transcript: Transcript) -> bool:
    """The only word of a cue has the cue's times, which say when it is shown."""
    if word.start is None or word.end is None or word.estimated:
        return False
    return word.cue is None or transcript.cues[word.cue][:2] != (word.start, word.end)


def lacks_times(transcript: Transcript) -> bool:
    """Tell whether some spoken word has no measured time."""
    spoken = (transcript.words[at] for at in spoken_positions(transcript.words))
    return not all(is_measured(word, transcript) for word in spoken)
