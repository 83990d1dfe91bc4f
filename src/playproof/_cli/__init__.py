"""The command line: thin commands over the public API. Each imports what it needs only when it runs."""

import sys

import typer

from playproof._cli import benching, doctor, games, playing, proving, publishing, workbench
from playproof._cli.output import fail
from playproof._errors import BadInput, PlayproofError

app = typer.Typer(
    help="Learn the rules of an ARC-AGI-3 game by playing it, win by planning, and have Lean certify "
    "the run.\n\nExit codes: 0 done, 1 a claim is false, 2 bad input, 3 undecided, 4 Lean unavailable.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (playing, proving, publishing, workbench, benching, games, doctor):
    app.add_typer(commands.app)


def main() -> None:
    try:
        app(prog_name="playproof")
    except PlayproofError as error:
        fail(error, as_json="--json" in sys.argv)
    except OSError as error:
        fail(
            BadInput(f"{error.filename or 'the system'}: {error.strerror or error}"),
            as_json="--json" in sys.argv,
        )
