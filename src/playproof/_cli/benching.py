"""`bench`."""

import re
from pathlib import Path
from typing import Annotated

import typer

import playproof
from playproof._cli.output import AsJson, Games, emit, live_progress
from playproof._errors import BadInput

app = typer.Typer()

_SEEDS = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_MOST_SEEDS = 10_000


@app.command()
def bench(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new or empty folder for the runs and the results.")
    ],
    game: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Games, or folders of them. The default is all under --games, or else the practice games.",
        ),
    ] = None,
    games: Games = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="learner, explorer, random or module:factory. Repeatable; by default, those three.",
        ),
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="LIST", help="Such as 0-2 or 0,5,7.")] = "0",
    max_actions: Annotated[int, typer.Option(metavar="N", help="Actions for each play.")] = 2000,
    max_seconds: Annotated[
        float, typer.Option(metavar="S", help="The player's CPU for each play. Lean's is left out.")
    ] = 180,
    max_megabytes: Annotated[int, typer.Option(metavar="MB", help="Memory for each play.")] = 2048,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Plays at once. The default is one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
    disguise: Annotated[
        bool, typer.Option("--disguise", help="Turn, recolour, re-key and rename each game.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the plays that --out already holds.")
    ] = False,
    no_proof: Annotated[bool, typer.Option("--no-proof", help="Leave Lean out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare agents over games and seeds."""
    from playproof._bench.benching import PLOT
    from playproof._bench.table import as_text
    from playproof._play.players import BUILT_IN

    with live_progress() as progress:
        result = playproof.bench(
            game or (),
            out,
            games=games,
            agents=agent or BUILT_IN,
            seeds=_listed(seeds),
            max_actions=max_actions,
            max_seconds=max_seconds,
            max_megabytes=max_megabytes,
            proof=not no_proof,
            disguise=disguise,
            jobs=jobs,
            scheduler=scheduler,
            resume=resume,
            progress=progress,
        )
    emit(result, f"{as_text(result)}\n\nThe plot: {(out / PLOT).absolute()}", as_json=as_json)


def _listed(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        found = _SEEDS.fullmatch(part.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= _MOST_SEEDS:
            raise BadInput(
                f"--seeds takes up to {_MOST_SEEDS:,} numbers, such as 0-2 or 0,5,7, not {text!r:.80}"
            )
        seeds += span
    return seeds
