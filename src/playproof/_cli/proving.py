"""`learn`, `check`, `certify`, `prove`, `challenge` and `verify`."""

import shlex
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    emit_run,
    live_progress,
    summary_text,
)
from playproof._errors import FalseClaim, Undecided

if TYPE_CHECKING:
    from playproof._challenge.challenging import ChallengeResult

app = typer.Typer()

_WRONG_STEPS_SHOWN = 20


@app.command()
def learn(
    record: RecordArgument,
    out: Out,
    game: RecordedGame = None,
    games: Games = None,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Learn a model from a recording, then certify and publish it."""
    with live_progress() as progress:
        summary = playproof.learn(record, out, game=game, games=games, proof=not no_proof, progress=progress)
    emit_run(summary, out, as_json=as_json)


@app.command()
def check(
    record: RecordArgument,
    model: Annotated[Path, typer.Option(metavar="FILE", help="The model to judge.")],
    game: RecordedGame = None,
    games: Games = None,
    as_json: AsJson = False,
) -> None:
    """Judge a model on every recorded step. Exits 1 if one is wrong."""
    with live_progress():
        result = playproof.check(record, model, game=game, games=games)
    lines = [
        f"{result.steps_right:,} of {result.steps:,} steps are right, "
        f"drawing {result.pixels_drawn:.2%} of pixels and {result.changed_pixels_drawn:.2%} of changed ones."
    ]
    for name, letters in result.verdicts.items():
        counts = [
            f"{letters.count(word[0])} {word}" for word in ("true", "false", "error") if word[0] in letters
        ]
        lines.append(f"  {name}: {', '.join(counts) or 'untested'}")
    lines += [f"First wrong: {result.first_wrong.message}"] if result.first_wrong else []
    emit(result, "\n".join(lines), as_json=as_json)
    raise typer.Exit(FalseClaim.exit_code if result.first_wrong else 0)


@app.command()
def certify(
    record: RecordArgument,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="The default is the run's own.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Without it, a run is certified in place.")
    ] = None,
    game: RecordedGame = None,
    games: Games = None,
    as_json: AsJson = False,
) -> None:
    """Certify and publish a model. Exits 1 if no level is certified."""
    with live_progress() as progress:
        summary = playproof.certify(record, model, out, game=game, games=games, progress=progress)
    emit_run(summary, out or record, as_json=as_json)
    raise typer.Exit(0 if summary.levels_certified else FalseClaim.exit_code)


@app.command()
def prove(
    run: RunArgument,
    level: Annotated[int, typer.Option(metavar="N", help="The level, counting from 1.")],
    screen: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new start for it: JSON or PNG.")
    ] = None,
    within: Annotated[
        int | None, typer.Option(metavar="N", help="Ask for a win in N actions or fewer.")
    ] = None,
    alter: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,W,H=FROM",
            help="Alter the start: fill the rectangle with a colour, or copy into it from X,Y. Repeatable.",
        ),
    ] = None,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Prove a level or screen winnable, unwinnable or solved in the fewest actions. Exits 3 if unknown."""
    with live_progress() as progress:
        result = playproof.prove(
            run, level, screen=screen, within=within, alter=alter or (), proof=not no_proof, progress=progress
        )
    verdict = f"no win within {within} actions" if result.verdict == "none_within" else result.verdict
    fewest = "" if result.minimum is None else f" in {result.minimum} actions and no fewer"
    scope = "" if result.verdict == "unknown" else f", {result.scope}"
    subject = "An altered screen of level" if screen or alter else "Level"
    lines = [f"{subject} {level}: {verdict}{fewest}{scope}.", result.reason]
    if no_proof and result.verdict != "unknown":
        lines.append(f"Not proved yet. The question is kept for: playproof certify {shlex.quote(str(run))}")
    else:
        lines.append(f"The level's grade: {result.grade}.")
    lines += [f"A win: {', '.join(map(str, result.actions))}"] if result.actions else []
    lines += [f"To settle it (`challenge` does): {result.experiment}"] if result.experiment else []
    rivals = [premise for premise in result.premises if premise.role == "rival"]
    for heading, premises in (
        ("It rests on:", [premise for premise in result.premises if premise not in rivals]),
        ("Rivals, or other readings of the record:", rivals),
    ):
        lines += [heading] * bool(premises)
        lines += [f"  {premise.name} ({premise.role}), {premise.evidence}" for premise in premises]
    lines += ["Lean checked:"] * bool(result.theorems) + [f"  {theorem}" for theorem in result.theorems]
    emit(result, "\n".join(lines), as_json=as_json)
    raise typer.Exit(Undecided.exit_code if result.verdict == "unknown" else 0)


@app.command()
def challenge(
    run: RunArgument,
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="The game that the run played.")],
    games: Games = None,
    random_steps: Annotated[int, typer.Option(metavar="N", help="How many to spread over the levels.")] = 300,
    compare_seconds: Annotated[
        float, typer.Option(metavar="S", help="CPU for comparing every state with the engine. 0 skips that.")
    ] = 30,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the experiments.")] = 0,
    measure_only: Annotated[
        bool, typer.Option("--measure-only", help="Only the random steps. The record and proof stay.")
    ] = False,
    no_proof: NoProof = False,
    as_json: AsJson = False,
) -> None:
    """Test the model's premises on the game. Exits 1 if a counterexample stays unexplained."""
    with live_progress() as progress:
        result = playproof.challenge(
            run,
            game,
            games=games,
            random_steps=random_steps,
            compare_seconds=compare_seconds,
            seed=seed,
            measure_only=measure_only,
            proof=not no_proof,
            progress=progress,
        )
    work = "The" if measure_only else f"{result.experiments} experiments and the"
    lines = [f"{work} random steps took {result.actions:,} unscored actions."]
    lines += [f"Counterexample: {found.message}" for found in result.counterexamples]
    lines += ["No counterexample."] * (not result.counterexamples and not result.wrong_steps)
    lines += [
        f"The rival {name}, another reading of the record, is refuted. Theorems need no longer cover it."
        for name in result.rivals_refuted
    ]
    lines += ["The built-in learner repaired the model."] * result.repaired
    lines += ["The model does not explain the new plays."] * (not result.explained)
    lines += [
        f"Level {at.level} against the engine: {at.comparison.reason} ({at.comparison.states:,} states)."
        for at in result.by_level
        if at.comparison
    ]
    lines += _fresh_steps_text(result, run)
    emit(result, "\n".join([*lines, summary_text(result.summary)]), as_json=as_json)
    raise typer.Exit(0 if result.explained else FalseClaim.exit_code)


def _fresh_steps_text(result: "ChallengeResult", run: Path) -> list[str]:
    from playproof._fresh_steps.wrong_steps import WRONG_STEPS

    steps, right, changing = result.random_steps, result.random_steps_right, result.random_steps_changing
    lines = [f"{right} of {steps} unseen random steps were predicted; {changing} of them changed the board."]
    if steps:
        lines.append(f"That is {right * 1000 // steps / 10}% right and {changing * 100 // steps}% changing.")
        lines += [
            f"  Level {at.level}: {at.right} of {at.steps} right, {at.changing} changing; "
            f"resets {at.resets}, undos {at.undos}, losses {at.losses}"
            for at in result.by_level
        ]
    if wrong := result.wrong_steps:
        file = shlex.quote(str(run / WRONG_STEPS))
        lines.append(f"Wrong steps, from this challenge or an earlier one, are kept in {file}:")
        lines += [f"  {found.message}" for found in wrong[:_WRONG_STEPS_SHOWN]]
        lines += [f"  ... --json lists all {len(wrong)}."] * (len(wrong) > _WRONG_STEPS_SHOWN)
        lines += [
            f"See one: playproof look {file} changes model --play {wrong[0].play} --step {wrong[0].step} "
            f"--model {shlex.quote(str(run / 'model.py'))}",
            f"Try a mended model on them all: playproof check {file} --model FILE",
        ]
    return lines


@app.command()
def verify(
    archive: Annotated[
        Path, typer.Argument(metavar="ARCHIVE", help="An archive.zip, its unzipped folder, or a run folder.")
    ],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Also replay the actions on it.")
    ] = None,
    games: Games = None,
    as_json: AsJson = False,
) -> None:
    """Re-check an archive from its data alone. Exits 1 if anything in it is false."""
    with live_progress() as progress:
        result = playproof.verify(archive, game=game, games=games, progress=progress)
    lines = [
        summary_text(result.summary),
        f"Verified: {len(result.theorems)} theorems. Lean took {result.cpu_seconds:.1f} s of CPU and "
        f"{result.peak_megabytes:,} MB. Axioms: {', '.join(result.axioms) or 'none'}.",
    ]
    if not result.lean_compared:
        lines.append(
            "An older playproof wrote its Game.lean, which was not compared. The claims were proved afresh."
        )
    lines.append(
        "The game gives the recorded screens and outcomes."
        if result.replayed_on_game
        else "The record was not replayed on the game; --game does that."
    )
    exhaustive = [str(grade.level) for grade in result.summary.grades if grade.name == "exhaustive"]
    if exhaustive and result.replayed_on_game:
        lines.append(
            f"The grade exhaustive was earned again on the engine, for level {', '.join(exhaustive)}."
        )
    lines.append("Not checked, so only the publisher's word:")
    for file, entries in groupby(sorted(result.publishers_word), key=lambda entry: entry.partition(": ")[0]):
        lines.append(f"  {file}: {'; '.join(entry.partition(': ')[2] for entry in entries)}")
    emit(result, "\n".join(lines), as_json=as_json)
