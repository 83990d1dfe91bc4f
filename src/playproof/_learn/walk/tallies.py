"""Hidden counts: a place that wins only once something has been done often enough."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import Draft, Field, guard, rule
from playproof._learn.walk.meetings import ACTION_KEY, Meeting, attempts_of
from playproof._learn.walk.sight import Sight
from playproof._learn.walk.steering import HEADING_NAMES

_LARGEST_QUOTA = 8
_AHEAD = "onward(board, state.player, action)"


class _Event(NamedTuple):
    """`test` is the guard's text, before the player's move, with `{cells}` for the cells."""

    clause: str
    test: str
    happened: Callable[[Meeting], bool]


class Tally(NamedTuple):
    """The quota is the same on every level: one for each would fit any record at all."""

    event: _Event
    quota: int


def tally_of(meetings: list[Meeting], sight: Sight) -> Tally | None:
    """The event with the least quota that tells the winning arrivals at a kind from the others."""
    places = {meeting.kind for meeting in meetings if meeting.won}
    if len(places) != 1:
        return None
    tallies = []
    for event in _events(meetings, sight):
        counts: dict[bool, list[int]] = {True: [], False: []}
        for attempt in attempts_of(meetings):
            count = 0
            for meeting in attempt:
                count += event.happened(meeting)
                if meeting.kind in places and meeting.moved and not meeting.killed:
                    counts[meeting.won].append(count)
        if all(counts.values()) and max(counts[False]) < min(*counts[True], _LARGEST_QUOTA):
            tallies.append(Tally(event, max(counts[False]) + 1))
    return min(tallies, key=lambda tally: tally.quota, default=None)


def _events(meetings: list[Meeting], sight: Sight) -> Iterator[_Event]:
    moves = "way_is_open(board, state, action)"

    def wrapping(keys: tuple[int, ...], way: str) -> _Event:
        leaps = f"steps_apart(board.grid, state.player, {_AHEAD}) > 1"
        test = spelling.joined("and", [f"action.id in {spelling.row(keys)}", moves, leaps])
        return _Event(
            f"the player goes over the edge{way}", test, lambda m: m.trial.action.id in keys and m.wrapped
        )

    def entering(kind: int) -> _Event:
        test = f"{moves} and {{cells}}[{_AHEAD}] == {spelling.colour(kind)}"
        return _Event(
            f"the player steps onto {spelling.word(kind)}", test, lambda m: m.kind == kind and m.moved
        )

    if sight.wraps:
        yield wrapping(tuple(sight.headings), "")
        yield from (wrapping((key,), f" going {HEADING_NAMES[way]}") for key, way in sight.headings.items())
    yield from map(entering, sorted({m.kind for m in meetings if m.heading and m.moved} - {-1, sight.floor}))
    yield _Event(
        f"action {ACTION_KEY} is used",
        f"action.id == {ACTION_KEY}",
        lambda m: m.trial.action.id == ACTION_KEY,
    )


def tally_draft(tally: Tally, cells: str) -> Draft:
    clause, test, _ = tally.event
    return Draft(
        constants=(f"QUOTA = {tally.quota}",),
        state=(Field("tally", "int", "0"),),
        rules=(
            guard("is_tallied", spelling.sentence(clause), test.format(cells=cells)),
            rule(
                "tally_rises",
                "is_tallied",
                f"A hidden tally counts to {tally.quota}, by one each time that {clause}.",
                "return replace(state, tally=min(state.tally + 1, QUOTA))",
            ),
        ),
    )
