"""`virgule models`."""

import json
from datetime import datetime
from typing import Annotated, Any

import typer

from virgule.cli.console import emit, say
from virgule.cli.options import Profile
from virgule.errors import VirguleError

app = typer.Typer(help="Language packs, learned versions and profiles.", no_args_is_help=True)

OneLanguage = Annotated[str | None, typer.Option(help="A code such as en. By default, all.")]


@app.command("list")
def list_models(
    profile: Profile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List each pack and its learned versions. A star marks what is in use."""
    from virgule.learning.profiles import profile_named
    from virgule.learning.summary import models
    from virgule.suggest.packs.pack import installed_packs

    profile, rows = profile_named(profile), list[dict[str, Any]]()
    for code, pack in sorted(installed_packs().items()):
        for model in models(pack, profile):
            name, kind, about = code, "base", f"{pack.name} pack {pack.id}"
            if version := model.version:
                name, kind = f"{code}-{version.number}", version.kind
                learned = f"{datetime.fromtimestamp(version.time):%Y-%m-%d %H:%M}"
                about = f"{learned}, from {version.words:,} words. {model.record}"
            rows.append({"name": name, "kind": kind, "in_use": model.in_use, "about": about})
    if as_json:
        emit(json.dumps(rows, indent=2) + "\n")
        return
    emit(f"Profile: {profile}\n")
    for row in rows:
        emit(f"{'*' if row['in_use'] else ' '} {row['name']:6} {row['kind']:5}  {row['about']}\n")


@app.command()
def use(
    name: Annotated[str, typer.Argument(help="As listed: en-2, or en for the pack itself.")],
    profile: Profile = None,
) -> None:
    """Go back, or forward, to a version."""
    from virgule.learning.profiles import profile_named
    from virgule.learning.versions import Shelf
    from virgule.suggest.packs.pack import installed_packs

    for code, pack in installed_packs().items():
        shelf = Shelf.of(profile_named(profile), code)
        versions = {f"{code}-{version.number}": version for version in shelf.versions()}
        if name in (code, pack.id, *versions):
            shelf.use(version := versions.get(name))
            earlier = version is not None and version.base != pack.id
            but = ", for its terms alone, as it was learned on an earlier pack" * earlier
            say(f"{pack.name}: {name} is in use{but}")
            return
    raise VirguleError(f"there is no model {name!r}; see virgule models list")


@app.command()
def reset(language: OneLanguage = None, profile: Profile = None) -> None:
    """Use the packs as they were shipped. The versions and your corrections stay."""
    from virgule.learning.profiles import profile_named
    from virgule.learning.versions import Shelf
    from virgule.suggest.packs.choice import NoPackError, language_code
    from virgule.suggest.packs.pack import installed_packs

    packs = installed_packs()
    for code in [language_code(language, packs)] if language else packs:
        if code not in packs:
            raise NoPackError(code)
        if (shelf := Shelf.of(profile_named(profile), code)).current():
            shelf.use(None)
    say("the base model is in use")


@app.command("profile")
def choose_profile(
    name: Annotated[str | None, typer.Argument(help="It is made if it is new.")] = None,
) -> None:
    """Make a profile the active one, or list them."""
    from virgule.learning.profiles import LearningPreferences, activate

    if name is not None:
        activate(name)
    preferences = LearningPreferences.load()
    for each in preferences.profiles:
        emit(f"{'*' if each == preferences.profile else ' '} {each}\n")
