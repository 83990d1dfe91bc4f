"""Designs the experiments that could refute a model or its rivals. These functions run in the worker."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import batched, islice

from playproof._check import VisitVerdict
from playproof._fresh_steps.trials import Trial
from playproof._fresh_steps.walks import wander
from playproof._language.model import NO_TARGET, Model, picture_of
from playproof._language.types import Fields
from playproof._plan import Found, Limits, plan
from playproof._plan.moves import Moves, as_action
from playproof._plan.search import breadth_first
from playproof._prove.prover import Prover
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, Action, Outcome, Record
from playproof.model import parts

type Route = tuple[Action, ...]

_LIMITS = Limits(successors=60_000, seconds=5)
_WALKS, _LONGEST_WALK = 3, 400
_NEAR_MISSES_PER_LEVEL = 24
_SCENERY_CLICKS_PER_LEVEL, _CLICKS_PER_TRIAL = 64, 16


def deciding_trials(source: str, record: Record, seed: int) -> list[Trial]:
    """The shortest route found to each disagreement with a rival, each untested guard and an unseen loss."""
    designer = _TrialDesigner(source, record, seed)
    prover, model = designer.prover, designer.prover.model
    searches: dict[str, Callable[[VisitVerdict], Iterator[Route]]] = {}
    for theory in (prover.theories or [])[1:]:
        if len(theory.rivals) == 1:
            searches[f"tests {theory} against the model"] = partial(
                designer.disagreements, other=theory.model
            )
    for rule in model.program.written_rules:
        if not prover.report.rule_hits[rule.name]:
            searches[f"tests the rule {rule.name}, which had never fired"] = partial(
                designer.firings, name=rule.name
            )
    if model.program.loses and all(step.outcome != Outcome.LOST for step in prover.report.each_step()):
        searches["tests a loss, which had never been seen"] = designer.losses
    trials: dict[tuple[int, Route], Trial] = {}
    for purpose, search in searches.items():
        found = [(visit.number, route) for visit in designer.visits for route in search(visit)]
        for level, route in sorted(found, key=lambda pair: len(pair[1]))[:1]:
            trials.setdefault((level, route), Trial(level, route, purpose))
    return list(trials.values())


def near_misses(source: str, record: Record, seed: int) -> list[Trial]:
    """Wins with one action left out or put in. Each ends just outside the model's goal."""
    designer = _TrialDesigner(source, record, seed)
    return [
        Trial(visit.number, route, "goes to a board just outside the model's goal")
        for visit in designer.visits
        for route in islice(designer.near_misses(visit), _NEAR_MISSES_PER_LEVEL)
    ]


def untouched_things(source: str, record: Record, seed: int) -> list[Trial]:
    """A click on each thing that is no target. A minimum is wrong if one of them does something."""
    designer = _TrialDesigner(source, record, seed)
    return [
        Trial(visit.number, clicks, "clicks things that the model takes for scenery")
        for visit in designer.visits
        for clicks in batched(designer.scenery_clicks(visit), _CLICKS_PER_TRIAL)
    ]


def fitting_rivals(source: str, record: Record) -> list[str]:
    return list(
        dict.fromkeys(name for theory in Prover(source, record).theories or () for name in theory.rivals)
    )


class _TrialDesigner:
    def __init__(self, source: str, record: Record, seed: int) -> None:
        self.prover = Prover(source, record)
        self._model, self._rng = self.prover.model, random.Random(seed)
        self._first = record.plays[0]
        self._offered = self._first.opening.available_actions
        self.visits = [
            visit for visit in self.prover.report.visits if visit.play == 1 and not visit.opening_wrong
        ]

    def disagreements(self, visit: VisitVerdict, other: Model) -> Iterator[Route]:
        def seen(model: Model, state: Fields) -> object:
            return model.outcome(visit.level.board, state), model.draw(visit.level.board, state)

        for route in filter(
            None, [self._win(visit, self._model), self._win(visit, other), *self._walks(visit)]
        ):
            pairs = zip(self._states(visit, self._model, route), self._states(visit, other, route))
            differ = (
                n
                for n, (mine, theirs) in enumerate(pairs, 1)
                if seen(self._model, mine) != seen(other, theirs)
            )
            yield from (route[:length] for length in islice(differ, 1))

    def firings(self, visit: VisitVerdict, name: str) -> Iterator[Route]:
        model, board = self._model, visit.level.board
        moves = Moves(model, board, self._offered)

        def fires(state: Fields, action: Action) -> bool:
            return name in model.firings(board, state, action, model.step(visit.level, state, action)[1])

        def trigger(state: Fields) -> Action | None:
            actions = map(as_action, moves(state))
            return next((a for a in actions if fires(state, a)), None)

        found = breadth_first(
            model, board, visit.start, moves, Limits(5_000, 2), lambda s: trigger(s) is not None
        )
        if isinstance(found, Found) and (last := trigger(model.run(visit.level, visit.start, found.actions))):
            yield (*found.actions, last)

    def losses(self, visit: VisitVerdict) -> Iterator[Route]:
        model, board = self._model, visit.level.board
        for route in self._walks(visit):
            if model.outcome(board, model.run(visit.level, visit.start, route)) == Outcome.LOST:
                yield route

    def near_misses(self, visit: VisitVerdict) -> Iterator[Route]:
        model, board = self._model, visit.level.board
        win = self._win(visit, model) or tuple(
            step.action for step in self._first.visits[visit.number - 1].last_attempt
        )
        extras = [as_action(move) for move in Moves(model, board, self._offered)(visit.start)]
        shorter = [win[:index] + win[index + 1 :] for index in range(len(win))]
        longer = [
            (extra, *win) for extra in self._rng.sample(extras, min(len(extras), _NEAR_MISSES_PER_LEVEL))
        ]
        self._rng.shuffle(shorter)
        reached = set()
        for route in shorter[: 2 * _NEAR_MISSES_PER_LEVEL // 3] + longer + shorter:
            state = model.run(visit.level, visit.start, route)
            if route and state not in reached and model.outcome(board, state) == Outcome.PLAYING:
                reached.add(state)
                yield route

    def scenery_clicks(self, visit: VisitVerdict) -> list[Action]:
        if CLICK_ID not in self._offered:
            return []
        clicks = []
        for part in parts(picture_of(self._first.visits[visit.number - 1].opening)):
            mask = part.picture.mask
            y, x = divmod(((mask & -mask).bit_length() - 1) // 4, SIDE)
            if self._model.aim(visit.level.board, visit.start, Action(CLICK_ID, x, y)).target == NO_TARGET:
                clicks.append(Action(CLICK_ID, x, y))
        return self._rng.sample(clicks, min(len(clicks), _SCENERY_CLICKS_PER_LEVEL))

    def _win(self, visit: VisitVerdict, model: Model) -> Route:
        found = plan(model, visit.level, visit.start, self._offered, _LIMITS)
        return found.actions if isinstance(found, Found) else ()

    def _walks(self, visit: VisitVerdict) -> list[Route]:
        return [
            tuple(wander(self._model, visit.level, visit.start, self._offered, _LONGEST_WALK, self._rng))
            for _ in range(_WALKS)
        ]

    def _states(self, visit: VisitVerdict, model: Model, route: Route) -> Iterator[Fields]:
        state = visit.start
        for action in route:
            state, _ = model.step(visit.level, state, action)
            yield state
