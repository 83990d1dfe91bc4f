"""A level's graph as spaces for the search loop."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import add
from typing import NamedTuple

from playproof._audit.findings import Route
from playproof._audit.graph import COUNTER_VALUES, Edge, Graph, Target, Vertex
from playproof._plan import Limits, Space
from playproof._record.steps import Action, Outcome

type Edges = Callable[[Vertex], Iterable[Edge]]

_SEARCH_BYTES = 1 << 30
_BYTES_FOR_NODE, _BYTES_FOR_OBJECT = 8_000, 160


class TimedState(NamedTuple):
    """A state, with how far each counter has run."""

    target: Target
    spent: tuple[int, ...]


def until(moment: float) -> Limits:
    """Limits for a search that may run until this reading of the CPU clock."""
    return Limits(successors=1 << 62, seconds=moment - time.process_time(), memory=_SEARCH_BYTES)


def is_full(graph: Graph) -> bool:
    size = _BYTES_FOR_NODE + _BYTES_FOR_OBJECT * len(graph.start.snapshot.saved)
    return len(graph.nodes) * size > _SEARCH_BYTES


def edges_without(graph: Graph, without: Collection[int], *, confirmed: bool = True) -> Edges:
    return lambda node: (
        edge for edge in graph.edges(node, confirmed=confirmed) if edge.action.id not in without
    )


def untimed(start: Vertex, edges: Edges, goal: Callable[[Target], bool]) -> Space[Target]:
    """With the counters stopped. It has every play that the game has, and perhaps more."""

    def successors(state: Target) -> Iterator[tuple[Action, Target]]:
        for edge in edges(state) if isinstance(state, Vertex) else ():
            if isinstance(edge.target, Vertex) or edge.target is Outcome.WON:
                yield edge.action, edge.target

    return Space(start, successors, goal)


def timed(graph: Graph, edges: Edges) -> Space[TimedState]:
    """With the counters running, so it has just the plays that the game has."""

    def successors(state: TimedState) -> Iterator[tuple[Action, TimedState]]:
        for edge in edges(state.target) if isinstance(state.target, Vertex) else ():
            if (after := cross(edge, state.spent)).target is not Outcome.LOST:
                yield edge.action, after

    return Space(
        TimedState(graph.start, (0,) * len(graph.counters)), successors, lambda state: is_win(state.target)
    )


def cross(edge: Edge, spent: tuple[int, ...]) -> TimedState:
    for region, ending in edge.bars:
        if all(choices >> min(used, COUNTER_VALUES - 1) & 1 for choices, used in zip(region, spent)):
            return TimedState(ending, ())
    return TimedState(edge.target, tuple(map(add, spent, edge.spends)))


def end_of(graph: Graph, route: Route) -> Target:
    """Where a play through the graph ends with the counters running, which may cut it short."""
    position = TimedState(graph.start, (0,) * len(graph.counters))
    for action in route:
        if not isinstance(node := position.target, Vertex):
            break
        position = cross(next(edge for edge in node.edges or () if edge.action == action), position.spent)
    return position.target


def is_win(target: Target) -> bool:
    return target is Outcome.WON
