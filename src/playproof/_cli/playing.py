"""`demo` and `play`."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

import playproof
from playproof._cli.output import AsJson, Games, NoProof, Out, emit_run, live_progress
from playproof._errors import BadInput

app = typer.Typer()

ServiceUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="The service's address. The default is ARC_BASE_URL, or the official one."
    ),
]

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
    steer: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --model, steer the search with this file.")
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Record this agent instead: explorer, random, or module:factory."),
    ] = None,
    max_actions: Annotated[
        int, typer.Option(metavar="N", help="Stop playing after this many actions.")
    ] = 2000,
    max_seconds: Annotated[
        float | None, typer.Option(metavar="S", help="Stop playing after this long: 600, or 3600 with --llm.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the learner, and the game if it takes one.")
    ] = 0,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run that this command began in --out.")
    ] = False,
    online: Annotated[
        bool, typer.Option("--online", help="Play on the official service, with the key in ARC_API_KEY.")
    ] = False,
    competition: Annotated[
        bool, typer.Option("--competition", help="With --online, use competition mode.")
    ] = False,
    service: ServiceUrl = None,
    llm: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:MODEL", help="Have this language model play and write the model."),
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="With --llm, stop after this many: 5,000,000.")
    ] = None,
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="With --llm, stop at this cost.")
    ] = None,
    reasoning_effort: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="With --llm: none, minimal, low, medium, high, xhigh or max."),
    ] = None,
    max_reply_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="With --llm, the longest reply, reasoning included.")
    ] = None,
    no_gate: Annotated[
        bool, typer.Option("--no-gate", help="With --llm, let it act while its model is wrong.")
    ] = False,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Play a game, learn its rules, then certify and publish the run."""
    if llm is None and (no_gate or max_tokens is not None or max_cost is not None):
        raise BadInput("--max-tokens, --max-cost and --no-gate need --llm")
    if llm is None and (reasoning_effort is not None or max_reply_tokens is not None):
        raise BadInput("--reasoning-effort and --max-reply-tokens need --llm")
    if llm is not None and (online or model is not None or agent is not None):
        raise BadInput("--llm can't be used with --model, --agent or --online")
    if steer is not None and model is None:
        raise BadInput("--steer needs --model")
    if not online and (competition or service is not None):
        raise BadInput("--competition and --service need --online")
    options = _given(
        games=games,
        steer=steer,
        max_actions=max_actions,
        max_seconds=max_seconds,
        seed=seed,
        resume=resume,
        proof=not no_proof,
    )
    with live_progress() as progress, ExitStack() as stack:
        if online:
            from playproof._play.online import OneGameScorecard

            options["online"] = stack.enter_context(OneGameScorecard(url=service, competition=competition))
        try:
            if llm is None:
                summary = playproof.play(game, out, model=model, agent=agent, progress=progress, **options)
            else:
                from playproof._workbench.driver import play_with_llm

                options |= _given(max_tokens=max_tokens, max_cost=max_cost, gate=not no_gate)
                options |= _given(reasoning_effort=reasoning_effort, max_reply_tokens=max_reply_tokens)
                summary = play_with_llm(game, out, llm, progress=progress, **options)
        except KeyboardInterrupt as interrupt:
            advice = "" if online else "\nTo go on, give the same command with --resume"
            raise BadInput(f"{str(interrupt) or 'interrupted'}{advice}") from None
    emit_run(summary, out, as_json=as_json)


def _given(**options: object) -> dict[str, Any]:
    """The others keep the defaults of the function that they go to."""
    return {name: value for name, value in options.items() if value is not None}
