"""Plays by planning with a model that someone else wrote."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from playproof._check import check
from playproof._child import Child
from playproof._language.model import Level, Model, load, picture_of
from playproof._language.types import Fields
from playproof._plan import Found, Limits, plan
from playproof._play.author import Author
from playproof._record.steps import RESET, Action, Outcome, Play, Record, Step
from playproof._store.run import GIVEN

_LIMITS = Limits(successors=20_000_000, seconds=120)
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

    def __init__(self, source: str, worker: Child) -> None:
        self.given_model = source
        self._source, self._worker = source, worker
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
            self._ahead += self._worker.call(route, self._source, play, _LIMITS, seconds=8 * _LIMITS.seconds)
        self._last = self._ahead.popleft() if self._ahead else None
        self.status = (
            f"{len(self._ahead)} actions to go" if self._last else "no win was found under the model"
        )
        return self._last.action if self._last else None


def route(source: str, play: Play, limits: Limits) -> list[Expected]:
    """A win from where the play stands, or else from a reset. Runs in the worker."""
    model = load(source)
    visit = check(model, Record("", (play,))).visits[-1]
    level, state = visit.now
    starts: list[tuple[tuple[Action, ...], Level, Fields]] = []
    starts += [((), level, state)] if play.latest.state == "NOT_FINISHED" else []
    starts += [] if play.reset_would_restart else [((RESET,), visit.level, state)]
    for prefix, level, state in starts:
        found = plan(model, level, model.run(level, state, prefix), play.latest.available_actions, limits)
        if isinstance(found, Found) and found.actions:
            return list(expectations(model, level, state, prefix + found.actions))
    return []


def expectations(
    model: Model, level: Level, state: Fields, actions: tuple[Action, ...]
) -> Iterator[Expected]:
    for action in actions:
        state, _ = model.step(level, state, action)
        yield Expected(action, *model.draw(level.board, state), model.outcome(level.board, state))
