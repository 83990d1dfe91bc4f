"""The command line: thin commands over the public API. Each imports what it needs only when it runs."""

import sys

from playproof._cli.background import answer_from_background
from playproof._cli.streams import outlive_readers


def main() -> None:
    outlive_readers()
    if (code := answer_from_background(sys.argv[1:])) is not None:
        sys.exit(code)
    from playproof._cli.commands import run_command

    run_command(sys.argv[1:])
