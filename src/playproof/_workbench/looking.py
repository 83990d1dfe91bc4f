"""`look`: any moment of any record, in the views that an author asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from playproof._errors import BadInput
from playproof._language.worker import in_worker
from playproof._record.screens import Screen
from playproof._record.steps import Observation, Play, Step
from playproof._store.run import Run
from playproof._workbench import jobs, views
from playproof._workbench.reply import Reply, at_most, counted
from playproof._workbench.spelling import batch_text, read_region
from playproof.model import Box

type ViewName = Literal[
    "screen", "png", "objects", "changes", "animation", "history", "model", "source", "book"
]
VIEWS: tuple[ViewName, ...] = get_args(ViewName.__value__)
JOB_SECONDS = 300

_HISTORY = 60
_MOST_ENTRIES = 60


@dataclass(frozen=True)
class ViewRequest:
    """What to look at. With no step or level, the end of the play."""

    views: Sequence[str] = ("screen",)
    step: int | None = None
    level: int | None = None
    frame: int | None = None
    region: str | None = None
    play: int = 1


@dataclass(frozen=True)
class _Chosen:
    """`play` ends at the moment. `step` is None on a level's opening screen."""

    play: Play
    step: Step | None
    screen: Screen


def look(run: Run, request: ViewRequest) -> Reply:
    if not 1 <= request.play <= len(run.record.plays):
        raise BadInput(f"there is no play {request.play}: the record has {len(run.record.plays)}")
    if unknown := set(request.views) - set(VIEWS):
        raise BadInput(f"there is no view {min(unknown)!r:.40}; the views are {', '.join(VIEWS)}")
    whole, region = run.record.plays[request.play - 1], read_region(request.region)
    moment = _moment(whole, request)
    texts = [_heading(whole, moment, request)]
    texts += (_view(view, run, moment, request, region) for view in request.views if view != "png")
    png = views.screen_png(moment.screen, region) if "png" in request.views else None
    return Reply("\n".join(texts), status_data(moment.play), png)


def status_data(play: Play) -> dict[str, object]:
    latest = play.latest
    return {
        "step": len(play.steps),
        "state": latest.state,
        "levels_cleared": latest.levels_completed,
        "levels": latest.win_levels,
        "available_actions": latest.available_actions,
    }


def status_text(latest: Observation) -> str:
    if latest.state == "WIN":
        return f"The game is won: all {counted(latest.win_levels, 'level')} cleared."
    level = f"Level {latest.levels_completed + 1} of {latest.win_levels}"
    if latest.state == "GAME_OVER":
        return f"{level} is lost: only `reset` goes on."
    return f"{level}. Actions on offer: {' '.join(map(str, latest.available_actions))}."


def _moment(play: Play, request: ViewRequest) -> _Chosen:
    number = len(play.steps) if request.step is None else request.step
    if request.level is not None:
        starts = [
            0,
            *(step.number for step in play.steps if step.outcome == "won" and step.after.state != "WIN"),
        ]
        if request.step is not None:
            raise BadInput("give a step or a level, not both")
        if not 1 <= request.level <= len(starts):
            raise BadInput(f"there is no level {request.level} yet: the play reaches level {len(starts)}")
        number = starts[request.level - 1]
    if not 0 <= number <= len(play.steps):
        raise BadInput(f"there is no step {number}: the play has steps 0 (its opening) to {len(play.steps)}")
    play = replace(play, steps=play.steps[:number])
    step = play.steps[-1] if number and request.level is None else None
    if request.frame is not None:
        if not 1 <= request.frame <= len(play.latest.frames):
            raise BadInput(f"there is no frame {request.frame}: step {number} has {len(play.latest.frames)}")
        return _Chosen(play, step, play.latest.frames[request.frame - 1])
    return _Chosen(play, step, step.settled if step and request.step is not None else play.latest.screen)


def _heading(whole: Play, moment: _Chosen, request: ViewRequest) -> str:
    head = f"Step {len(moment.play.steps):,} of {len(whole.steps):,}"
    if step := moment.step:
        head += f": {step.action} on level {step.level}, {step.outcome}"
        head += f", frame {request.frame}" if request.frame else ""
        if step.outcome == "won" and moment.screen != step.after.screen:
            return f"{head}. This is the won board; look at level {step.level + 1} for what follows."
        if step.outcome == "won" and step.after.state != "WIN":
            head += ". This is the next level's opening screen"
    return f"{head}. {status_text(moment.play.latest)}"


def _view(view: str, run: Run, moment: _Chosen, request: ViewRequest, region: Box) -> str:
    step = moment.step
    match view:
        case "screen":
            return views.screen_text(moment.screen, region)
        case "objects":
            return views.objects_text(moment.screen, region)
        case "history":
            return _history(run.record.plays[request.play - 1], moment, request)
        case "book":
            entries = [
                f"step {e.at.step}: {e.concept} {e.event}. {e.text}" for e in reversed(run.book.entries)
            ]
            return "\n".join(["The concept book, newest first:", *at_most(_MOST_ENTRIES, entries, "")])
        case "source" | "model" if run.model is None:
            return "There is no model yet."
        case "source":
            return run.model or ""
        case "model":
            opening = step is None or (moment.screen != step.settled and request.frame is None)
            inside = in_worker(jobs.inside, run.model, moment.play, opening, seconds=JOB_SECONDS)
            screen = moment.play.latest.screen if opening or not step else step.settled
            patches = views.changes_text(inside.drawn, screen, region, ("the model", "the game"))
            return "\n".join([*inside.lines, *[patches] * (inside.drawn != screen)])
    if step is None:
        return f"An opening screen has no {view}."
    if view == "animation":
        return views.animation_text(step, region)
    if request.frame:
        return views.changes_text(
            (step.before.screen, *step.after.frames)[request.frame - 1], moment.screen, region
        )
    return views.changes_text(step.before.screen, step.settled, region)


def _history(play: Play, moment: _Chosen, request: ViewRequest) -> str:
    """The steps from the one asked for, or else the latest."""
    lines = [
        f"Level {visit.level}: steps {visit.steps[0].number}-{visit.steps[-1].number}"
        + ", cleared" * visit.cleared
        + (
            f"; last attempt: {batch_text(step.action for step in visit.last_attempt)}"
            if visit.level == request.level
            else ""
        )
        for visit in play.visits
        if visit.steps
    ]
    first = max(0, len(moment.play.steps) - (moment.step is not None))
    asked = request.step is not None or request.level is not None
    return "\n".join(
        [*lines, *map(views.step_line, play.steps[first:][:_HISTORY] if asked else play.steps[-_HISTORY:])]
    )
