"""The story panel's list of hits and its list of quotes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from virgule.errors import counted
from virgule.story.quotes import StoryQuote, quotes_of, speakers_among, tags_among
from virgule.story.search import Hit, Hits
from virgule.story.story import Part, Story
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph
from virgule.transcript.word import Word
from virgule.ui.rows import Row, RowList, TextRun, footer_of
from virgule.ui.theme import Theme
from virgule.ui.widgets import button, label

MARGIN = 12
MOST_LISTED = 1000
_WORDS_SHOWN = 80


def _runs(words: Sequence[Word], found: bool = False) -> list[TextRun]:
    spoken = (word for word in words[:_WORDS_SHOWN] if word.text)
    return [TextRun(word.text + " " * bool(word.space), found, word.off_record) for word in spoken]


def _row(part: Part, words: Sequence[Word], body: Sequence[TextRun]) -> Row:
    said = Paragraph([word for word in words if word.text])
    title = " · ".join(filter(None, [said.speaker, Path(part.name).stem]))
    return Row(title, "" if said.start is None else clock(said.start), body)


def _row_of_hit(hit: Hit) -> Row:
    *found, last = _runs(hit.words, found=True)
    end = [last._replace(text=last.text.rstrip()), TextRun(" " * last.text.endswith(" "))]
    row = _row(hit.part, hit.words, [*_runs(hit.before), *found, *end, *_runs(hit.after)])
    return row._replace(aside=f"Off the record  {row.aside}".strip()) if hit.is_off_record else row


def _row_of_quote(quote: StoryQuote) -> Row:
    words = quote.passage.words
    footer = footer_of(words[0])
    return _row(quote.part, words, _runs(words))._replace(footer=footer, tip=footer)


class HitList(QWidget):
    """Shows where a phrase was said."""

    chosen = Signal(object)

    def __init__(self, theme: Callable[[], Theme]) -> None:
        super().__init__()
        self.outcome = label(muted=True, wrap=True)
        self.outcome.setContentsMargins(MARGIN, 0, MARGIN, 8)
        self.list = RowList("Hits", theme, lines=2, footer=False)
        self.list.chosen.connect(lambda number: self.chosen.emit(self._hits[number]))
        column = QVBoxLayout(self)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.outcome)
        column.addWidget(self.list)
        self._phrase = ""

    def search(self, story: Story, phrase: str) -> None:
        self._hits = hits = Hits(story, phrase)
        same, self._phrase = phrase == self._phrase, phrase
        self.list.show_rows(min(len(hits), MOST_LISTED), lambda n: _row_of_hit(hits[n]), same)
        said = f"{counted(len(hits), 'hit')} in {counted(len(hits.parts), 'transcript')}"
        said = (said if len(hits) else "Not found") + " so far" * (not story.is_complete)
        more = f". The first {MOST_LISTED:,} are listed." * (len(hits) > MOST_LISTED)
        self.outcome.setText(said + more)


class QuoteList(QWidget):
    """Shows the story's highlights, filtered by tag and by speaker."""

    chosen = Signal(object)

    def __init__(self, theme: Callable[[], Theme], export: Callable[[], object]) -> None:
        super().__init__()
        self.all: list[StoryQuote] = []
        self.shown: list[StoryQuote] = []
        self.tag, self.speaker = QComboBox(), QComboBox()
        filters = QHBoxLayout()
        for box, name in ((self.tag, "Tag"), (self.speaker, "Speaker")):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.currentIndexChanged.connect(lambda: self._filter(keep_place=False))
            filters.addWidget(box, 1)
        self.list = RowList("Quotes", theme, lines=3, footer=True)
        self.list.chosen.connect(lambda number: self.chosen.emit(self.shown[number]))
        self._hint = label(muted=True, wrap=True)
        self._hint.setContentsMargins(MARGIN, 0, MARGIN, 8)
        self._export, foot = button("", export), QHBoxLayout()
        foot.addWidget(self._export)
        column = QVBoxLayout(self)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        for row in (filters, foot):
            row.setSpacing(6)
            row.setContentsMargins(MARGIN, 8, MARGIN, 8)
        column.addLayout(filters)
        column.addWidget(self._hint)
        column.addWidget(self.list)
        column.addLayout(foot)

    @property
    def filters(self) -> tuple[str | None, str | None]:
        return self.tag.currentData(), self.speaker.currentData()

    def show_story(self, story: Story) -> None:
        self.all = quotes_of(story)
        _fill(self.tag, "All tags", tags_among(self.all))
        _fill(self.speaker, "All speakers", speakers_among(self.all))
        self._filter(keep_place=True)

    def _filter(self, keep_place: bool) -> None:
        self.shown = shown = [quote for quote in self.all if quote.matches(*self.filters)]
        self.list.show_rows(len(shown), lambda number: _row_of_quote(shown[number]), keep_place)
        self._hint.setText(
            "No quote has that tag and that speaker."
            if self.all
            else "What you highlight in any of the transcripts is listed here."
        )
        self._hint.setVisible(not shown)
        self._export.setEnabled(bool(shown))
        self._export.setText(f"Export {counted(len(shown), 'Quote') if shown else 'Quotes'}…")


def _fill(box: QComboBox, everything: str, names: Sequence[str]) -> None:
    if [box.itemData(at) for at in range(box.count())] == [None, *names]:
        return
    chosen = box.currentData()
    with QSignalBlocker(box):
        box.clear()
        box.addItem(everything, None)
        for name in names:
            box.addItem(name, name)
        box.setCurrentIndex(max(box.findData(chosen), 0))
