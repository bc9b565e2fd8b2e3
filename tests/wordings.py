"""Applies wording suggestions with no tagger, so that the words alone can be compared."""

from dataclasses import replace

from virgule.formats.text import read_text
from virgule.suggest.packs.choice import Choice
from virgule.suggest.packs.pack import installed_pack
from virgule.wording.advisers import Wishes, near_misses_of, reworded
from virgule.wording.term_files import term_in_line


def applied(transcript, language="en", terms=(), min_confidence=0, **wishes):
    choice = Choice(replace(installed_pack("en"), language=language))
    wanted = Wishes(terms=[term_in_line(each) for each in terms], **wishes)
    near_misses = near_misses_of(wanted.terms, [language]) if terms else None
    return reworded(transcript, choice, wanted, near_misses, min_confidence)


def said(text, language="en", **wishes):
    return applied(read_text(text), language, **wishes).text
