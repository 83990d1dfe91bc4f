"""The workbench's verbs. Each opens the run folder, uses one tool and closes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import playproof
from playproof._cli.output import (
    AsJson,
    Games,
    NoProof,
    Out,
    RecordArgument,
    RecordedGame,
    RunArgument,
    emit,
    live_progress,
    place_lines,
    summary_text,
)
from playproof._errors import BadInput

if TYPE_CHECKING:
    from playproof._workbench.kept_run import KeptRun
    from playproof._workbench.reply import Reply
    from playproof._workbench.tools import Tools

app = typer.Typer()
kept_run: "ContextVar[KeptRun | None]" = ContextVar("kept_run", default=None)
"""In the background process, the run that each command names."""


def _number(help: str) -> Any:
    return typer.Option(metavar="N", help=help)


AtStep = Annotated[int | None, _number("After this step; 0 is the opening. The default is the last.")]
AtLevel = Annotated[int | None, _number("At the opening of this level.")]
AtFrame = Annotated[int | None, _number("One frame of the step's animation.")]
Png = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the picture as an image.")]
Actions = Annotated[
    list[str],
    typer.Argument(
        metavar="ACTION...",
        help="As in `1 4x3 6,10,20 reset`; `{SNIPPET}` to click the box that the model's code gives; "
        "`plan` for the last plan; `rest` for what the last batch left.",
    ),
]

_STOP_CODES = {"surprise": 10, "won": 11, "lost": 12, "refused": 13, "revealed": 14}


@app.command()
def guide(
    part: Annotated[int | None, _number("Only this part, which is under 10 KB.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the guide to the model language, and its library."""
    from playproof._workbench.guide import guide
    from playproof._workbench.guide_parts import guide_part

    text = guide() if part is None else guide_part(guide(), part)
    emit({"text": text}, text, as_json=as_json)


@app.command()
def start(
    game: Annotated[str, typer.Argument(metavar="GAME", help="As for `play`.")],
    out: Out,
    games: Games = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run that is in the folder.")
    ] = False,
    replay: Annotated[
        Path | None,
        typer.Option("--from", metavar="RECORD", help="First send its actions, which are charged."),
    ] = None,
    to_step: Annotated[int | None, _number("With --from: stop after this step.")] = None,
    to_level: Annotated[int | None, _number("With --from: stop when this level opens.")] = None,
    draft: Annotated[
        int | None, _number("Let the built-in learner send up to N actions and leave its model.")
    ] = None,
    no_gate: Annotated[bool, typer.Option("--no-gate", help="Act even while the model is refuted.")] = False,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who the summary says wrote the model.")
    ] = None,
    seed: Annotated[int, _number("Seeds the game, if it takes one.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Start a game whose model you write yourself, with look, act, write, plan and finish."""
    from playproof._workbench import starting

    options = starting.StartOptions(
        games=games,
        resume=resume,
        gate=not no_gate,
        author=author,
        seed=seed,
        replay=replay,
        to_step=to_step,
        to_level=to_level,
        draft=draft,
    )
    with live_progress() as progress, starting.start(game, out, options, progress) as bench:
        reply = bench.status()
    _show(reply, as_json)


@app.command()
def look(
    record: RecordArgument,
    show: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[VIEW]...",
            help="screen (the default), tiles, world, objects, changes, motion, animation, history, model, "
            "source or book.",
        ),
    ] = None,
    step: AtStep = None,
    level: AtLevel = None,
    frame: AtFrame = None,
    region: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Only this part of the screen.")
    ] = None,
    tile: Annotated[
        str | None,
        typer.Option(metavar="SIZE[,X,Y]", help="The grid of `tiles` and `world`, if not as found."),
    ] = None,
    png: Png = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The model for the view `model`.")
    ] = None,
    play: Annotated[int, _number("Which of the record's plays.")] = 1,
    game: RecordedGame = None,
    games: Games = None,
    as_json: AsJson = False,
) -> None:
    """Look at any step of a run or a recording."""
    from playproof._inputs import model_source, open_record
    from playproof._language.worker import one_worker
    from playproof._workbench import looking

    views = _with_png(show or (["model"] if model else [] if png else ["screen"]), png)
    request, kept = looking.ViewRequest(views, step, level, frame, region, tile, play), kept_run.get()
    with live_progress(), kept.worker() if kept else one_worker():
        in_memory = kept.snapshot() if kept and game is None else None
        run, present = in_memory or (open_record(record, game, games), None)
        if model:
            run, present = replace(run, model=model_source(model)), None
        reply = looking.look(run, request, present)
    _show(reply, as_json, png)


@app.command()
def act(
    run: RunArgument,
    actions: Actions,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Exit 10 at a surprise, 11 at a win with actions left, 12 at a loss, 13 if the game refuses "
            "a later action, and 14 if more of the world was revealed.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Send actions until the first surprise, level change or loss. Exits 1 if the gate was closed."""
    reply = _call(run, "act", " ".join(actions))
    why = reply.data["stopped"]
    if strict and why and (why != "won" or reply.data["rest"]):
        reply = replace(reply, exit_code=_STOP_CODES[str(why)])
    _show(reply, as_json)


@app.command()
def predict(
    run: RunArgument,
    actions: Actions,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VIEW", help="Show the end as state, screen, tiles or changes. It can be repeated."
        ),
    ] = None,
    step: AtStep = None,
    level: AtLevel = None,
    png: Png = None,
    as_json: AsJson = False,
) -> None:
    """A dry run: play actions on the model alone, at no cost in the game."""
    _show(_call(run, "predict", " ".join(actions), _with_png(show or [], png), step, level), as_json, png)


@app.command("eval")
def evaluate(
    run: RunArgument,
    code: Annotated[str, typer.Argument(metavar="CODE", help="Lines that end with an expression.")],
    step: AtStep = None,
    level: AtLevel = None,
    frame: AtFrame = None,
    as_json: AsJson = False,
) -> None:
    """Evaluate a snippet of the model language at any recorded moment.

    It sees the library, the model, and screen, previous, frames, action, level, board, state and before.
    """
    _show(_call(run, "eval", code, step, level, frame), as_json)


@app.command()
def write(
    run: RunArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The model.")],
    why: Annotated[str, typer.Option(metavar="TEXT", help="Your reason, for the concept book.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make a model the run's, and check it. Exits 1 if it is wrong on a step."""
    from playproof._inputs import model_source

    _show(_call(run, "write", model_source(file), why), as_json)


@app.command()
def plan(
    run: RunArgument,
    seconds: Annotated[float, typer.Option(metavar="S", help="The longest wait for an answer.")] = 30,
    steer: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Candidate moves, a distance or subgoals.")
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="IDS", help="Try only these action ids, as in 1,2,3,4.")
    ] = None,
    order: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this order: breadth, best, novelty or beam.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Search the model for a win of this level. Exits 1 if there is none, and 3 if time runs out."""
    from playproof._inputs import read_source

    words = None if only is None else only.replace(",", " ").split()
    if words and not all(word.isdecimal() and len(word) == 1 for word in words):
        raise BadInput("--only takes action ids, as in 1,2,3,4")
    ids = None if words is None else tuple(map(int, words))
    steering = None if steer is None else read_source(steer)
    _show(_call(run, "plan", seconds, steering, ids, order), as_json)


@app.command()
def simplify(
    run: RunArgument,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A rewrite to put in the model's place.")
    ] = None,
    seed: Annotated[int, _number("Seeds the corrupted steps.")] = 0,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Drop the rules that add nothing, or offer a rewrite. Exits 1 if the rewrite says less."""
    with live_progress() as progress:
        result = playproof.simplify(run, model, seed=seed, proof=not no_proof, progress=progress)
    emit(result, str(result), as_json=as_json)


@app.command()
def finish(run: RunArgument, no_proof: NoProof = False, as_json: AsJson = False) -> None:
    """Certify and publish a run as it stands. It can still go on afterwards."""
    from playproof._workbench.wording import open_minima_lines

    with _reopened(run) as bench:
        summary = bench.publish(proof=not no_proof)
        reasons = bench.open_minima(summary)
    text = "\n".join([summary_text(summary), *open_minima_lines(reasons), *place_lines(run)])
    emit(vars(summary) | {"open_minima": reasons}, text, as_json=as_json)


@app.command()
def mcp(games: Games = None) -> None:
    """Serve the workbench to an agent, by the Model Context Protocol on standard input and output."""
    from playproof._installation import needing

    with needing("mcp"):
        from playproof._workbench.server import serve
    serve(games)


@contextmanager
def _reopened(run: Path) -> Iterator["Tools"]:
    from playproof._language.worker import one_worker
    from playproof._workbench.starting import reopen

    if kept := kept_run.get():
        with live_progress(), kept.locked() as bench:
            yield bench
    else:
        with live_progress() as progress, one_worker(), reopen(run, progress) as bench:
            yield bench


def _call(run: Path, verb: str, *arguments: object) -> "Reply":
    with _reopened(run) as bench:
        reply: Reply = getattr(bench, verb)(*arguments)
    return reply


def _with_png(views: list[str], png: Path | None) -> tuple[str, ...]:
    if "png" in views and not png:
        raise BadInput("an image needs a file: give --png FILE")
    return (*views, *["png"] * bool(png))


def _show(reply: "Reply", as_json: bool, png: Path | None = None) -> None:
    if png and reply.png:
        png.write_bytes(reply.png)
    emit(reply.data | {"text": reply.text}, reply.text, as_json=as_json)
    raise typer.Exit(reply.exit_code)
