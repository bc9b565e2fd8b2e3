"""The ends of cues, the gaps between them, and spaces in Chinese, as evidence for marks.

Some tools end a cue where a sentence or a breath does, and others when the line is full. Which
kind made these shows in whether the tagger, which never sees cues, expects marks at their ends.
"""

from collections.abc import Iterator

import numpy as np

from virgule.suggest.packs.head import IN_FAMILY, softmax
from virgule.suggest.stretch import Flags, Floats, Stretch, sums_around
from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import Mark
from virgule.transcript.tokens import is_han

REACH = 100
"""Words on each side from which the cues are judged."""
_SILENCE_MS = 300
_MARKED_ENDS = 0.25
_CLAUSE = 15
"""A word that the user settled may have had a mark, if another this near has one."""
# In standard errors: agreement below the first is chance, and from the second on it is trusted.
_CHANCE, _TRUSTED = 2.0, 4.0
_SMOOTHING = 0.5
# The tagger's own doubt blurs the agreement, so the ratios found are too mild.
_WEIGHT = 1.2


def cue_evidence(stretch: Stretch, mark_scores: Floats, tagged: Flags) -> Floats:
    """Return what to add to each spoken word's score for each family of marks."""
    expected = softmax(mark_scores) @ IN_FAMILY
    added = np.zeros_like(expected)
    # A break cannot tell a question from a statement.
    kinds = np.c_[expected[:, :2], expected[:, 2:].sum(axis=1)]
    for places, among in _breaks(stretch, tagged & ~stretch.turn_ends):
        if places.any():
            added += _likelihood_ratios(kinds, places, among)[:, [0, 1, 2, 2]]
    return added


def _cue_steps(stretch: Stretch) -> Floats:
    """Return how the cue's number changes after each word, or NaN where there is no cue."""
    # Our own cuts are no evidence, or making them would bring new suggestions.
    numbers = [w.cue if w.first_cue is None else w.first_cue for w in stretch.spoken]
    cues = np.array(numbers, np.float64)
    return np.append(np.diff(np.where(cues < 0, np.nan, cues)), np.nan)


def _breaks(stretch: Stretch, inner: Flags) -> Iterator[tuple[Flags, Flags]]:
    """Yield the words that each kind of break follows, and those that it could."""
    words = stretch.spoken
    steps = _cue_steps(stretch)
    if (in_cues := inner & np.isfinite(steps)).any():
        ends = in_cues & (steps != 0)
        free = in_cues & ~_cut_by_marks(stretch, steps != 0)
        yield ends & free, free
        # Where words have times of their own, the pause is evidence already.
        times = np.array([(w.start, w.end) if w.estimated else (None, None) for w in words], float)
        yield ends & np.append(times[1:, 0] - times[:-1, 1] >= _SILENCE_MS, False), ends
    if not "".join(stretch.speech.keys).isascii():
        unspaced = np.array([*map(is_han, stretch.speech.keys), False])
        # An accepted mark has taken its space, if it had one.
        undecided = np.array([not word.mark_settled for word in words])
        between = inner & unspaced[:-1] & unspaced[1:] & undecided
        yield between & np.array([bool(word.space) for word in words]), between


def _cut_by_marks(stretch: Stretch, ends: Flags) -> Flags:
    """Tell the words after which a cue may end, or not, because of the text's own marks.

    Such a cut only repeats the mark, which is weighed as far as its author is trusted.
    """
    words = stretch.spoken
    settled = np.array([word.mark_settled for word in words])
    marked = (np.array(stretch.speech.marks) != Mark.NONE) & ~settled
    found: Flags = marked | settled & (sums_around(marked, _CLAUSE) > 0)
    if stretch.captioned:  # Lines that were laid out after punctuating avoid cutting a phrase.
        wrapped = ~ends & np.array([ends_line(word) and word.first_cue is None for word in words])
        punctuated = sums_around(marked & ends, REACH) > _MARKED_ENDS * sums_around(ends, REACH)
        found |= punctuated & (sums_around(wrapped, REACH) > 0)
    return found


def _likelihood_ratios(kinds: Floats, places: Flags, among: Flags) -> Floats:
    """Rate being at one of the `places`, or not, by how well they agree with expected marks."""
    count, total = sums_around(places, REACH), np.maximum(sums_around(among, REACH), 1)
    rate = (count / total)[:, None]
    there = np.column_stack([sums_around(kind * places, REACH) for kind in kinds.T])
    anywhere = np.column_stack([sums_around(kind * among, REACH) for kind in kinds.T])
    share = (there + _SMOOTHING * rate) / (anywhere + _SMOOTHING)
    ratios = np.log(np.where(places[:, None], share, 1 - share).clip(1e-3))
    variance = sums_around(kinds[:, 0] ** 2 * among, REACH) / total - (anywhere[:, 0] / total) ** 2
    error = np.sqrt(np.maximum(variance * count * (1 - rate[:, 0]), 1e-9))
    agreement = (anywhere[:, 0] * rate[:, 0] - there[:, 0]) / error
    trust = ((agreement - _CHANCE) / (_TRUSTED - _CHANCE)).clip(0, 1) * among
    weighed: Floats = _WEIGHT * trust[:, None] * (ratios - ratios[:, :1])
    return weighed
