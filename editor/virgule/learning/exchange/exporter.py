"""Writes rows of the queue as JSONL and CoNLL-style TSV, with a data card and audio clips."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, zip_longest
from pathlib import Path
from string import Template

from virgule.errors import VirguleError
from virgule.learning.corrections import pause_between
from virgule.learning.exchange.records import DATA, Record, as_record
from virgule.learning.passages import JUDGED, Seen
from virgule.learning.store import Row, StoredCorrection, StoredPassage
from virgule.storage import bundled, write_atomically
from virgule.tasks import Progress, unwatched
from virgule.transcript.casing import case_of
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import split_word

_TSV_HEAD = "# global.columns = WORD MARK CASE MARK_REVIEW CASE_REVIEW PAUSE_MS\n"
_SIGNATURES = (b'{"kind": ', _TSV_HEAD.encode())
_LONGEST_CLIP_MS = 30_000
_MARKUP = re.compile(r"[`|\s]")


def jsonl(records: Sequence[Record]) -> str:
    """Loaders infer types from the first lines, so each field's first value is brought forward."""
    typed, first, rest = set[str](), list[Record](), list[Record]()
    for record in records:
        given = {name for name, value in record.items() if _shows_its_type(value)}
        (rest if given <= typed else first).append(record)
        typed |= given
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in (*first, *rest))


def _shows_its_type(value: object) -> bool:
    return any(each is not None for each in (value if isinstance(value, list) else [value]))


def tsv(rows: Sequence[Row]) -> str:
    passages = (row for row in rows if isinstance(row, StoredPassage))
    return _TSV_HEAD + "".join(f"# id = {_cell(r.uid)}\n{''.join(_lines(r))}\n" for r in passages)


def _lines(row: StoredPassage) -> Iterator[str]:
    words, marks, cases, *_ = row.passage
    for word, following, mark, case in zip_longest(words, words[1:], marks, cases):
        if core := split_word(word.text).core:
            pause = pause_between(word, following) if following else None
            cells = (
                _cell(core),
                mark_after(word.text).name if mark in JUDGED else "_",
                case_of(core).name if case in JUDGED else "_",
                *(Seen(seen).name.lower() for seen in (mark, case)),
                "_" if pause is None else str(pause),
            )
            yield "\t".join(cells) + "\n"


def _cell(text: str) -> str:
    """Keep a word from being taken for a formula or a comment."""
    return re.sub(r"^(?=[=+\-@#])", "'", " ".join(text.split()))


def write_export(
    rows: Sequence[Row],
    path: Path,
    contributor: str,
    *,
    is_masked: bool = False,
    clips: bool = False,
    progress: Progress = unwatched,
) -> list[str]:
    """Write a folder, or one `.jsonl` or `.tsv` file with its card. Return any warnings."""
    suffix, records = path.suffix.lower(), [as_record(row, contributor) for row in rows]
    single = suffix in (".jsonl", ".tsv")
    if clips and (is_masked or suffix == ".tsv"):
        raise VirguleError("audio clips go only with unmasked JSONL, as they speak every name")
    folder = path.parent if single else path
    sound = path.with_name(f"{path.stem}-clips") if single else path / "clips"
    try:
        _check_free(path)
        if clips:
            _check_free(sound)
        (sound if clips else folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise VirguleError(f"{path}: cannot be written: {error.strerror}") from error
    warnings = _write_clips(rows, records, sound, progress) if clips else []
    if suffix != ".tsv":
        write_atomically(path if single else path / DATA, jsonl(records).encode())
    if suffix != ".jsonl":
        write_atomically(path if single else path / "passages.tsv", tsv(rows).encode())
    card = path.with_name(f"{path.name}.md") if single else path / "README.md"
    write_atomically(card, _card(records, path.name if single else DATA, is_masked).encode())
    return warnings


def _check_free(path: Path) -> None:
    """Files of an earlier export could hold what this one masks."""
    if path.is_dir() and any(path.iterdir()):
        raise VirguleError(f"{path}: this folder is not empty; choose another name")
    if path.is_file():
        with path.open("rb") as file:
            if (start := file.read(len(_TSV_HEAD))) and not start.startswith(_SIGNATURES):
                raise VirguleError(f"{path}: this file is not an export; choose another name")


def _write_clips(
    rows: Sequence[Row], records: list[Record], folder: Path, progress: Progress
) -> list[str]:
    from virgule.audio.clips import clip, encoded
    from virgule.audio.recording import AudioError, open_recording

    wanted = sorted(
        (each.audio, each.clip_start or 0, each.clip_end or 0, at)
        for at, row in enumerate(rows)
        if isinstance(row, StoredCorrection) and (each := row.correction).audio
        if each.outcome != "bulk"
    )
    warnings, done = [], 0
    for audio, group in groupby(wanted, lambda each: each[0]):
        try:
            with closing(open_recording(Path(str(audio)))) as recording:
                for _, start, end, at in group:
                    progress((done := done + 1) / len(wanted))
                    samples = clip(recording, (start, min(end, start + _LONGEST_CLIP_MS)), ())
                    name = f"{at:06}.flac"
                    if len(samples):
                        write_atomically(folder / name, encoded(samples, recording.rate, "FLAC"))
                        records[at]["audio"] = f"{folder.name}/{name}"
        except AudioError as error:
            warnings.append(f"no clips from {error}")
    return warnings if wanted else ["no clips: no decision was made with a recording open"]


def _card(records: Sequence[Record], data: str, is_masked: bool) -> str:
    def listed(field: str) -> str:
        tally = Counter(record[field] for record in records if record[field])
        shown = (f"`{_MARKUP.sub(' ', name)}` ({count:,})" for name, count in tally.items())
        return ", ".join(shown) or "none"

    template = Template((bundled("resources") / "data-card.md").read_text("utf-8"))
    return template.substitute(
        {field: listed(field) for field in ("kind", "contributor", "language", "outcome", "model")},
        data=json.dumps(data),
        documents=len({(record["contributor"], record["document"]) for record in records}),
        clips=sum(bool(record["audio"]) for record in records),
        masking="Masked automatically, which can miss some" if is_masked else "Not masked",
    )
