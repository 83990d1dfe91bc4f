"""`demo` and `play`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

import playproof
from playproof._cli.output import AsJson, Games, NoProof, Out, emit_run, live_progress

app = typer.Typer()

_DEMO_GAME = "lanterns"


@app.command()
def demo(
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="The default is runs/demo-N.")] = None,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Play, learn, certify and publish a practice game."""
    out = out or next(path for number in count(1) if not (path := Path("runs", f"demo-{number}")).exists())
    with live_progress() as progress:
        summary = playproof.play(_DEMO_GAME, out, proof=not no_proof, progress=progress)
    emit_run(summary, out, as_json=as_json)


@app.command()
def play(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A practice game, a game's .py or folder, or an id under --games."
        ),
    ],
    out: Out,
    games: Games = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plan with this model, and learn none.")
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Record this agent instead: explorer, random, or module:factory."),
    ] = None,
    max_actions: Annotated[
        int, typer.Option(metavar="N", help="Stop playing after this many actions.")
    ] = 2000,
    max_seconds: Annotated[float, typer.Option(metavar="S", help="Stop playing after this long.")] = 600,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the learner, and the game if it takes one.")
    ] = 0,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run that this command began in --out.")
    ] = False,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Play a game, learn its rules, then certify and publish the run."""
    with live_progress() as progress:
        summary = playproof.play(
            game,
            out,
            games=games,
            model=model,
            agent=agent,
            max_actions=max_actions,
            max_seconds=max_seconds,
            seed=seed,
            resume=resume,
            proof=not no_proof,
            progress=progress,
        )
    emit_run(summary, out, as_json=as_json)
