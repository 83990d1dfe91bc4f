"""Looks for any win where there are too many states to see them all.

Several searches take turns on one graph. They try first the states in which something is new, or in which
the game's own test for a win comes nearer to holding.
"""

import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from math import inf
from operator import attrgetter

import numpy as np

from playproof._audit import containers
from playproof._audit.findings import Route
from playproof._audit.graph import Graph, Vertex
from playproof._audit.heap import Saved
from playproof._audit.spaces import TimedState, edges_without, is_full, is_win, timed, until
from playproof._plan import Found, Order, OutOfBudget, Search

type Estimate = Callable[[Vertex], float]

_TURN_SECONDS = 0.04
_FAR = 1000.0
_MOST_SITES = 3


def approach(node: Vertex) -> float:
    """More comparisons passed on the way to a win is better, and then a nearer miss on the last."""
    if not node.measures:
        return 0
    return (
        -_FAR * sum(measure.times for measure in node.measures.values()) + [*node.measures.values()][-1].last
    )


def total(node: Vertex) -> float:
    return sum(measure.least for measure in node.measures.values()) if node.measures else _FAR


class Guide:
    def __init__(self, graph: Graph, without: Collection[int]) -> None:
        self._graph = graph
        self._space = replace(
            timed(graph, edges_without(graph, without, confirmed=False)), key=attrgetter("target")
        )
        self._atoms_by_token: dict[int, tuple[Hashable, ...]] = {}
        self._atoms_by_node: dict[Vertex, list[Hashable]] = {}

    def find(self, moment: float) -> Route | None:
        """A win, if one is found before the CPU clock reads `moment`."""
        searches = dict.fromkeys(self._searches(), 0.0)
        while searches and (now := time.process_time()) < moment and not is_full(self._graph):
            search = min(searches, key=searches.__getitem__)
            nearest = search.statistics.nearest
            result = search.run(until(min(moment, now + _TURN_SECONDS)))
            if isinstance(result, Found):
                return result.actions
            if not isinstance(result, OutOfBudget):
                del searches[search]
            elif result.statistics.nearest >= nearest:  # A search that comes nearer keeps its turn.
                searches[search] += time.process_time() - now
        return None

    def _searches(self) -> Iterator[Search[TimedState]]:
        yield self._search("novelty", lambda node: 0)
        for estimate in self._estimates():
            yield self._search("best", estimate)
            yield self._search("novelty", estimate)

    def _search(self, order: Order, estimate: Estimate) -> Search[TimedState]:
        def scaled(state: TimedState) -> float:
            if isinstance(state.target, Vertex):
                return _FAR * estimate(state.target)
            return -inf if is_win(state.target) else inf

        return Search(replace(self._space, estimate=scaled, atoms=self._atoms), order)

    def _estimates(self) -> list[Estimate]:
        """Those that rank the states seen so far in different ways."""
        nodes = [node for node in self._graph.nodes.values() if node.measures][:2000]
        sites = sorted({site for node in nodes for site in node.measures})
        by_ranking: dict[bytes, Estimate] = {}
        for estimate in (approach, total, *map(_least_at, sites)):
            values, ranks = np.unique([estimate(node) for node in nodes], return_inverse=True)
            if len(values) > 1 or estimate is approach:
                by_ranking.setdefault(ranks.tobytes(), estimate)
        return list(by_ranking.values())[: 2 + _MOST_SITES]

    def _atoms(self, state: TimedState) -> Iterable[Hashable]:
        """The facts that the action into a state made true."""
        node = state.target
        if not isinstance(node, Vertex) or node.parent is None:
            return ()
        if (atoms := self._atoms_by_node.get(node)) is None:
            new = set(node.snapshot.saved).difference(node.parent.snapshot.saved)
            atoms = self._atoms_by_node[node] = [atom for saved in new for atom in self._facts(saved)]
        return atoms

    def _facts(self, saved: Saved) -> tuple[Hashable, ...]:
        if (facts := self._atoms_by_token.get(saved.token)) is None:
            contents = self._graph.heap.descriptions[saved.token][1]
            if saved.kind is containers.SET and isinstance(contents, frozenset):
                facts = (*map(hash, contents), hash((len(contents), "size")))
            elif saved.kind is containers.ARRAY:
                cells = np.frombuffer(saved.probed, np.uint8)
                places = np.flatnonzero(cells)
                facts = tuple(((places << 8 | cells[places]) + (len(cells) << 32)).tolist())
            elif saved.parts and saved.kind is not containers.SPRITE:
                values = contents[0][1]
                facts = tuple(
                    map(hash, zip(contents[1][1], values) if saved.kind.named else enumerate(values))
                )
            else:
                facts = (saved.token,)
            self._atoms_by_token[saved.token] = facts
        return facts


def _least_at(site: int) -> Estimate:
    return lambda node: node.measures[site].least if site in node.measures else _FAR
