"""Things that a key takes hold of, which then move with the player until the key lets them go."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import MOVE, SITUATION, Draft, Field, function, guard, key_guard, rule
from playproof._learn.walk.meetings import ACTION_KEY, Meeting
from playproof._learn.walk.sight import Sight
from playproof._learn.walk.steering import USUAL_HEADINGS, Heading
from playproof.model import cell_towards

_MOST_OF_A_KIND = 16


class Load(NamedTuple):
    """A thing's colour when left alone, when the player faces it, and when it is held."""

    calm: int
    faced: int
    held: int


def load_of(meetings: list[Meeting], sight: Sight) -> Load | None:
    """What moved along with the player just after the key, and never does before it."""
    loads: Counter[Load] = Counter()
    for press, move in pairwise(meetings):
        if press.trial.action.id == ACTION_KEY and move.position == press.position + 1:
            for way in _escorts(move, sight):
                cell = cell_towards(move.grid, move.before.player, *way)
                loads[Load(press.first.cells[cell], press.before.cells[cell], move.before.cells[cell])] += 1
    unbidden = {
        m.kind_at(cell_towards(m.grid, m.before.player, *way))
        for m in meetings
        if loads and not m.toggles
        for way in _escorts(m, sight)
    }
    return next((load for load, _ in loads.most_common() if not {sight.floor, *unbidden} & set(load)), None)


def unladen(meetings: list[Meeting], load: Load) -> list[Meeting]:
    """The meetings in which the player held nothing, from which all other habits are learned."""
    kept, holding, facing = [], False, (0, 0)
    for meeting in meetings:
        holding = holding and meeting.toggles > 0
        if meeting.trial.action.id == ACTION_KEY:
            faced = cell_towards(meeting.grid, meeting.before.player, *facing)
            holding = not holding and meeting.kind_at(faced) == load.calm
        elif not holding:
            facing = meeting.heading or facing
            kept.append(meeting)
    return kept


def carrying_draft(load: Load) -> Draft:
    what = spelling.a(spelling.word(load.calm))
    room = """
        if not state.holding or action.id not in ARROWS:
            return False
        load = faced(board, state)
        free = replace(state, holding=False, things=tuple(it for it in state.things if it.cell != load))
        ends = (onward(board, state.player, action), onward(board, load, action))
        return all(is_open(board, free, action, end) for end in ends)"""
    carry = """
        load = faced(board, state)
        things = move_thing(state.things, load, onward(board, load, action))
        return replace(state, player=onward(board, state.player, action), things=things)"""
    grip = """
        in_reach = thing_at(state.things, faced(board, state)) >= 0
        return replace(state, holding=in_reach and not state.holding)"""
    return Draft(
        state=(Field("facing", "tuple[int, int]", "(0, 0)"), Field("holding", "bool", "False")),
        helpers=(
            function(
                f"faced({SITUATION}) -> int",
                "The cell that the player faces.",
                "dx, dy = state.facing\nreturn cell_towards(board.grid, state.player, dx, dy)",
            ),
        ),
        rules=(
            free_to_turn(),
            rule(
                "player_faces",
                "free_to_turn",
                "A player that holds nothing faces the way of the key.",
                "return replace(state, facing=HEADINGS[action.id])",
            ),
            key_guard(ACTION_KEY),
            rule(
                "key_grips",
                f"presses_{ACTION_KEY}",
                f"Action {ACTION_KEY} takes hold of {what} thing that the player faces, or lets it go.",
                grip,
            ),
            function(f"can_carry({MOVE}) -> bool", "A thing is held, and there is room for both.", room),
            rule("player_carries", "can_carry", "A held thing moves with the player.", carry),
        ),
    )


def free_to_turn() -> str:
    doc = "The action is an arrow key, and the player holds nothing."
    return guard("free_to_turn", doc, "action.id in ARROWS and not state.holding")


def shade_of_thing(load: Load) -> str:
    """The expression for the colour in which `thing` is drawn."""
    faced = f"{spelling.colour(load.held)} if state.holding else {spelling.colour(load.faced)}"
    return f"({faced}) if thing.cell == faced(board, state) else thing.colour"


def _escorts(move: Meeting, sight: Sight) -> list[Heading]:
    """The sides, other than ahead, on which something rare kept pace with the player."""
    ways = []
    for way in USUAL_HEADINGS.values() if move.travelled == 1 else ():
        origin, end = (cell_towards(move.grid, view.player, *way) for view in (move.before, move.after))
        kind = move.kind_at(origin)
        if way != move.heading and min(origin, end) >= 0 and move.counts[kind] <= _MOST_OF_A_KIND:
            ways += [way] * (
                move.after.cells[end] == kind != move.after.cells[origin] and kind != sight.floor
            )
    return ways
