"""`play`: play a game, learn it, certify the run and publish it."""

from pathlib import Path

from playproof._errors import BadInput
from playproof._games.game import GameSource
from playproof._language.worker import new_worker
from playproof._runs.certifying import finish
from playproof._runs.inputs import ModelFile, Place, model_source, open_game
from playproof._runs.model_player import ModelPlayer
from playproof._runs.players import LEARNER, Guest, OwnAgent, Player, named_player
from playproof._runs.progress import Progress, silent
from playproof._runs.session import Budget, Session
from playproof._store.summary import Summary


def play(
    game: Place | GameSource,
    out: Place,
    *,
    games: Place | None = None,
    model: Place | ModelFile | None = None,
    agent: OwnAgent | str | None = None,
    max_actions: int = 2000,
    max_seconds: float = 600,
    seed: int = 0,
    proof: bool = True,
    resume: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Play with the built-in learner, a given model or an agent. Every step is saved as it is made.

    With `resume`, a run that the same call began in `out` goes on from its last step.
    """
    budget = Budget(max_actions, max_seconds)
    if model is not None and agent is not None:
        raise BadInput("a play takes a model to plan with or an agent, but not both")
    source, given = open_game(game, games), None if model is None else model_source(model)
    with new_worker() as worker:
        player: Player
        if given is not None:
            name, player = "planner", ModelPlayer(given, worker)
        elif agent is None or isinstance(agent, str):
            name = LEARNER if agent is None else agent
            player = named_player(name, seed, max_seconds)
        else:
            name = type(agent).__name__
            player = Guest(agent, name)
        session = Session(source, seed, player, name, budget, given, progress=progress)
        with session.played(Path(out), resume=resume) as (folder, run):
            worker.close()
            to_prove = proof and run.model is not None and run.proof is None
            return finish(folder, run, proof=to_prove, progress=progress)
