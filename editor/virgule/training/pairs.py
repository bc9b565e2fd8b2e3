"""Labels a recogniser's words from a person's transcript of the same speech."""

from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.training.labels import UNKNOWN, Labelled, label_text
from virgule.training.sound_alikes import Phrase
from virgule.transcript.conventions import Conventions
from virgule.wording.misheard.disagreements import disagreements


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
    # A corrected transcript keeps most of the recogniser's marks, right or wrong.
    if document["kind"] == "independent":
        for block in Levenshtein.opcodes(heard, said, score_hint=len(heard) // 8 + 1):
            if block.tag == "equal":
                # The last word's mark depends on the next word, which differs.
                words[block.src_start : block.src_end - 1] = human[
                    block.dest_start : block.dest_end - 1
                ]
    mishearings = []
    for each in disagreements(heard, said):
        for at in each.heard:
            words[at] = words[at]._replace(misheard=True if each.misheard else UNKNOWN)
        if each.misheard:
            mishearings.append(
                (tuple(said[at] for at in each.said), tuple(heard[at] for at in each.heard))
            )
    return LabelledPair(words, mishearings)
