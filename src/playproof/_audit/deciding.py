"""Whether a level can be won, in how few actions, and from which states."""

import time
from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

from playproof._audit.findings import DeadEnds, Route
from playproof._audit.graph import Graph, Target, Vertex
from playproof._audit.guiding import Guide
from playproof._audit.spaces import (
    TimedState,
    edges_without,
    end_of,
    is_full,
    is_win,
    timed,
    until,
    untimed,
)
from playproof._audit.symbolic import first
from playproof._plan import Exhausted, Found, OutOfBudget, Result, Search

_FIRST_SHARE = 0.15
_SLICE_SECONDS = 0.5


def run_until(graph: Graph, search: Search[Any], moment: float) -> Result:
    """Until the CPU clock reads `moment`, or the graph fills its share of memory."""
    while True:
        result = search.run(until(min(moment, time.process_time() + _SLICE_SECONDS)))
        waits = isinstance(result, OutOfBudget) and result.lacking == "time"
        if not waits or time.process_time() > moment or is_full(graph):
            return result


class Decision:
    """`is_settled` once `win` is known to be shortest, or that there is none.

    `unaffordable` is the shortest win with the counters stopped, if they do not allow it.
    """

    def __init__(self, graph: Graph, without: Collection[int] = ()) -> None:
        self._graph, self._without, self._edges = graph, without, edges_without(graph, without)
        self._search: Search[Any] = Search(untimed(graph.start, self._edges, is_win))
        self._compared: set[int] = set()
        self.win: Route | None = None
        self.unaffordable: Route | None = None
        self.is_settled = False

    def work(self, moment: float, *, first_win: bool) -> None:
        now = time.process_time()
        self._exhaust(now + _FIRST_SHARE * (moment - now))
        if not self.is_settled and (win := Guide(self._graph, self._without).find(moment)):
            self.win = win
            self.win = self._shortened(moment) or win
        if not (first_win and self.win):
            self._exhaust(moment)

    def _exhaust(self, moment: float) -> None:
        while not self.is_settled and time.process_time() < moment:
            result = run_until(self._graph, self._search, moment)
            if isinstance(result, OutOfBudget):
                return
            if self.unaffordable is None and isinstance(result, Found):
                if not is_win(end_of(self._graph, result.actions)):
                    self.unaffordable = result.actions
                    self._start_counters()
                    continue
            elif self.unaffordable and self._compared != _compared(self._graph):
                self._start_counters()
                continue
            self.win = None if isinstance(result, Exhausted) else result.actions
            self.is_settled = True

    def _start_counters(self) -> None:
        """A counter that nothing has compared yet stays out of the key, or states would have no end."""
        compared = self._compared = _compared(self._graph)

        def key(state: TimedState) -> Hashable:
            return state.target, *(used for axis, used in enumerate(state.spent) if axis in compared)

        self._search = Search(replace(timed(self._graph, self._edges), key=key))

    def _shortened(self, moment: float) -> Route | None:
        """The shortest win by the actions that have been tried already."""
        known = timed(
            self._graph, lambda node: (e for e in node.edges or () if e.action.id not in self._without)
        )
        result = Search(replace(known, key=lambda state: state.target)).run(until(moment))
        return result.actions if isinstance(result, Found) else None


def _compared(graph: Graph) -> set[int]:
    edges = (edge for node in graph.nodes.values() for edge in node.edges or () if edge.bars)
    return set().union(*map(graph.barred, edges))


def budget(graph: Graph) -> int | None:
    """The number of the action on which a counter ends the level, if the actions that count cost one each."""
    edges = [edge for node in graph.nodes.values() for edge in node.edges or () if edge.bars and edge.spends]
    limits = [
        first(choices) + 1
        for edge in edges[:1000]
        for region, _ in edge.bars
        for choices, spent in zip(region, edge.spends)
        if spent == 1 and first(choices)
    ]
    return min(limits, default=None)


def dead_ends(graph: Graph, moment: float) -> DeadEnds | None:
    """With the counters stopped. None unless every state is seen in time."""
    sources: defaultdict[int, list[int]] = defaultdict(list)
    wins = set()

    def note(before: int, _: object, after: int, target: Target) -> None:
        sources[after].append(before)
        if not isinstance(target, Vertex):
            wins.add(after)

    search = Search(untimed(graph.start, graph.edges, lambda _: False), on_edge=note)
    if not isinstance(run_until(graph, search, moment), Exhausted):
        return None
    alive, waiting = set(wins), list(wins)
    while waiting:
        waiting += (new := set(sources[waiting.pop()]) - alive)
        alive |= new
    dead = [number for number in range(len(search.reached)) if number not in alive]
    states = len(search.reached) - len(wins) + graph.count_won()
    return DeadEnds(states, len(dead), len(dead) / states, search.route(dead[0]) if dead else None)
