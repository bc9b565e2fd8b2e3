"""Gives a transcript's words the marks that the recogniser hears after them."""

from collections.abc import Sequence

from virgule.speech.align.listener import Listener
from virgule.speech.align.word_matches import matches, plain_letters
from virgule.suggest.decode.heard_marks import encoded
from virgule.tasks import Progress
from virgule.transcript.word import Word


def with_heard_marks(
    words: Sequence[Word], spoken: Sequence[int], listener: Listener, progress: Progress
) -> list[Word]:
    heard = listener.hear(range(listener.sound.frames), progress).words
    sides = [words[at].text for at in spoken], [word.text for word in heard]
    pairs = matches(*(plain_letters(side, listener.language) for side in sides))
    # A misheard word's mark still counts where the word after it was heard right.
    before = {own - 1: other - 1 for own, other in pairs.items() if own and other}
    taken = set(pairs.values())
    pairs |= {
        own: other for own, other in before.items() if own not in pairs and other not in taken
    }
    result = list(words)
    for own, other in pairs.items():
        if chances := heard[other].marks:
            result[spoken[own]] = words[spoken[own]]._replace(heard_marks=encoded(chances))
    return result
