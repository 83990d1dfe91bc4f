"""Plays that are likely to show a fault. A fresh game must then bear each one out."""

import time
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from playproof._audit.containers import INSTANCE, attributes
from playproof._audit.findings import EngineFault, Route
from playproof._audit.graph import Graph, Vertex
from playproof._audit.heap import HeapState
from playproof._audit.sandbox import GameFault, pack, unpack
from playproof._audit.spaces import TimedState, end_of, is_win, timed, until, untimed
from playproof._plan import Found, Search
from playproof._record.steps import RESET, Outcome

_MOST_LEAKS, _MOST_LEAKS_ALIKE, _MOST_EXITS, _MOST_WINS_TRIED = 4, 2, 8, 40
_SAMPLED_STATES = 30


@dataclass(frozen=True)
class Leak:
    """After `actions` and RESET the state is not a fresh one's. `win` is a win from there."""

    actions: Route
    fields: tuple[str, ...]
    win: Route | None = None


def leaks(graph: Graph, plays: Iterable[Route], moment: float) -> list[Leak]:
    nodes = list(graph.nodes.values())
    some = nodes[1:_SAMPLED_STATES] + nodes[:: -max(1, len(nodes) // _SAMPLED_STATES)]
    routes = [*plays, *(unpack(node.route) for node in some)]
    if (fresh := _after_reset(graph, ())) is None:
        return []
    found: dict[Hashable, tuple[Route, HeapState]] = {}
    for route in dict.fromkeys(filter(None, routes)):
        if time.process_time() > moment:
            break
        after = _after_reset(graph, route)
        if after and after.key != fresh.key:
            found[after.key] = min(found.get(after.key, (route, after)), (route, after), key=_length)
    # A harmless leftover, such as a count of actions, must not crowd out the one that matters.
    kept: list[Leak] = []
    for route, after in sorted(found.values(), key=_length):
        fields = _differing(graph, fresh, after)
        if len(kept) < _MOST_LEAKS and [leak.fields for leak in kept].count(fields) < _MOST_LEAKS_ALIKE:
            kept.append(Leak(route, fields, _win_after_reset(graph, route, moment)))
    return kept


def _length(pair: tuple[Route, HeapState]) -> int:
    return len(pair[0])


def _after_reset(graph: Graph, route: Route) -> HeapState | None:
    try:
        if graph.follow(route) == Outcome.WON:
            return None
        graph.engine.play(RESET, pack((*route, RESET)))
    except GameFault as error:
        graph.faults.setdefault(error.fault.message, error.fault)
        return None
    graph.check_constants()
    graph.engine.tidy()
    return graph.heap.snapshot()


def _differing(graph: Graph, one: HeapState, other: HeapState) -> tuple[str, ...]:
    """The names that have other plain values, in the objects that both snapshots have."""
    names = set()
    for saved in (saved for saved in one.saved if saved.kind.named):
        if (place := other.layout.places.get(id(saved.holder))) is not None:
            first, second = (
                dict(zip(*_named_codes(graph, each.token))) for each in (saved, other.saved[place])
            )
            names |= {name for name in first.keys() | second.keys() if first.get(name) != second.get(name)}
    for name, value in attributes(graph.engine.game).items():
        places = [snapshot.layout.places.get(id(value)) for snapshot in (one, other)]
        if places[0] and places[1] and one.saved[places[0]].kind is not INSTANCE:
            names |= {name} if one.saved[places[0]].token != other.saved[places[1]].token else set()
    return tuple(sorted(map(str, names - {"_levels"})))


def _named_codes(graph: Graph, token: int) -> tuple[tuple[object, ...], tuple[object, ...]]:
    (_, values), (_, names) = graph.heap.descriptions[token][1]
    return names, values


def _win_after_reset(graph: Graph, route: Route, moment: float) -> Route | None:
    _after_reset(graph, route)
    node = graph.node_at(graph.settle(), None, pack((*route, RESET)))
    space = untimed(node, lambda reached: graph.edges(reached, confirmed=False), is_win)
    result = Search(space).run(until(moment))
    return result.actions if isinstance(result, Found) else None


def late_fault(graph: Graph, moment: float) -> EngineFault | None:
    """With a play that runs a counter out, where that was seen to go wrong."""
    edges = (edge for node in graph.nodes.values() for edge in node.edges or ())
    if not any(isinstance(ending, EngineFault) for edge in edges for _, ending in edge.bars):
        return None

    def is_late_fault(state: TimedState) -> bool:
        return isinstance(state.target, EngineFault) and state.target.message not in graph.faults

    space = replace(
        timed(graph, lambda node: node.edges or ()),
        goal=is_late_fault,
        estimate=lambda state: -1e9 if is_late_fault(state) else -2 * sum(state.spent),
    )
    result = Search(space, "best").run(until(moment))
    if isinstance(result, Found) and isinstance(fault := end_of(graph, result.actions), EngineFault):
        return replace(fault, actions=result.actions)
    return None


def exits(graph: Graph, win: Route, moment: float) -> list[Route]:
    """Other wins that leave the next level in another state than `win` does, one for each state."""
    found: dict[object, Route] = {}
    for route in (win, *islice(_wins(graph), _MOST_WINS_TRIED)):
        if len(found) > _MOST_EXITS or time.process_time() > moment:
            break
        try:
            if graph.follow(route[:-1]) == Outcome.PLAYING:
                after = graph.engine.play(route[-1], pack(route))
                if after.state == "NOT_FINISHED" and graph.engine.outcome() == Outcome.WON:
                    found.setdefault(graph.engine.fingerprint(), route)
        except GameFault as error:
            graph.faults.setdefault(error.fault.message, error.fault)
    graph.restart()
    return [route for route in found.values() if route != win]


def _wins(graph: Graph) -> Iterator[Route]:
    """Taken from both ends, since a longer play is likelier to have picked something up."""
    last: list[tuple[Vertex, bytes]] = [
        (node, bytes(edge.action))
        for node in graph.nodes.values()
        for edge in node.edges or ()
        if is_win(edge.target)
    ]
    for pair in zip(reversed(last), last[: (len(last) + 1) // 2]):
        yield from (unpack(node.route + action) for node, action in dict.fromkeys(pair))
