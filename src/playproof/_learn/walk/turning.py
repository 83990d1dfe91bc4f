"""A grid that turns a quarter or a half, with all that is on it, once some actions have been taken."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import Draft, Field, guard, key_guard, rule
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.walk.meetings import ACTION_KEY, Meeting
from playproof._learn.walk.sight import Sight, View, commonest
from playproof.model import put, turn_cell, turn_cells

_LONGEST_PERIOD = 40
_WAYS = {1: "a quarter clockwise", 2: "a half", 3: "a quarter anticlockwise"}


class Turning(NamedTuple):
    """Each of the `counted` actions winds a clock, which runs out after the level's period.

    If it can be `braced`, the action key makes it skip the next turn.
    """

    quarters: int
    counted: tuple[int, ...]
    braced: bool
    periods: dict[int, int]


def turning_of(
    evidence: Evidence, meetings: list[Meeting], sight: Sight
) -> tuple[Turning, list[Meeting]] | None:
    """The clock that best says when the grid turned, and the meetings as if it had not."""
    turns = {m: quarters for m in meetings if len(m.changes) > 1 and (quarters := _quarters(m, sight))}
    if not turns:
        return None
    quarters = commonest(turns.values())
    seen = {m.trial: m in turns for m in meetings}
    arrows = tuple(sight.headings)
    fits = []
    for counted, braced in product((arrows, (ACTION_KEY,), evidence.offered), (False, True)):
        if not (braced and ACTION_KEY in counted):
            fits.append(_fitted(evidence, Turning(quarters, counted, braced, {}), seen))
    misses, turning = min(fits, key=lambda fit: fit[0])
    if misses >= len(turns):
        return None
    return turning, [_turned_back(m, turns[m]) if m in turns else m for m in meetings]


def _quarters(meeting: Meeting, sight: Sight) -> int:
    """The turn that explains every cell but for what the player hides, or 0."""
    grid = meeting.grid
    if grid.columns != grid.rows:
        return 0
    before = put(meeting.before.cells, meeting.before.player, sight.floor)
    for quarters in _WAYS:
        turned = turn_cells(grid, before, quarters)
        own = (meeting.after.player, turn_cell(grid, meeting.before.player, quarters))
        if all(old == new or cell in own for cell, (old, new) in enumerate(zip(turned, meeting.after.cells))):
            return quarters
    return 0


def _turned_back(meeting: Meeting, quarters: int) -> Meeting:
    player, cells, hidden = meeting.after
    after = View(
        turn_cell(meeting.grid, player, -quarters) if player >= 0 else meeting.ahead,
        turn_cells(meeting.grid, cells, -quarters),
        hidden,
    )
    return replace(meeting, after=after)


def _fitted(evidence: Evidence, turning: Turning, seen: dict[Trial, bool]) -> tuple[int, Turning]:
    """Of the periods that fit a level best, the nearest to that of the level before."""
    total, periods = 0, dict[int, int]()
    for level in evidence.levels:
        misses = {
            period: sum(
                seen.get(trial, turns) != turns
                for stay in evidence.on(level)
                for trial, turns in _timetable(stay, turning, period)
            )
            for period in range(1, _LONGEST_PERIOD + 1)
        }
        previous = periods.get(level - 1, 1)
        periods[level] = min(misses, key=lambda period: (misses[period], abs(period - previous)))
        total += misses[periods[level]]
    return total, turning._replace(periods=periods)


def _timetable(stay: Stay, turning: Turning, period: int) -> Iterator[tuple[Trial, bool]]:
    clock, braced = 0, False
    for trial in stay.trials:
        clock += trial.action.id in turning.counted
        braced |= turning.braced and trial.action.id == ACTION_KEY
        yield trial, clock == period and not braced
        if clock == period or trial.is_reset:
            clock, braced = 0, False


def turning_draft(turning: Turning, has_things: bool) -> Draft:
    constant, period = spelling.level_fact("PERIOD", "int", list(map(str, turning.periods.values())))
    quarters, counted = turning.quarters, spelling.listed(list(map(str, turning.counted)), "or")
    changes = [
        f"player=turn_cell(board.grid, state.player, {quarters})",
        f"cells=turn_cells(board.grid, state.cells, {quarters})",
    ]
    things = ""
    if has_things:
        thing = f"Thing(turn_cell(board.grid, it.cell, {quarters}), it.colour)"
        things = f"things = tuple({thing} for it in state.things)\n"
        changes.append("things=tuple(sorted(things, key=lambda it: it.cell))")
    unless, doc = " and not state.braced" * turning.braced, "The clock has run out"
    rules = [
        guard(
            "is_timed", f"The action is number {counted}.", f"action.id in {spelling.row(turning.counted)}"
        ),
        rule(
            "clock_ticks",
            "is_timed",
            f"Action {counted} moves a clock on.",
            "return replace(state, clock=state.clock + 1)",
        ),
        guard(
            "is_due",
            f"{doc}{', and no brace is on' * turning.braced}.",
            f"state.clock >= board.period{unless}",
        ),
        rule(
            "grid_turns",
            "is_due",
            f"When the clock runs out, the grid turns {_WAYS[quarters]}.",
            things + spelling.call("return replace", ["state", *changes]),
        ),
        guard("has_run_out", f"{doc}.", "state.clock >= board.period"),
        rule(
            "clock_restarts",
            "has_run_out",
            "The clock starts again.",
            f"return replace(state, clock=0{', braced=False' * turning.braced})",
        ),
    ]
    draft = Draft(
        constants=(constant,),
        board=(Field("period", "int", period),),
        state=(Field("clock", "int", "0"),),
        rules=tuple(rules),
    )
    if not turning.braced:
        return draft
    bracing = f"Action {ACTION_KEY} braces the grid against its next turn."
    return draft + Draft(
        state=(Field("braced", "bool", "False"),),
        rules=(
            key_guard(ACTION_KEY),
            rule("key_braces", f"presses_{ACTION_KEY}", bracing, "return replace(state, braced=True)"),
        ),
    )
