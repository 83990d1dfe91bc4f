"""Random play: how often it wins, what faults it meets, and which numbers it shows to be counters."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from math import prod
from typing import Any

from arcengine import Level

from playproof._audit import containers
from playproof._audit.engine import Engine
from playproof._audit.findings import EngineFault, RandomPlay, Route
from playproof._audit.graph import COUNTER_VALUES, Counter, Graph, Vertex
from playproof._audit.sandbox import GameFault, unpack
from playproof._audit.spaces import TimedState, cross
from playproof._audit.symbolic import Tabulation
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, Action, Outcome

PLAYS, MOST_ACTIONS = 100, 200

_PLAYS_ON_GRAPH, _WATCHED_ACTIONS = 1000, 400
_LEAST_CHANGES, _MOST_COUNTERS, _MOST_FIELDS = 4, 3, 300


@dataclass
class _WholeNumber:
    """A whole number in some object, and the steps by which it was seen to change."""

    holder: dict[Any, Any]
    name: str
    start: int
    steps: list[int] = field(default_factory=list)


class Sampler:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._chance = engine, random.Random(0)
        self._fields, self._watched = list(_whole_numbers(engine)), 0
        self.plays: list[tuple[Route, Outcome]] = []
        self.faults: dict[str, EngineFault] = {}

    def sample(self, moment: float, *, draws: bool) -> RandomPlay:
        """Each action is one of those on offer, and a click is on any pixel."""
        self.plays.clear()
        while len(self.plays) < PLAYS and (time.process_time() < moment or not self.plays):
            self.plays.append(self.play(MOST_ACTIONS, moment, draws=draws))
        whole = [end for route, end in self.plays if end != Outcome.PLAYING or len(route) == MOST_ACTIONS]
        return RandomPlay(len(whole), whole.count(Outcome.WON), MOST_ACTIONS)

    def play(self, most: int, moment: float, *, draws: bool) -> tuple[Route, Outcome]:
        engine, chance, route, outcome = self._engine, self._chance, b"", Outcome.PLAYING
        engine.restart()
        for count in range(most):
            if not (offered := engine.offered()) or (count % 16 == 15 and time.process_time() > moment):
                break
            action = Action(chance.choice(offered))
            if action.id == CLICK_ID:
                action = Action(CLICK_ID, *divmod(chance.randrange(SIDE * SIDE), SIDE))
            route += bytes(action)
            watched = self._fields if self._watched < _WATCHED_ACTIONS else ()
            before = [one.holder.get(one.name) for one in watched]
            try:
                outcome = engine.step(route, action.x, action.y, draws=draws)
            except GameFault as error:
                self.faults.setdefault(error.fault.message, error.fault)
                outcome = Outcome.LOST
            if outcome != Outcome.PLAYING:
                break
            self._watched += 1
            for one, old in zip(watched, before):
                if type(old) is type(new := one.holder.get(one.name)) is int and new != old:
                    one.steps.append(new - old)
        return unpack(route), outcome

    def counters(self) -> list[Counter]:
        """Numbers that often changed, always the same way. The graph checks that they do no more."""
        engine = self._engine
        displays = {id(containers.attributes(display)) for display in engine.displays}
        found = [
            one
            for one in self._fields
            if len(one.steps) >= _LEAST_CHANGES
            and len({step > 0 for step in one.steps}) == 1
            and (id(one.holder) not in displays or one.name in engine.display_reads)
        ]
        found.sort(key=lambda one: -len(one.steps))
        return [_counter(one) for one in found[:_MOST_COUNTERS]]


def _counter(number: _WholeNumber) -> Counter:
    direction = 1 if number.steps[0] > 0 else -1
    values = range(number.start, number.start + direction * COUNTER_VALUES, direction)
    return Counter(number.holder, number.name, number.start, direction, Tabulation(values))


def _whole_numbers(engine: Engine) -> Iterator[_WholeNumber]:
    """In the game's objects, those nearest to it first."""
    engine.restart()
    count = 0
    for saved in engine.whole.first.saved:
        if saved.kind in (containers.INSTANCE, containers.DICT) and not isinstance(saved.holder, Level):
            holder = saved.holder if saved.kind is containers.DICT else containers.attributes(saved.holder)
            for name, value in holder.items():
                is_ours = name == "_action_count" and not engine.counts_actions
                if type(value) is int and type(name) is str and not is_ours:
                    yield _WholeNumber(holder, name, value)
                    count += 1
        if count > _MOST_FIELDS:
            return


def sample_graph(graph: Graph, moment: float) -> RandomPlay:
    """The same random play on a graph that is whole, where a step costs next to nothing."""
    chance, plays, wins = random.Random(0), 0, 0

    @cache
    def weights(node: Vertex) -> list[int]:
        return list(
            accumulate(prod(choices.bit_count() for choices in edge.clicks) for edge in node.edges or ())
        )

    while plays < _PLAYS_ON_GRAPH and time.process_time() < moment:
        position = TimedState(graph.start, (0,) * len(graph.counters))
        for _ in range(MOST_ACTIONS):
            if not isinstance(node := position.target, Vertex) or not node.edges:
                break
            position = cross(chance.choices(node.edges, cum_weights=weights(node))[0], position.spent)
        plays, wins = plays + 1, wins + (position.target is Outcome.WON)
    return RandomPlay(plays, wins, MOST_ACTIONS)
