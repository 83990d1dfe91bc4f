"""`audit`."""

import re
from pathlib import Path
from typing import Annotated

import typer

import playproof
from playproof._cli.output import AsJson, Games, emit, live_progress
from playproof._errors import BadInput

app = typer.Typer()


@app.command()
def audit(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A game's file, folder or id, or a folder of games.")
    ],
    games: Games = None,
    level: Annotated[int | None, typer.Option(metavar="N", help="Only this level.")] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="CPU for each level.")] = 60,
    first_win: Annotated[
        bool, typer.Option("--first-win", help="Stop a level's search at any win, even if not the shortest.")
    ] = False,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ACTION", help="Also try to win without this action: 1 to 7, or click. Repeatable."
        ),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The rules as intended, to compare with the engine.")
    ] = None,
    expect: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Hold verdicts and minima to this file.")
    ] = None,
    write_expect: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the file that --expect reads.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder for the report page.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The game's seed.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Games at once. The default is one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Audit on this Dask cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Tell a game's author what is wrong with its levels."""
    from playproof._audit.report import PAGE
    from playproof._audit.wording import as_text

    with live_progress() as progress:
        result = playproof.audit(
            game,
            games=games,
            level=level,
            seconds=seconds,
            first_win=first_win,
            without=[_action_id(word) for text in without or () for word in text.split(",")],
            model=model,
            expect=expect,
            write_expect=write_expect,
            out=out,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    lines = [as_text(result), *([f"The report: {(out / PAGE).absolute()}"] if out else [])]
    if result.run:
        lines.append(f"For Lean's theorems: playproof certify {result.run}")
    emit(result, "\n".join(lines), as_json=as_json)
    raise typer.Exit(result.exit_code)


def _action_id(word: str) -> int:
    if not (found := re.fullmatch(r"(?:action)?([1-7])|clicks?", word.strip().lower())):
        raise BadInput(f"--without takes an action from 1 to 7, or click, not {word!r:.40}")
    return int(found[1] or 6)
