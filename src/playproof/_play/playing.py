"""`play`: play a game, learn it, certify the run and publish it."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playproof._certify.certifying import finish
from playproof._errors import BadInput
from playproof._fresh_steps.grading import tried_afresh
from playproof._games.game import GameSource
from playproof._inputs import ModelFile, Place, model_source, open_game, read_source
from playproof._language.program import parse_model
from playproof._language.worker import new_worker, one_worker
from playproof._plan.guidance import Guidance
from playproof._play.author import Author
from playproof._play.model_player import ModelPlayer
from playproof._play.online import OneGameScorecard, Scorecard
from playproof._play.players import LEARNER, OwnAgent, OwnAgentPlayer, named_player
from playproof._play.session import Budget, Session
from playproof._progress import Progress, silent
from playproof._store import run as names
from playproof._store.folder import refuse_if_used
from playproof._store.summary import Summary


def play(
    game: Place | GameSource,
    out: Place,
    *,
    games: Place | None = None,
    model: Place | ModelFile | None = None,
    steer: Place | None = None,
    agent: OwnAgent | str | None = None,
    max_actions: int = 2000,
    max_seconds: float = 600,
    seed: int = 0,
    proof: bool = True,
    resume: bool = False,
    online: bool | Scorecard = False,
    progress: Progress = silent,
) -> Summary:
    """Play with the built-in learner, a given model or an agent. Every step is saved as it is made.

    `steer` names a file of hints for the search over the given model.
    With `resume`, a run that the same call began in `out` goes on from its last step. With `online`,
    the official service runs the game, on a scorecard of its own or on the one given.
    """
    budget = Budget(max_actions, max_seconds)
    if model is not None and agent is not None:
        raise BadInput("a play takes a model to plan with or an agent, but not both")
    if online and (resume or games is not None or not isinstance(game, str)):
        raise BadInput("an online play takes a game's id, and can't be resumed or use a folder of games")
    given = None if model is None else model_source(model)
    guidance = Guidance(None if steer is None else read_source(steer))
    if given is not None:
        guidance.steering_for(parse_model(given))
    elif steer is not None:
        raise BadInput("steering needs a model to plan with")
    with ExitStack() as stack:
        worker = stack.enter_context(new_worker())
        name, player = (
            _player(agent, seed, max_seconds)
            if given is None
            else ("planner", ModelPlayer(given, worker, guidance, max_seconds))
        )
        new_session = partial(Session, seed=seed, author=player, name=name, budget=budget, progress=progress)
        if online:
            refuse_if_used(Path(out))
            scorecard = online if isinstance(online, Scorecard) else stack.enter_context(OneGameScorecard())
            session = scorecard._session(str(game), new_session)
        else:
            session = new_session(open_game(game, games))
        folder, run = stack.enter_context(session.played(Path(out), resume=resume))
        worker.close()
        stack.enter_context(one_worker())
        to_prove = proof and run.model is not None and run.proof is None
        if to_prove and run.author == names.LEARNER and not online:
            run = tried_afresh(folder, run, session.source, progress)
        return finish(folder, run, proof=to_prove, progress=progress)


def _player(agent: OwnAgent | str | None, seed: int, seconds: float) -> tuple[str, Author]:
    if agent is None or isinstance(agent, str):
        name = LEARNER if agent is None else agent
        return name, named_player(name, seed, seconds)
    return type(agent).__name__, OwnAgentPlayer(agent, type(agent).__name__)
