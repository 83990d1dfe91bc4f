"""Plays by planning with a model that someone else wrote."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from playproof._check import check
from playproof._child import Child
from playproof._language.model import Level, Model, load, picture_of
from playproof._language.types import Fields
from playproof._plan import Found
from playproof._plan.guidance import Guidance
from playproof._plan.level import plan_level_by, starts_of
from playproof._play.author import Author
from playproof._record.steps import RESET, Action, Outcome, Play, Record, Step
from playproof._store.facts import Stop, StopCause
from playproof._store.run import GIVEN

_SECONDS_PER_PLAN = 240
_GRACE_SECONDS = 30
_SURPRISES_PER_LEVEL = 8


class Expected(NamedTuple):
    """An action, and what the model says that it leads to."""

    action: Action
    mask: int
    colours: int
    outcome: Outcome

    def came_true(self, step: Step) -> bool:
        return step.outcome == self.outcome and picture_of(step.settled).colours & self.mask == self.colours


class ModelPlayer(Author):
    """Follows each plan until a surprise, then reads the screen and plans again."""

    credit = GIVEN

    def __init__(self, source: str, worker: Child, guidance: Guidance, seconds: float) -> None:
        self.given_model = source
        self._source, self._worker, self._guidance = source, worker, guidance
        self._deadline = time.monotonic() + seconds
        self._ahead: deque[Expected] = deque()
        self._last: Expected | None = None
        self._surprises: Counter[int] = Counter()

    def choose(self, play: Play) -> Action | None:
        if self._last and not self._last.came_true(play.steps[-1]):
            self._ahead.clear()
            self._surprises[play.steps[-1].level] += 1
        if self._surprises[play.latest.levels_completed + 1] > _SURPRISES_PER_LEVEL:
            self.status = "the model keeps being wrong on this level"
            return None
        if not self._ahead:
            seconds = min(self._deadline - time.monotonic(), _SECONDS_PER_PLAN)
            arguments = (self._source, play, self._guidance, time.monotonic() + seconds)
            self._ahead += self._worker.call(route, *arguments, seconds=max(seconds, 0) + _GRACE_SECONDS)
        self._last = self._ahead.popleft() if self._ahead else None
        self.status = (
            f"{len(self._ahead)} actions to go" if self._last else "no win was found under the model"
        )
        return self._last.action if self._last else None

    def why_it_gave_up(self) -> Stop:
        return Stop(StopCause.TIME) if time.monotonic() > self._deadline else super().why_it_gave_up()


def route(source: str, play: Play, guidance: Guidance, deadline: float) -> list[Expected]:
    """A win from where the play stands, or else from a reset. Runs in the worker."""
    model, latest = load(source), play.latest
    visit = check(model, Record("", (play,))).visits[-1]
    level, state = visit.now
    may_go_on = latest.state == "NOT_FINISHED" and not model.wins(level.board, state)
    starts = starts_of(
        model, visit.level, visit.now, may_go_on=may_go_on, may_reset=not play.reset_would_restart
    )
    found = plan_level_by(deadline, model, starts, latest.available_actions, guidance).result
    if not isinstance(found, Found):
        return []
    return list(
        expectations(model, visit.level if found.actions[:1] == (RESET,) else level, state, found.actions)
    )


def expectations(
    model: Model, level: Level, state: Fields, actions: tuple[Action, ...]
) -> Iterator[Expected]:
    for action in actions:
        state, _ = model.step(level, state, action)
        yield Expected(action, *model.draw(level.board, state), model.outcome(level.board, state))
