"""Tells the language of a document and of its paragraphs, from bare words."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from virgule.preferences import Preferences
from virgule.transcript.casing import is_latin
from virgule.transcript.conventions import shipped_languages
from virgule.transcript.tokens import is_han, word_key
from virgule.transcript.transcript import LANGUAGE_FACT, Transcript
from virgule.transcript.word import Role, Word

_SAMPLE_WORDS = 600
# A language with a pack is believed sooner: to be wrong about one without silences the tagger.
_FEWEST_WORDS, _FEWEST_WORDS_WITHOUT_PACK = 8, 20
_FEWEST_WORDS_AGAINST_DEFAULT = 4
_LEAST_CERTAINTY, _MOST_DOUBT_AGAINST_DOCUMENT = 0.9, 0.001
_PACK_PRIOR = 30
_CHINESE = frozenset({"zh", "wuu", "yue"})
# Text with this share of these words is English, which spares loading the identifier.
_ENGLISH_WORDS = frozenset(
    """about actually after again and any are because been before being but can't could did didn't
    does doing don't every first from get going good got great had have he's hello here how i'll i'm
    i've into it it's its just know let's like little look lot make many maybe mean more much need
    new next now okay one only other our out people please really right said say saying she
    should some something thank thanks that that's the their them then there there's these they
    they're thing things think this those three through time two up very want way we'll we're
    we've well were what what's when where which who why with work would yeah year years yes you
    you're your""".split()
)
_ENGLISH_SHARE, _ENGLISH_SHARE_AMONG_ENGLISH = 0.2, 0.1


@dataclass
class LanguagePreferences(Preferences):
    """The user's choices about languages."""

    FILE = "language.json"

    default: str = "en"
    """For a document too short to tell."""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_of(transcript: Transcript, known: Collection[str] | None = None) -> str:
    """Take the user's choice, else what the words tell, as files often misstate their language.

    A few words overrule the file, or the user's default, only if they cannot be in it. The
    `known` languages have packs: by default, those that we ship.
    """
    words, known = transcript.words, shipped_languages() if known is None else known
    default = transcript.language or LanguagePreferences.load().default
    return (
        transcript.facts.get(LANGUAGE_FACT)
        or identify(words, known)
        or identify(words, known, default, _FEWEST_WORDS_AGAINST_DEFAULT)
        or default
    )


def identify(
    words: Sequence[Word],
    known: Collection[str],
    usual: str | None = None,
    fewest: int = _FEWEST_WORDS,
) -> str | None:
    """Return an ISO 639 code, or None if the words cannot tell.

    The `known` languages have packs, and `usual` is that of the text around the words.
    """
    words = [word for word in words if word.role is Role.SPEECH] or words
    stride = max(len(words) // _SAMPLE_WORDS, 1)
    sample = [word for at, word in enumerate(words) if at // 20 % stride == 0]
    keys = [key[:40] for word in sample if (key := word_key(word.text))]
    latin = 2 * sum(map(is_latin, keys)) > len(keys)
    if not keys or (latin and len(keys) < fewest):
        return None
    enough = _ENGLISH_SHARE_AMONG_ENGLISH if usual == "en" else _ENGLISH_SHARE
    telling = usual == "en" or len(keys) >= _FEWEST_WORDS
    if telling and sum(key in _ENGLISH_WORDS for key in keys) >= enough * len(keys):
        return "en"
    text = "".join(key if is_han(key) else f" {key} " for key in keys)
    if 2 * sum(map(is_han, text)) > sum(map(str.isalpha, text)) and _lacks_kana(text):
        return "zh"
    shares: Counter[str] = Counter()
    for code, share in _identifier().rank(" ".join(text.split())):
        code = "zh" if code in _CHINESE else code
        shares[code] += share * (_PACK_PRIOR if code in known else 1)
    ((language, share),) = shares.most_common(1)
    if latin and language not in known and len(keys) < _FEWEST_WORDS_WITHOUT_PACK:
        return None
    if usual and shares[usual] > _MOST_DOUBT_AGAINST_DOCUMENT * shares.total():
        return None
    return language if share >= _LEAST_CERTAINTY * shares.total() or not latin else None


def _lacks_kana(text: str) -> bool:
    return not any("\u3040" <= character <= "\u30ff" for character in text)


def turns(words: Sequence[Word]) -> Iterator[range]:
    """Yield the paragraphs that the file or the user made."""
    ends = (at for at, word in enumerate(words[:-1], 1) if word.has_hard_break)
    return (range(*edges) for edges in pairwise([0, *ends, len(words)]))


def other_languages(
    words: Sequence[Word], known: Collection[str], usual: str
) -> Iterator[tuple[range, str]]:
    """Yield the paragraphs that are clearly not in the document's usual language."""
    for span in turns(words):
        language = identify(words[span.start : span.stop], known, usual)
        if language and language != usual:
            yield span, language
