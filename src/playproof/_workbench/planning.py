"""The `plan` verb."""

from dataclasses import dataclass, replace

from playproof._check import Wrong
from playproof._errors import BadInput, FalseClaim, Undecided
from playproof._language.model import load
from playproof._language.program import parse_model
from playproof._language.worker import in_worker
from playproof._plan import Found, Limits, OutOfBudget, Result, plan
from playproof._record.steps import RESET
from playproof._workbench.jobs import Position
from playproof._workbench.live_run import LiveRun
from playproof._workbench.looking import JOB_SECONDS
from playproof._workbench.reply import Reply, counted
from playproof._workbench.spelling import batch_text

_MOST_SECONDS = 600
_SUCCESSORS_A_SECOND = 200_000


@dataclass(frozen=True)
class PlanRequest:
    seconds: float

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= _MOST_SECONDS:
            raise BadInput(f"a plan may take more than 0 and up to {_MOST_SECONDS} seconds")


def plan_level(
    live: LiveRun, source: str, position: Position, first_wrong: Wrong | None, request: PlanRequest
) -> Reply:
    play, seconds = live.play, request.seconds
    if play.latest.state == "WIN" or parse_model(source).wins is None:
        raise BadInput(
            "the game is already won" if play.latest.state == "WIN" else "the model has no `@wins`"
        )
    limits = Limits(int(seconds * _SUCCESSORS_A_SECOND), seconds)
    results: list[Result] = []
    lost = play.latest.state == "GAME_OVER"
    for reset in [False] * (not lost) + [True] * (lost or not play.reset_would_restart):
        arguments = (source, position, play.latest.available_actions, reset, limits)
        results.append(result := in_worker(_search, *arguments, seconds=JOB_SECONDS + 4 * seconds))
        if isinstance(result, Found):
            live.save_notes(replace(live.notes, plan=result.actions))
            doubt = "\nThe model is wrong on the record, so this may fail." * bool(first_wrong)
            text = f"A win under the model in {counted(len(result.actions), 'action')}: "
            text += batch_text(result.actions)
            return Reply(text + doubt, {"result": "found", "actions": result.actions})
    if OutOfBudget() in results:
        text = "No win was found in time. Allow more seconds, or keep less in the state."
        return Reply(text, {"result": "out_of_budget", "actions": None}, exit_code=Undecided.exit_code)
    text = "The model can reach no win, even after a reset: a rule or the goal may be wrong."
    text += f"\nIt is wrong on the record, at {first_wrong}" * bool(first_wrong)
    return Reply(text, {"result": "exhausted", "actions": None}, exit_code=FalseClaim.exit_code)


def _search(source: str, position: Position, offered: tuple[int, ...], reset: bool, limits: Limits) -> Result:
    """A win from where the play stands, or from a reset. Runs in the worker."""
    model, (level, state) = load(source), position.now
    if reset:
        level, state = position.level, model.enter(*position.level, state)
    result = plan(model, level, state, offered, limits)
    return Found((RESET, *result.actions)) if reset and isinstance(result, Found) else result
