"""`publish`."""

from pathlib import Path
from typing import Annotated

import typer

import playproof
from playproof._cli.output import AsJson, Games, RecordedGame, emit, live_progress

app = typer.Typer()


@app.command()
def publish(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="Run folders. With --out, also archives and recordings."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add them to a site there, and leave the runs alone.")
    ] = None,
    gif: Annotated[bool, typer.Option("--gif", help="Also write replay.gif beside each page.")] = False,
    game: RecordedGame = None,
    games: Games = None,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Words to show beside these runs' scores on the site.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rewrite each run's page, or add the runs to a static site that compares them."""
    with live_progress() as progress:
        result = playproof.publish(
            *runs, out=out, gif=gif, game=game, games=games, note=note, progress=progress
        )
    lines = [f"The page: {page}" for page in result.pages] + [f"The GIF: {path}" for path in result.gifs]
    lines += [f"The gallery: {result.index}"] if result.index else []
    emit(result, "\n".join(lines), as_json=as_json)
