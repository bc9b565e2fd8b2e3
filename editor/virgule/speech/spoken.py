"""Which of a transcript's words can be listened for, and in what language."""

from collections.abc import Sequence

from virgule.suggest.packs.identification import LanguagePreferences, identify
from virgule.suggest.packs.pack import installed_packs
from virgule.suggest.stretch import Stretch
from virgule.transcript.transcript import LANGUAGE_FACT, Transcript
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


def language_of(transcript: Transcript) -> str:
    return (
        transcript.facts.get(LANGUAGE_FACT)
        or identify(transcript.words, installed_packs())
        or transcript.language
        or LanguagePreferences.load().default
    )
