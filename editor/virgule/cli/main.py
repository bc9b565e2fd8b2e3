"""The `virgule` command."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import virgule
from virgule.cli import (
    align,
    check,
    convert,
    corrections,
    evaluate,
    fit_trust,
    learn,
    models,
    options,
    restore,
    search,
    speakers,
    train,
    transcribe,
)
from virgule.cli.console import say, use_utf_8_for_pipes
from virgule.cli.help import PlainCommand
from virgule.errors import VirguleError

app = typer.Typer(
    help="Transcribe, punctuate and correct speech, offline.\n\n"
    "`virgule FILE AUDIO` opens the editor, and both files may be left out. "
    "`virgule --demo` opens a sample interview.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"virgule {virgule.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def edit(
    file: Annotated[
        Path | None, typer.Argument(help="A transcript, a project or a folder.")
    ] = None,
    audio: Annotated[Path | None, typer.Argument(help="By default, the same name.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Open a sample interview.")] = False,
    encoding: options.Encoding = None,
) -> None:
    """Open the editor. The word `edit` may be left out."""
    paths = [path for path in (file, audio) if path]
    for path in paths:
        if not path.exists():
            raise VirguleError(f"{path}: no such file or command; see virgule --help")
    try:
        from virgule.ui.app import run
    except ImportError as error:
        raise VirguleError(f"the window cannot start: {error}; see docs/install.md") from error
    raise typer.Exit(run(paths, demo, encoding))


_COMMANDS: dict[str, Callable[..., None]] = {
    "transcribe": transcribe.transcribe,
    "restore": restore.restore,
    "check": check.check,
    "search": search.search,
    "convert": convert.convert,
    "align": align.align,
    "speakers": speakers.speakers,
    "learn": learn.learn,
    "eval": evaluate.evaluate,
    "train": train.train,
    "fit-trust": fit_trust.fit_trust,
}
_GROUPS = {"corrections": corrections.app, "models": models.app}
for _name, _command in _COMMANDS.items():
    app.command(_name)(_command)
for _name, _group in _GROUPS.items():
    app.add_typer(_group, name=_name)
for _group in (app, *_GROUPS.values()):
    for _registered in _group.registered_commands:
        _registered.cls = PlainCommand
_FIRST_WORDS = {*_COMMANDS, *_GROUPS, "edit", "-h", "--help", "--version"}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--sound-process"]:  # How the stand-alone app starts its player.
        from virgule.audio.sound_process import serve

        serve()
        return
    use_utf_8_for_pipes()
    # A transcript is a great many small tuples, which the collector would walk again and again.
    gc.set_threshold(50_000)
    if not arguments or arguments[0] not in _FIRST_WORDS:
        arguments.insert(0, "edit")
    try:
        app(arguments, prog_name="virgule")
    except VirguleError as error:
        say(str(error))
        sys.exit(1)
    except Exception as error:  # Python would print its message, which may hold the user's words.
        from virgule.error_log import describe

        say("something went wrong in Virgule; these details hold none of your text")
        print(describe(error), file=sys.stderr)
        sys.exit(1)
