"""Opens a workbench: on a new run, or on one that is under way."""

from dataclasses import dataclass
from pathlib import Path

from playproof._errors import BadInput
from playproof._games.game import GameSource
from playproof._games.matching import departure
from playproof._inputs import Place, open_game, open_record
from playproof._progress import Progress, silent
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Play, Step
from playproof._store.facts import Facts
from playproof._workbench.bookkeeping import AUTHOR
from playproof._workbench.live_run import LiveRun
from playproof._workbench.tools import Tools

_DRAFT_SECONDS = 300


@dataclass(frozen=True, kw_only=True)
class StartOptions:
    """The actions of the record `replay` are sent first. Then the built-in learner may send `draft` more."""

    games: Place | None = None
    resume: bool = False
    gate: bool = True
    author: str | None = None
    seed: int = 0
    replay: Place | None = None
    to_step: int | None = None
    to_level: int | None = None
    draft: int | None = None


def start(game: Place | GameSource, out: Place, options: StartOptions, progress: Progress = silent) -> Tools:
    source = open_game(game, options.games)
    if not 0 <= (options.draft or 0) <= MAX_STEPS:
        raise BadInput(f"a draft may take 0 to {MAX_STEPS:,} actions")
    steps = _steps_to_replay(options, source)
    live = (
        LiveRun.open(Path(out))
        if options.resume
        else LiveRun.new(Path(out), source, options.author or AUTHOR, options.seed)
    )
    try:
        live.use(source, game, options.games)
        # A gate that was ever off stays off, so that the summary never hides it.
        live.state_facts(Facts(gate=options.gate and live.facts.gate))
        _replay(live, steps, progress)
        if options.draft is not None:
            _draft(live, options.draft, progress)
    except BaseException:
        live.close()
        raise
    return Tools(live, options.author, progress)


def reopen(run: Place, progress: Progress = silent) -> Tools:
    return Tools(LiveRun.open(Path(run)), None, progress)


def _steps_to_replay(options: StartOptions, source: GameSource) -> tuple[Step, ...]:
    if options.replay is None:
        if options.to_step is not None or options.to_level is not None:
            raise BadInput("a step or level to start at needs a record to replay")
        return ()
    if options.resume:
        raise BadInput("a record can be replayed only into a new run")
    if Path(options.replay).suffix == ".py":  # The reader's error would quote a line of it.
        raise BadInput(f"{options.replay} is a program, not a record")
    play: Play = open_record(options.replay, source, compare=False).record.plays[0]
    if not 0 <= (options.to_step or 0) <= len(play.steps):
        raise BadInput(f"{options.replay} has steps 0 to {len(play.steps):,}")
    if options.to_level is not None and not 1 <= options.to_level <= len(play.visits):
        raise BadInput(f"{options.replay} reaches levels 1 to {len(play.visits)}")
    return tuple(
        step
        for step in play.steps[: options.to_step]
        if options.to_level is None or step.level < options.to_level
    )


def _replay(live: LiveRun, steps: tuple[Step, ...], progress: Progress) -> None:
    for recorded in steps:
        progress(f"Replaying: action {recorded.number:,} of {len(steps):,}")
        step = live.send(recorded.action)
        live.state_facts(Facts(replayed_actions=step.number))
        if what := departure(step.after, recorded.after):
            raise BadInput(
                f"the game departs from the record at step {step.number}, where the run now stands: {what}"
            )


def _draft(live: LiveRun, actions: int, progress: Progress) -> None:
    from playproof._certify.certifying import replace_model
    from playproof._learn import Learner

    learner, before = Learner(live.run.about.seed, _DRAFT_SECONDS), len(live.play.steps)
    for _ in range(actions):
        if live.play.latest.state == "WIN" or (action := learner.choose(live.play)) is None:
            break
        progress(f"Drafting: action {live.send(action).number:,}, {learner.status}")
    learner.study(live.run.record)
    live.run = replace_model(live.folder, live.run, learner.source(), live.run.about.author)
    live.add_to_book(list(learner.book().entries), learner.book().surprises)
    live.mark_model_in_book()
    live.state_facts(Facts(draft_actions=len(live.play.steps) - before))
