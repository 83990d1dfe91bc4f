"""Opens a workbench: on a new run, or on one that is under way."""

from dataclasses import dataclass
from pathlib import Path

from playproof._certify.certifying import replace_model
from playproof._errors import BadInput
from playproof._games.game import GameSource
from playproof._inputs import Place, open_game, open_record
from playproof._progress import Progress, silent
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import Play, Step
from playproof._workbench.table import Table
from playproof._workbench.tools import AUTHOR, Workbench

_DRAFT_SECONDS = 300


@dataclass(frozen=True, kw_only=True)
class Start:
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


def start(game: Place | GameSource, out: Place, how: Start, progress: Progress = silent) -> Workbench:
    source = open_game(game, how.games)
    if not 0 <= (how.draft or 0) <= MAX_STEPS:
        raise BadInput(f"a draft may take 0 to {MAX_STEPS:,} actions")
    steps = _steps_to_replay(how, source)
    table = (
        Table.open(Path(out)) if how.resume else Table.new(Path(out), source, how.author or AUTHOR, how.seed)
    )
    try:
        table.use(source, game, how.games)
        # A gate that was ever off stays off, so that the summary never hides it.
        table.state_facts(gate=how.gate and table.run.about.facts.get("gate") is not False)
        _replay(table, steps, progress)
        if how.draft is not None:
            _draft(table, how.draft, progress)
    except BaseException:
        table.close()
        raise
    return Workbench(table, how.author, progress)


def reopen(run: Place, progress: Progress = silent) -> Workbench:
    return Workbench(Table.open(Path(run)), None, progress)


def _steps_to_replay(how: Start, source: GameSource) -> tuple[Step, ...]:
    if how.replay is None:
        if how.to_step is not None or how.to_level is not None:
            raise BadInput("a step or level to start at needs a record to replay")
        return ()
    if how.resume:
        raise BadInput("a record can be replayed only into a new run")
    if Path(how.replay).suffix == ".py":  # The reader's error would quote a line of it.
        raise BadInput(f"{how.replay} is a program, not a record")
    play: Play = open_record(how.replay, source).record.plays[0]
    if not 0 <= (how.to_step or 0) <= len(play.steps):
        raise BadInput(f"{how.replay} has steps 0 to {len(play.steps):,}")
    if how.to_level is not None and not 1 <= how.to_level <= len(play.visits):
        raise BadInput(f"{how.replay} reaches levels 1 to {len(play.visits)}")
    return tuple(
        step for step in play.steps[: how.to_step] if how.to_level is None or step.level < how.to_level
    )


def _replay(table: Table, steps: tuple[Step, ...], progress: Progress) -> None:
    for recorded in steps:
        progress(f"Replaying: action {recorded.number:,} of {len(steps):,}")
        step = table.send(recorded.action)
        table.state_facts(replayed_actions=step.number)
        if step.after.screen != recorded.after.screen:
            raise BadInput(
                f"the game departs from the record at step {step.number}, where the run now stands"
            )


def _draft(table: Table, actions: int, progress: Progress) -> None:
    from playproof._learn import Learner

    learner, before = Learner(table.run.about.seed, _DRAFT_SECONDS), len(table.play.steps)
    for _ in range(actions):
        if table.play.latest.state == "WIN" or (action := learner.choose(table.play)) is None:
            break
        progress(f"Drafting: action {table.send(action).number:,}, {learner.status}")
    learner.study(table.run.record)
    table.run = replace_model(table.folder, table.run, learner.source(), table.run.about.author)
    table.enter(list(learner.book().entries), learner.book().surprises)
    table.note_booked()
    table.state_facts(draft_actions=len(table.play.steps) - before)
