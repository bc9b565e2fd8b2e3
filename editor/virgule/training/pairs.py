"""Labels a recogniser's words from a person's transcript of the same speech."""

from typing import Any, NamedTuple

from virgule.training.labels import UNKNOWN, Labelled, label_text
from virgule.training.sound_alikes import Phrase
from virgule.transcript.conventions import Conventions
from virgule.wording.misheard.disagreements import Alignment


class LabelledPair(NamedTuple):
    """A recogniser's words with their labels, and the places that it misheard."""

    words: list[Labelled]
    mishearings: list[tuple[Phrase, Phrase]]
    """What was said, and what was heard."""


def label_pair(document: dict[str, Any], conventions: Conventions) -> LabelledPair:
    human = label_text("\n".join(turn["text"] for turn in document["human"]), conventions)
    machine = label_text(" ".join(word[0] for word in document["machine"]), conventions)
    said, heard = ([word.key for word in words] for words in (human, machine))
    words = [Labelled(key, UNKNOWN, UNKNOWN, False) for key in heard]
    alignment = Alignment.of(heard, said)
    # A corrected transcript keeps most of the recogniser's marks, right or wrong.
    for at, to in alignment.matches.items() if document["kind"] == "independent" else ():
        # A word's mark depends on the next word. A filler or a stutter that both have counts.
        while heard[at + 1 : at + 2] == said[to + 1 : to + 2] != []:
            words[at], at, to = human[to], at + 1, to + 1
            if at in alignment.matches:
                break
    for each in alignment.disagreements:
        for at in each.heard:
            words[at] = words[at]._replace(misheard=True if each.misheard else UNKNOWN)
    mishearings = [
        (tuple(said[at] for at in each.said), tuple(heard[at] for at in each.heard))
        for each in alignment.misheard
    ]
    return LabelledPair(words, mishearings)
