"""Takes files, folders or standard input through one step, to files or standard output."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer

from virgule.audio.companions import is_media
from virgule.cli.console import emit, say
from virgule.errors import VirguleError, excerpt
from virgule.formats import project_file
from virgule.formats.contract import Format, FormatError, Options
from virgule.formats.losses import LOOKS, left_out, withheld
from virgule.formats.reader import Opened, read_file, read_stream
from virgule.formats.registry import READABLE, format_for, format_named, transcripts_among
from virgule.formats.subtitles.registry import CAPTION_FORMATS
from virgule.formats.text_layout import lone_label
from virgule.formats.writer import departures, is_own_project, rendered, write_file
from virgule.project.projects import holds_users_work, is_project, project_with_secrets
from virgule.transcript.transcript import Transcript

Step = Callable[[Transcript, str], Transcript]
_STANDARD = Path("-")
_LINE_ENDS_BETWEEN = {"txt": 2, "md": 2, "jsonl": 1}
"""The formats of which standard output can take several files."""


class Destination(NamedTuple):
    """Where and how a command writes its results."""

    output: str | None
    to: str | None
    options: Options
    names_speakers: Callable[[Transcript, Format], bool] | None = None
    """If given, it decides `options.speakers` for each result."""

    def options_for(self, transcript: Transcript, target: Format) -> Options:
        if self.names_speakers is None:
            return self.options
        return replace(self.options, speakers=self.names_speakers(transcript, target))


def run_batch(inputs: Sequence[Path], step: Step, where: Destination, encoding: str | None) -> None:
    """Read each transcript, take it through the step, and write it."""

    def result_of(path: Path) -> Opened:
        name, opened = opened_input(path, encoding, found_in_folder=path not in inputs)
        return opened._replace(transcript=step(opened.transcript, name))

    paths = [path for given in inputs for path in expanded(given)]
    run_each(paths, result_of, where, many=len(inputs) > 1 or inputs[0].is_dir())


def run_each(
    paths: Sequence[Path],
    result_of: Callable[[Path], Opened],
    where: Destination,
    many: bool,
    written: Callable[[Path], object] = str,
) -> None:
    """A bad file does not stop the rest, but the command then exits with a failure."""
    writer = _Writer(where, paths, many)
    failed = 0
    for path in paths:
        try:
            writer.refuse_to_replace_work(path)
            writer.write(path, result_of(path))
            written(path)
        except VirguleError as error:
            say(str(error))
            failed += 1
    if failed and len(paths) > 1:
        say(f"{failed} of {len(paths)} files failed")
    if writer.folder and sys.stderr.isatty():
        say(f"{len(paths) - failed} of {len(paths)} written to {writer.folder}")
    if failed:
        raise typer.Exit(1)


def opened_input(
    path: Path, encoding: str | None, found_in_folder: bool = False
) -> tuple[str, Opened]:
    """Read a file or standard input, say its warnings, and return its name for messages too."""
    name = _name(path)
    if path == _STANDARD:
        opened = read_stream(sys.stdin.buffer, name, encoding)
    else:
        opened = read_file(path, encoding)
        if project := project_with_secrets(opened.transcript, path):
            if found_in_folder:
                raise VirguleError(f"{name}: skipped, as {project}; name the file to take it")
            say(f"{name}: {project}")
    for warning in _warnings(opened):
        say(f"{name}: {warning}")
    return name, opened


def _is_markdown(transcript: Transcript) -> bool:
    return transcript.source is not None and transcript.source.format == "md"


def _name(path: Path) -> str:
    return "standard input" if path == _STANDARD else str(path)


def _warnings(opened: Opened) -> Iterator[str]:
    yield from opened.transcript.warnings
    if opened.format.name == "txt" and (label := lone_label(opened.transcript.source)):
        remedy = "if it is speech, put [no speaker]: on a line above it"
        yield f"{excerpt(label)} is taken for a speaker; {remedy}"


def expanded(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := transcripts_among(path.glob("[!.]*")):
        return found
    raise VirguleError(f"{path}: the folder holds no transcript")


class _Writer:
    def __init__(self, where: Destination, inputs: Sequence[Path], many: bool) -> None:
        self._where = where
        self._target = format_named(where.to) if where.to else None
        self._output = None if where.output in (None, "-") else Path(where.output or "")
        self._inputs = {path.resolve() for path in inputs}
        self._stems = Counter(path.stem for path in inputs)
        self._written: set[Path] = set()
        self._gap = ""
        self.folder: Path | None = None
        if self._output is None:
            if len(inputs) > 1 and self._target and self._target.name not in _LINE_ENDS_BETWEEN:
                raise VirguleError(
                    f"several {self._target.name} files need a folder: give -o FOLDER"
                )
        elif many or self._output.is_dir() or (where.output or "").endswith(("/", "\\")):
            self.folder = self._output
            _make_folder(self._output)
        else:
            self._target = self._target or format_for(self._output)
            if is_media(self._output) and self._output.exists():
                raise VirguleError(f"{self._output}: is a recording; choose another name")

    def refuse_to_replace_work(self, source: Path) -> None:
        """Running a command again must not undo a review of its earlier result."""
        path = self._output
        writes_project = self._target is project_file.FORMAT if self._target else is_project(source)
        if self.folder:
            path = self._free_path(source, project_file.FORMAT) if writes_project else None
        if path and (writes_project or is_project(path)) and holds_users_work(path, source):
            raise VirguleError(
                f"{path}: holds your work in the editor; choose another name, or delete it"
            )

    def write(self, source: Path, opened: Opened) -> None:
        transcript = opened.transcript
        # A step may build a new transcript, and writing a project over itself must still save it.
        transcript.read_from = None if source == _STANDARD else source.resolve()
        if self._output is None:
            self._print(source, transcript)
            return
        target = self._target or (opened.format if opened.format.write else format_named("txt"))
        path = self._free_path(source, target) if self.folder else self._output
        if path.resolve() == source.resolve() and not (
            target is opened.format and target.saves_in_place
        ):
            raise VirguleError(
                f"{path}: overwriting it would lose what it holds; choose another name"
            )
        if not any(word.text for word in transcript.words) and _has_content(path, source):
            raise VirguleError(f"{_name(source)}: holds no words, so {path} is left as it is")
        options = self._where.options_for(transcript, target)
        write_file(transcript, path, target, options)
        self._written.add(path.resolve())
        if not is_own_project(transcript, path, target):
            _say_withheld(transcript, path)
        if target.has_pages and options.notes and any(word.note for word in transcript.words):
            say(f"{path}: holds your notes; --no-notes leaves them out")
        if lost := left_out(transcript, target, options):
            say(f"{path}: written without {lost}")
        for remark in departures(transcript, target, options):
            say(f"{path}: {remark}")

    def _print(self, source: Path, transcript: Transcript) -> None:
        target = self._target or format_named("md" if _is_markdown(transcript) else "txt")
        options = self._where.options_for(transcript, target)
        try:
            content = rendered(transcript, target, options)
        except FormatError as error:
            raise FormatError(f"{_name(source)}: {error}") from error
        if isinstance(content, bytes):
            emit(content)
        elif content:
            emit(self._gap + content)
            line_ends = content[len(content.rstrip()) :].count("\n")
            self._gap = "\n" * (_LINE_ENDS_BETWEEN.get(target.name, 0) - line_ends)
        _say_withheld(transcript, source)
        if target in CAPTION_FORMATS and (lost := left_out(transcript, target, among=LOOKS)):
            say(f"{_name(source)}: written without {lost}")
        for remark in departures(transcript, target, options):
            say(f"{_name(source)}: {remark}")

    def _free_path(self, source: Path, target: Format) -> Path:
        """Name the result after its source, overwriting neither an input nor another result."""
        assert self._output
        suffix = target.suffixes[0]
        shares_stem = self._stems[source.stem] > 1 and source.suffix.lower() != suffix
        stem = "stdin" if source == _STANDARD else source.name if shares_stem else source.stem
        path = self._output / (stem + suffix)
        if path.resolve() in self._written or path.resolve() in self._inputs:
            raise VirguleError(
                f"{source}: its result would overwrite {path}; choose another folder"
            )
        return path


def _has_content(path: Path, source: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0 and path.resolve() != source.resolve()


def _say_withheld(transcript: Transcript, path: Path) -> None:
    if text := withheld(transcript):
        say(f"{_name(path)}: {text}")


def _make_folder(path: Path) -> None:
    if not path.is_dir() and any(path.suffix.lower() in each.suffixes for each in READABLE):
        raise VirguleError(f"{path}: with several inputs, -o names a folder and --to the format")
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise VirguleError(f"{path}: cannot be made a folder: {error.strerror}") from error
