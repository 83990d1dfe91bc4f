"""All the commands, and how one ends."""

from collections.abc import Callable
from functools import cache
from typing import Annotated

import typer

from playproof._cli import (
    auditing,
    benching,
    doctor,
    gallery,
    games,
    playing,
    proving,
    publishing,
    skill,
    workbench,
)
from playproof._cli.output import fail
from playproof._errors import BadInput, PlayproofError
from playproof._installation import installed_version, require_posix

app = typer.Typer(
    help="Learn the rules of an ARC-AGI-3 game by playing it, win by planning, and have Lean certify "
    "the run.\n\nExit codes: 0 done, 1 a claim is false, 2 bad input, 3 undecided, 4 Lean unavailable.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (playing, proving, publishing, gallery, workbench, skill, auditing, benching, games, doctor):
    app.add_typer(commands.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"playproof {installed_version('playproof') or '(not installed)'}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    require_posix()


def run_command(arguments: list[str]) -> None:
    """Ends with `SystemExit`."""
    try:
        _parser()(arguments, prog_name="playproof")
    except PlayproofError as error:
        fail(error, as_json="--json" in arguments)
    except OSError as error:
        fail(
            BadInput(f"{error.filename or 'the system'}: {error.strerror or error}"),
            as_json="--json" in arguments,
        )


@cache
def _parser() -> Callable[..., object]:
    return typer.main.get_command(app)
