"""`skill`."""

from pathlib import Path
from typing import Annotated

import typer

from playproof._cli.output import AsJson, emit

app = typer.Typer()


@app.command()
def skill(
    project: Annotated[Path, typer.Argument(metavar="[DIR]", help="The project's folder.")] = Path(),
    only_print: Annotated[bool, typer.Option("--print", help="Print the skill, and write nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write an agent skill and an AGENTS.md into a project. Files that are there are kept."""
    from playproof._workbench.instructions import SKILL
    from playproof._workbench.skill import install_skill, installation_text

    if only_print:
        emit({"text": SKILL}, SKILL, as_json=as_json)
    else:
        statuses = install_skill(project)
        emit({"files": statuses}, installation_text(project, statuses), as_json=as_json)
