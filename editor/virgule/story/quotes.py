"""The highlights of all a story's transcripts, as one list."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from virgule.interviews.highlights import Highlights, is_quotable
from virgule.interviews.passages import MarkedPassage
from virgule.interviews.tags import in_order, tags_of
from virgule.story.story import Part, Story


class StoryQuote(NamedTuple):
    """A highlight, and the transcript that it is in."""

    part: Part
    passage: MarkedPassage

    @property
    def tags(self) -> list[str]:
        return tags_of(self.passage.words[:1])

    @property
    def speakers(self) -> list[str]:
        public = (word for word in self.passage.words if word.text and not word.off_record)
        names = dict.fromkeys(word.speaker for word in public if word.speaker)
        return list(map(self.part.person, names))

    def matches(self, tag: str | None, speaker: str | None) -> bool:
        """None matches any."""
        has_tag = tag is None or tag.casefold() in map(str.casefold, self.tags)
        return has_tag and (speaker is None or speaker in self.speakers)


def quotes_of(story: Story) -> list[StoryQuote]:
    found = []
    for part in story.parts:
        if part.reading is None or part.off_record is None:
            continue
        for passage in part.reading.highlights.passages:
            flags = part.off_record[passage.span.start : passage.span.stop]
            words = passage.words
            if flags.sum() > sum(word.off_record for word in words):
                pairs = zip(words, flags.tolist(), strict=True)
                words = [word._replace(off_record=flag, note=None) for word, flag in pairs]
            if is_quotable(words):
                found.append(StoryQuote(part, passage._replace(words=words)))
    return found


def tags_among(quotes: Iterable[StoryQuote]) -> list[str]:
    return in_order(tag for quote in quotes for tag in quote.tags)


def speakers_among(quotes: Iterable[StoryQuote]) -> list[str]:
    return sorted({name for quote in quotes for name in quote.speakers}, key=str.casefold)


def for_export(quotes: Sequence[StoryQuote]) -> list[Highlights]:
    sources = []
    for part, own in groupby(quotes, lambda quote: quote.part):
        assert part.reading and part.off_record is not None
        # Only the transcript's own marks tell which of its sound must be silenced.
        audio = part.recording if part.off_record.sum() == part.reading.secrets else None
        passages = [quote.passage for quote in own]
        sources.append(part.reading.highlights._replace(passages=passages, audio=audio))
    return sources
