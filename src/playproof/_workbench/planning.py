"""The `plan` verb."""

import time
from dataclasses import dataclass, field, replace
from math import inf

from playproof._check import Wrong
from playproof._errors import BadInput, FalseClaim, Undecided
from playproof._language.model import load
from playproof._language.program import Program, parse_model
from playproof._language.worker import in_worker
from playproof._plan import Exhausted, Found, Limits, Statistics
from playproof._plan.guidance import Guidance
from playproof._plan.level import Attempt, plan_level_by, starts_of
from playproof._record.steps import Action, Play
from playproof._workbench.assessing import Position
from playproof._workbench.live_run import LiveRun
from playproof._workbench.reply import Reply, counted
from playproof._workbench.spelling import batch_text

_MOST_SECONDS = 600
# The search stops itself on time. This is for a step that never ends, in Python, where nothing can stop it.
_GRACE_SECONDS = 4
_FIELDS_SHOWN = 6


@dataclass(frozen=True)
class PlanRequest:
    """The wait is counted from when this is made."""

    seconds: float
    guidance: Guidance
    began: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= _MOST_SECONDS:
            raise BadInput(f"a plan may take more than 0 and up to {_MOST_SECONDS} seconds")


def plan_level(
    live: LiveRun, source: str, position: Position, first_wrong: Wrong | None, request: PlanRequest
) -> Reply:
    play, program, guidance = live.play, parse_model(source), request.guidance
    if play.latest.state == "WIN" or program.wins is None:
        raise BadInput(
            "the game is already won" if play.latest.state == "WIN" else "the model has no `@wins`"
        )
    guidance.check(program, play.latest.available_actions)
    deadline = request.began + request.seconds
    wait = round(max(deadline - time.monotonic(), 0)) + _GRACE_SECONDS
    try:
        attempt = in_worker(_search, source, position, _Standing.of(play), guidance, deadline, seconds=wait)
    except BadInput as error:
        if guidance.steering is None:
            raise
        raise BadInput(f"{error}. The steering runs with the model, so the fault may be there") from None
    if attempt.actions or isinstance(attempt.result, Found):
        live.save_notes(replace(live.notes, plan=attempt.actions))
    if isinstance(attempt.result, Found):
        return _success(attempt.result, program, first_wrong)
    return _failure(attempt, program, first_wrong)


@dataclass(frozen=True)
class _Standing:
    """What the search needs of a play, which is too large to send to the worker for that."""

    is_lost: bool
    reset_would_restart: bool
    offered: tuple[int, ...]

    @staticmethod
    def of(play: Play) -> "_Standing":
        latest = play.latest
        return _Standing(latest.state == "GAME_OVER", play.reset_would_restart, latest.available_actions)


def _search(source: str, position: Position, play: _Standing, guidance: Guidance, deadline: float) -> Attempt:
    """Runs in the worker."""
    model = load(source)
    may_reset = play.is_lost or not play.reset_would_restart
    starts = starts_of(model, position.level, position.now, may_go_on=not play.is_lost, may_reset=may_reset)
    return plan_level_by(deadline, model, starts, play.offered, guidance)


def _success(found: Found, program: Program, first_wrong: Wrong | None) -> Reply:
    lines = [f"A win under the model in {counted(len(found.actions), 'action')}: {batch_text(found.actions)}"]
    seen = ", on the board as seen so far" * bool(program.reveal)
    lines += [f"It is shortest by search, among wins with no reset and no `@undo`{seen}."] * found.shortest
    lines += ["The model is wrong on the record, so this may fail."] * bool(first_wrong)
    data = {"result": "found", "actions": found.actions, "shortest": found.shortest}
    return Reply("\n".join(lines + _slowness(found.statistics)), data | _numbers(found.statistics))


def _failure(attempt: Attempt, program: Program, first_wrong: Wrong | None) -> Reply:
    result = attempt.result
    is_final = isinstance(result, Exhausted) and not attempt.is_narrowed
    lines = [_verdict(attempt, program), *_extent(attempt), *_slowness(result.statistics)]
    if attempt.actions:
        reached = f"the {counted(len(attempt.actions), 'action')} to `{attempt.reached}`"
        lines.append(f"That was after {reached}, which `act plan` sends: {batch_text(attempt.actions)}")
    lines += [f"It is wrong on the record, at {first_wrong}"] * bool(first_wrong and is_final)
    data = {
        "result": "exhausted" if isinstance(result, Exhausted) else "out_of_budget",
        "actions": None,
        "to_subgoal": attempt.actions or None,
    }
    exit_code = FalseClaim.exit_code if is_final else Undecided.exit_code
    return Reply("\n".join(lines), data | _numbers(result.statistics), exit_code=exit_code)


def _verdict(attempt: Attempt, program: Program) -> str:
    result = attempt.result
    sought = f"way to `{attempt.sought}`" if attempt.sought else "win"
    advice = "Steer the search, or keep less in the state."
    if isinstance(result, Exhausted) and attempt.is_narrowed:
        return f"No {sought} can be reached within the steering and the actions allowed. Loosen them."
    if isinstance(result, Exhausted) and program.reveal:
        return "The model can reach no win on the board as seen so far. A `subgoal` can lead to the unseen."
    if isinstance(result, Exhausted):
        undo = " Undo was not tried." * bool(program.undo)
        return f"The model can reach no win, even after a reset: a rule or the goal may be wrong.{undo}"
    if getattr(result, "lacking", "") == "memory":
        return f"No {sought} was found before the states filled {Limits.memory >> 20:,} MB. {advice}"
    return f"No {sought} was found in time. Allow more seconds. {advice}"


def _extent(attempt: Attempt) -> list[str]:
    statistics = attempt.result.statistics
    if not statistics.states:
        return []
    lines = [
        f"It saw {counted(statistics.states, 'state')}, up to {counted(statistics.depth, 'action')} deep."
    ]
    if statistics.nearest < inf:
        nearest = int(statistics.nearest)
        how_near = (
            f"a `distance` of {nearest:,}"
            if attempt.has_distance
            else f"{counted(nearest, 'condition')} of the goal unmet"
        )
        lines.append(f"The nearest had {how_near}, {_after((*attempt.lead, *statistics.approach))}")
    if varied := [f"{name} {count:,}" for name, count in statistics.variety if count > 1][:_FIELDS_SHOWN]:
        lines.append(f"Values of each field, in a sample of up to 1,000 states: {', '.join(varied)}.")
    return lines


def _after(actions: tuple[Action, ...]) -> str:
    return f"after: {batch_text(actions)}" if actions else "and was the start."


def _slowness(statistics: Statistics) -> list[str]:
    reason = statistics.why_python
    return [f"The search ran in Python, which is far slower, since {reason}."] if reason else []


def _numbers(statistics: Statistics) -> dict[str, object]:
    numbers = {
        "states": statistics.states,
        "successors": statistics.successors,
        "depth": statistics.depth,
        "nearest": int(statistics.nearest) if statistics.nearest < inf else None,
        "fields": dict(statistics.variety),
    }
    return {"search": numbers}
