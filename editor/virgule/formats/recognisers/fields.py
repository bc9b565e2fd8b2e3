"""Reads the values that every recogniser spells in its own way."""

import math
import re
from typing import Any

# The OpenAI API names the language, and ElevenLabs gives it three letters.
_CODES = dict(
    pair.split(":")
    for pair in """
    afrikaans:af arabic:ar armenian:hy azerbaijani:az basque:eu belarusian:be bengali:bn bosnian:bs
    bulgarian:bg catalan:ca chinese:zh cmn:zh croatian:hr czech:cs danish:da dutch:nl english:en
    estonian:et finnish:fi french:fr galician:gl german:de greek:el hebrew:he hindi:hi hungarian:hu
    icelandic:is indonesian:id italian:it japanese:ja kannada:kn kazakh:kk korean:ko latvian:lv
    lithuanian:lt macedonian:mk malay:ms maori:mi marathi:mr nepali:ne norwegian:no persian:fa
    polish:pl portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovenian:sl spanish:es
    swahili:sw swedish:sv tagalog:tl tamil:ta thai:th turkish:tr ukrainian:uk urdu:ur vietnamese:vi
    welsh:cy ara:ar cat:ca ces:cs dan:da deu:de ell:el eng:en fin:fi fra:fr hin:hi hun:hu ita:it
    jpn:ja kor:ko nld:nl nor:no pol:pl por:pt ron:ro rus:ru spa:es swe:sv tur:tr ukr:uk zho:zh
    """.split()
)


def dig(value: Any, *path: str | int) -> Any:
    """Follow keys and indexes into parsed JSON. None if the path leads nowhere."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def first_of(item: dict[str, Any], *names: str) -> Any:
    """Return the first of these fields that is given. Zero counts as given."""
    for name in names:
        if (value := item.get(name)) is not None:
            return value
    return None


def label(value: object, kind: str = "Speaker") -> str | None:
    """Name a speaker or a channel. A bare number would read as part of the text."""
    if isinstance(value, float):  # A data frame makes numbers with gaps into 1.0 and NaN.
        value = f"{value:g}" if math.isfinite(value) else None
    name = "" if value is None else str(value).strip()
    return f"{kind} {name}" if name.isdecimal() else name or None


def probability(value: Any) -> float | None:
    """None for what is no probability, such as a log score or -1 for "unknown"."""
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    # Kaldi's sums can come out a little above 1.
    return min(number, 1.0) if 0 <= number <= 1.01 else None


def language_code(value: object) -> str | None:
    """`en` for `en`, `en-US`, `en_us` and `English`."""
    name = re.split("[-_]", value.lower())[0] if isinstance(value, str) else ""
    return _CODES.get(name, name if re.fullmatch("[a-z]{2,3}", name) else None)
