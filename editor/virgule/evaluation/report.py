"""The evaluation as plain tables, and as one self-contained HTML page."""

from collections.abc import Iterable, Sequence
from html import escape

from virgule.evaluation.comparison import ScoredWord
from virgule.evaluation.metrics import Bin, Metrics
from virgule.evaluation.scores import Result
from virgule.suggest.packs.head import FAMILIES

_COLUMNS = ("", "Precision", "Recall", "F1", "95% interval", "Support")
_PASSAGE_WORDS = 40
_WORST_PASSAGES = 8
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: .2rem .8rem; text-align: right; border-bottom: 1px solid #8884 }
th:first-child, td:first-child { text-align: left }
del { background: #e5484d40 } ins { background: #30a46c40 }
svg text { fill: currentColor; font-size: 12px; text-anchor: middle }
"""


def _score_rows(metrics: Metrics) -> list[list[str]]:
    scores = {
        "Marks": metrics.marks,
        **{f"  {name} family": score for name, score in metrics.by_mark.items()},
        "Where marks go": metrics.places,
        **{f"  {name}": score for name, score in metrics.by_exact_mark.items()},
        "Case": metrics.case,
        **{f"  {name}": score for name, score in metrics.by_case.items()},
    }
    return [
        [
            name,
            *(f"{value:.1f}" for value in (score.precision, score.recall, score.f1)),
            "{:.1f} to {:.1f}".format(*score.f1_interval),
            f"{score.support:,}",
        ]
        for name, score in scores.items()
        if score
    ]


def _summary(metrics: Metrics) -> str:
    line = f"{metrics.words:,} words, slot error rate {metrics.slot_error_rate:.1f}%"
    line += f", weighted F1 {metrics.weighted_f1:.1f}"
    if metrics.calibration_error is None:
        return line
    return f"{line}, calibration error {metrics.calibration_error:.3f}"


def text_report(results: Sequence[Result]) -> str:
    sections = []
    for result in results:
        rows = [_COLUMNS, *_score_rows(result.metrics)]
        lines = ["{:<23}{:>10}{:>8}{:>7}{:>16}{:>9}".format(*row) for row in rows]
        sections.append("\n".join([result.name, _summary(result.metrics), *lines]) + "\n")
    return "\n".join(sections)


def html_report(results: Sequence[Result]) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>Virgule evaluation</title>'
        f"<style>{_STYLE}</style><h1>Virgule evaluation</h1>"
        f"{''.join(map(_section, results))}</html>"
    )


def _section(result: Result) -> str:
    metrics, names = result.metrics, [family.label for family in FAMILIES]
    confusion = [[name, *row] for name, row in zip(names, metrics.confusion, strict=True)]
    return (
        f"<h2>{escape(result.name)}</h2><p>{_summary(metrics)}</p>"
        f"{_table(_COLUMNS, _score_rows(metrics))}"
        f"<h3>Confusion matrix</h3>{_table(['Reference ↓ result →', *names], confusion)}"
        f"{_reliability_plot(metrics.reliability)}"
        "<h3>Worst passages</h3><p><del>The result</del> <ins>the reference</ins></p>"
        f"{_worst_passages(result.pairs)}"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def _reliability_plot(bins: Sequence[Bin]) -> str:
    if not bins:
        return ""
    most = max(each.count for each in bins)
    dots = "".join(
        f'<circle cx="{300 * each.confidence:.0f}" cy="{300 - 300 * each.accuracy:.0f}" '
        f'r="{2 + 7 * (each.count / most) ** 0.5:.1f}" fill="#3e7bdc">'
        f"<title>{each.count} marks, {each.accuracy:.0%} right</title></circle>"
        for each in bins
    )
    ticks = "".join(
        f'<text x="{3 * tick}" y="318">{tick}%</text>'
        f'<text x="-22" y="{304 - 3 * tick}">{tick}%</text>'
        for tick in (0, 25, 50, 75, 100)
    )
    return (
        '<h3>Reliability</h3><svg viewBox="-65 -15 390 360" width="390" role="img" '
        'aria-label="Share of suggested marks that are right, by confidence">'
        f'<path d="M0 0V300H300M0 300L300 0" fill="none" stroke="#888"/>{dots}{ticks}'
        '<text x="150" y="338">Confidence</text>'
        '<text transform="rotate(-90)" x="-150" y="-50">Right</text></svg>'
    )


def _worst_passages(pairs: Sequence[ScoredWord]) -> str:
    cased = any(not pair.true_core.islower() and pair.true_core[0].isupper() for pair in pairs)
    words = [_marked_word(pair, cased) for pair in pairs]
    starts = range(0, len(words), _PASSAGE_WORDS)
    passages = [" ".join(words[start : start + _PASSAGE_WORDS]) for start in starts]
    worst = sorted(passages, key=lambda passage: -passage.count("<ins>"))[:_WORST_PASSAGES]
    return "".join(f"<p>{passage}</p>" for passage in worst if "<ins>" in passage)


def _marked_word(pair: ScoredWord, cased: bool) -> str:
    core, mark = escape(pair.core), pair.mark.text
    if cased and pair.core != pair.true_core:
        core = f"<del>{core}</del><ins>{escape(pair.true_core)}</ins>"
    if pair.mark.family is not pair.true_mark.family:
        mark = f"<del>{mark}</del><ins>{pair.true_mark.text}</ins>"
    return core + mark
