"""Lists a command's arguments and options without the Python types that Typer would name."""

import re
from typing import Any

from typer.core import TyperCommand

_TYPE = re.compile(r" <(\S+)( range)?>$")
_PLACEHOLDERS = {"path": "PATH", "str": "TEXT", "int": "N", "float": "NUMBER"}


class PlainCommand(TyperCommand):
    """A command whose help names no Python types."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind, in_place_of_type in (("argument", ""), ("option", _placeholder)):
            params = (each for each in self.get_params(ctx) if each.param_type_name == kind)
            if records := list(filter(None, (each.get_help_record(ctx) for each in params))):
                with formatter.section(f"{kind.title()}s"):
                    formatter.write_dl([(_TYPE.sub(in_place_of_type, a), b) for a, b in records])


def _placeholder(found: re.Match[str]) -> str:
    """A list of choices stays as it is."""
    return f" {_PLACEHOLDERS.get(found[1], found[1])}"
