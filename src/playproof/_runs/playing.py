"""`play`: play a game, learn it, certify the run and publish it."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from playproof._errors import BadInput, PlayproofError
from playproof._games.game import Game, GameSource
from playproof._games.replay import first_difference
from playproof._language.worker import new_worker
from playproof._learn import Learner
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Action, Play, Record
from playproof._record.writing import RecordingWriter
from playproof._runs.certifying import finish
from playproof._runs.inputs import ModelFile, Place, model_source, open_game
from playproof._runs.model_player import ModelPlayer
from playproof._runs.progress import Progress, silent
from playproof._store import run as names
from playproof._store.folder import RunFolder, refuse_if_used
from playproof._store.run import About, Run
from playproof._store.summary import Summary


class Player(Protocol):
    status: str

    def choose(self, play: Play) -> Action | None: ...


@dataclass(frozen=True)
class _Budget:
    actions: int
    deadline: float


def play(
    game: Place | GameSource,
    out: Place,
    *,
    games: Place | None = None,
    model: Place | ModelFile | None = None,
    max_actions: int = 2000,
    max_seconds: float = 600,
    seed: int = 0,
    proof: bool = True,
    progress: Progress = silent,
) -> Summary:
    """Play with the built-in learner, or by planning with a given model. Every step is saved as it is made."""
    if not 0 <= max_actions <= MAX_STEPS or not max_seconds > 0:
        raise BadInput(f"a play needs a limit of 0 to {MAX_STEPS:,} actions, and of more than 0 seconds")
    source, path = open_game(game, games), Path(out)
    given = None if model is None else model_source(model)
    refuse_if_used(path)
    about = About(source.id, names.LEARNER if given is None else names.GIVEN, seed, source.baselines)
    with ExitStack() as stack:
        live = stack.enter_context(source.start(seed))
        folder = stack.enter_context(RunFolder.create(path, about))
        if given is not None:
            folder.save_model(given)
        writer = stack.enter_context(RecordingWriter.create(path / names.RECORDING, source.id, live.opening))
        player = (
            Learner(seed, max_seconds)
            if given is None
            else ModelPlayer(given, stack.enter_context(new_worker()))
        )
        try:
            stopped = _play_on(
                live, writer, player, _Budget(max_actions, time.monotonic() + max_seconds), progress
            )
            if difference := first_difference(source, seed, writer.play):
                raise BadInput(
                    f"{source.id} is not deterministic: given the same actions again, {difference}"
                )
        except (PlayproofError, KeyboardInterrupt) as error:
            cause = str(error) or "interrupted"
            with suppress(PlayproofError):  # The disk may be full, or the model may be the cause.
                finish(
                    folder, _saved(folder, about, writer.play, player, given, cause, study=False), proof=False
                )
            raise BadInput(
                f"{cause}\nThe {len(writer.play.steps):,} steps played are saved in {path}"
            ) from None
        progress("Writing the model")
        run = _saved(folder, about, writer.play, player, given, stopped, study=True)
        return finish(folder, run, proof=proof, progress=progress)


def _play_on(game: Game, writer: RecordingWriter, player: Player, budget: _Budget, progress: Progress) -> str:
    """Why it stopped."""
    while (latest := writer.play.latest).state != "WIN":
        count = len(writer.play.steps)
        if count >= budget.actions:
            return "the limit on actions was reached"
        if time.monotonic() > budget.deadline:
            return "the limit on time was reached"
        if (action := player.choose(writer.play)) is None:
            return player.status or "the player gave up"
        progress(
            f"Level {latest.levels_completed + 1} of {latest.win_levels}: action {count + 1}, {player.status}"
        )
        writer.append(action, game.act(action))
    return "the game was won"


def _saved(
    folder: RunFolder,
    about: About,
    play: Play,
    player: Player,
    given: str | None,
    stopped: str,
    *,
    study: bool,
) -> Run:
    run = Run(replace(about, facts=about.facts | {"stopped": stopped}), Record(about.game, (play,)), given)
    if isinstance(player, Learner):
        if study:
            player.study(run.record)
        run = replace(run, model=player.source(), book=player.book())
        folder.save_model(player.source())
        folder.save_book(run.book)
    folder.save_about(run.about)
    return run
