"""The search loop, on spaces that are no model's."""

from dataclasses import replace
from math import inf

import pytest

from playproof._plan import Exhausted, Found, Limits, Search, Space
from playproof._record.steps import Action

ORDERS = ["breadth", "best", "novelty", "beam"]
STEPS = {Action(1): (0, 1), Action(2): (0, -1), Action(3): (-1, 0), Action(4): (1, 0)}


def room(side, goal):
    def successors(cell):
        ends = ((action, (cell[0] + dx, cell[1] + dy)) for action, (dx, dy) in STEPS.items())
        return [(action, end) for action, end in ends if min(end) >= 0 and max(end) < side]

    def estimate(cell):
        return abs(goal[0] - cell[0]) + abs(goal[1] - cell[1])

    return Space((0, 0), successors, lambda cell: cell == goal, estimate=estimate, atoms=enumerate)


@pytest.mark.parametrize("order", ORDERS)
def test_each_order_finds_exhausts_and_runs_out(order):
    found = Search(room(6, (4, 5)), order).run(Limits())
    assert tuple(map(sum, zip(*map(STEPS.get, found.actions)))) == (4, 5)
    assert found.shortest == (order == "breadth")
    exhausted = Search(room(6, (4, 7)), order).run(Limits())
    assert exhausted == Exhausted()
    assert (exhausted.statistics.states, exhausted.statistics.nearest) == (36, 2)
    for limits, lacking in [
        (Limits(successors=5), "successors"),
        (Limits(memory=2_000), "memory"),
        (Limits(deadline=0), "time"),
    ]:
        assert Search(room(6, (4, 5)), order).run(limits).lacking == lacking


def test_a_beam_that_dropped_states_has_not_exhausted_them():
    assert Search(room(6, (4, 7)), "beam", width=2).run(Limits()).lacking == "width"


def test_a_search_carries_on_where_it_stopped():
    search = Search(room(6, (4, 5)))
    assert search.run(Limits(successors=5)).lacking == "successors"
    assert search.run(Limits()) == Search(room(6, (4, 5))).run(Limits())


def test_no_way_leads_through_a_dead_end():
    walled = replace(room(6, (4, 5)), estimate=lambda cell: inf if cell[0] == 2 else 0)
    assert Search(walled, "best").run(Limits()) == Exhausted()


def test_every_edge_is_reported():
    edges = []
    search = Search(room(3, (9, 9)), on_edge=lambda *edge: edges.append(edge))
    assert search.run(Limits()) == Exhausted()
    assert len(edges) == 24
    assert all(len(search.route(end)) == sum(cell) for _, _, end, cell in edges)


def test_a_state_is_searched_again_only_with_less_spent():
    """The direct way to the middle is too dear to go on from, and the long way round is free."""
    ways = {
        "start": [(1, "middle", 5), (2, "side", 0)],
        "side": [(1, "middle", 0)],
        "middle": [(1, "end", 5)],
    }

    def successors(state):
        place, spent = state
        onward = [*ways.get(place, ()), (3, place, 1)]
        return [(Action(key), (end, spent + cost)) for key, end, cost in onward if spent + cost < 8]

    space = Space(("start", 0), successors, lambda s: s[0] == "end", lambda s: s[0], lambda s: s[1:])
    found = Search(space).run(Limits())
    assert found == Found((Action(2), Action(1), Action(1)))
    assert found.statistics.states == 5
