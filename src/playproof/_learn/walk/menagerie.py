"""The part of a model that reads, draws and moves creatures."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import DYING, MOVE, SITUATION, Draft, Field, function, guard, rule
from playproof._learn.evidence import Evidence
from playproof._learn.spelling import colour, word
from playproof._learn.sprites import Sprite, spelt, sprite_at
from playproof._learn.walk.creatures import Contact, Cue, Species, free_kinds
from playproof._learn.walk.gaits import BASICS
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.meetings import Meeting
from playproof._learn.walk.sight import Sight
from playproof._learn.walk.steering import Heading
from playproof.model import cell_box, facing

# Each is a quarter turn anticlockwise from the one before.
_TURNS: tuple[Heading, ...] = ((1, 0), (0, -1), (-1, 0), (0, 1))


def creatures_read(evidence: Evidence, sight: Sight, habits: Habits, species: list[Species]) -> Draft:
    kinds = {each.kind for each in species}
    reading = "dx, dy = facing(screen, cell_box(grid, cell))\n"
    draft = Draft(constants=(f"CREATURES = {spelling.colours(sorted(kinds))}",))
    parameters, arguments = "", ""
    if any(each.headings for each in species):
        rows = [
            spelling.row(
                (cell, *way) for each in species for cell, way in each.headings.get(level, {}).items()
            )
            for level in evidence.levels
        ]
        constant, table = spelling.level_fact("FIRST_HEADINGS", "tuple[tuple[int, int, int], ...]", rows)
        draft += Draft(constants=(constant,))
        parameters, arguments = ", level: int", ", level"
        reading += (
            f"for start, right, down in {table}:\n    if start == cell:\n        dx, dy = right, down\n"
        )
    intent = "()"
    if any(each.beats for each in species):
        rows = [
            spelling.block("", (pair for each in species for pair in each.beats.get(level, {}).items()))
            for level in evidence.levels
        ]
        constant, table = spelling.level_fact("BEATS", "tuple[tuple[int, Moves], ...]", rows)
        draft += Draft(constants=("type Moves = tuple[tuple[int, int], ...]", constant))
        parameters, arguments, intent = ", level: int", ", level", "beat"
        reading += f"beat: Moves = next((moves for start, moves in {table} if start == cell), ())\n"
    reader = function(
        f"read_creature(screen: Picture, grid: Grid, cell: int, shade: Colour{parameters}) -> Creature",
        "The creature on a cell.",
        f"{reading}return Creature(cell, shade, dx, dy, {intent})",
    )
    creatures = (
        f"tuple(\n    read_creature(screen, grid, cell, seen{arguments})\n"
        "    for cell, seen in enumerate(shown)\n    if seen in CREATURES and cell != player\n)"
    )
    free = f"tuple(seen in {spelling.colours(sorted(free_kinds(habits, set()) - kinds))} for seen in cells)"
    return (
        BASICS
        + draft
        + Draft(
            about=("Creatures move by themselves.",),
            board=(Field("maze", "Maze", f"Maze(grid, {sight.stride}, {free})"),),
            state=(Field("creatures", "tuple[Creature, ...]", creatures),),
            helpers=(reader,),
        )
    )


def creatures_drawn(sight: Sight, species: list[Species], meetings: list[Meeting]) -> Draft:
    lines, constants = [], []
    for each in species if not sight.plain else ():
        for roused, sprite in reversed([*enumerate(_looks(sight, each.kind, meetings))]):
            name = f"{colour(each.kind)}_{'ROUSED' if roused else 'CALM'}"
            turned = [
                tuple(map("".join, np.rot90([list(row) for row in sprite], n).tolist())) for n in range(4)
            ]
            constants.append(spelling.block(f"{name} = ", (spelt("", pose) for pose in turned)))
            test = f"me.colour == {colour(each.kind)}{' and me.intent' * roused}"
            lines.append(f"if {test}:\n    return shift({name}[turns], box.x, box.y)")
    if lines:
        constants.append(f"WAYS: tuple[tuple[int, int], ...] = {spelling.row(_TURNS)}")
        lines.insert(0, "turns = max(WAYS.index((me.dx, me.dy)), 0)")
    body = "\n".join(["box = cell_box(grid, me.cell)", *lines, "return fill(box, me.colour)"])
    crowding = _crowding() if lines and any(each.gait.name != "lunge" for each in species) else Draft()
    return (
        crowding
        + _covering(sight, species, meetings)
        + Draft(
            constants=tuple(constants),
            helpers=(
                function("draw_creature(grid: Grid, me: Creature) -> Picture", "How a creature looks.", body),
            ),
            layers=("stack(tuple(draw_creature(board.grid, me) for me in state.creatures))",),
        )
    )


def _covering(sight: Sight, species: list[Species], meetings: list[Meeting]) -> Draft:
    """Needed once a creature has gone out of sight while the player lived."""
    kinds = {each.kind for each in species if each.contact != Contact.DIES or not each.gait.hostile}
    if not any(
        m.after.cells.count(kind) < m.counts[kind] and not m.killed for m in meetings for kind in kinds
    ):
        return Draft()
    body = f"""
        cells = tuple(me.cell for me in state.creatures if board.first[me.cell] != {colour(sight.floor)})
        return stack(tuple(fill(cell_box(board.grid, cell), 0) for cell in cells))"""
    doc = "The cells other than floor that a creature is on. They may hide it."
    return Draft(
        helpers=(function(f"cover({SITUATION}) -> Picture", doc, body),), undrawn=("cover(board, state)",)
    )


def _crowding() -> Draft:
    body = """
        cells = tuple(me.cell for me in state.creatures)
        return stack(tuple(fill(cell_box(board.grid, cell), 0) for cell in cells if cells.count(cell) > 1))"""
    doc = "The cells that creatures share. Which of them shows there is not known."
    return Draft(
        helpers=(function(f"crowded({SITUATION}) -> Picture", doc, body),), undrawn=("crowded(board, state)",)
    )


def _looks(sight: Sight, kind: int, meetings: list[Meeting]) -> list[Sprite]:
    """The kind facing right: as levels open, and then its commonest other look, if it has one."""
    seen: dict[bool, Counter[Sprite]] = defaultdict(Counter)
    for at_opening, meeting, cell in _sightings(kind, meetings):
        screen = meeting.stay.opening if at_opening else meeting.trial.after
        way = facing(picture_of(screen), cell_box(meeting.grid, cell))
        rows = [list(row) for row in sprite_at(screen, meeting.grid, cell, sight.floor)]
        turned = np.rot90(rows, -_TURNS.index(way) if way in _TURNS else 0)
        seen[at_opening][tuple(map("".join, turned.tolist()))] += 1
    calm = [sprite for sprite, _ in seen[True].most_common(1)]
    return calm + [sprite for sprite, _ in seen[False].most_common() if sprite not in calm][:1]


def _sightings(kind: int, meetings: list[Meeting]) -> Iterator[tuple[bool, Meeting, int]]:
    for meeting in [m for m in meetings if not m.position and kind in m.first.cells][:1]:
        yield True, meeting, meeting.first.cells.index(kind)
    arrivals = [(m, cell) for m in meetings for cell, new in m.arrivals.items() if new == kind]
    yield from ((False, meeting, cell) for meeting, cell in arrivals[:16])


def creature_rules(species: list[Species]) -> tuple[Draft, Draft]:
    """The rules that come before the player's move, and those that come after it."""
    before, after = Draft(), Draft()
    for each in species:
        after += _moving(each)
        if each.cue == Cue.MOVE or each.contact == Contact.SNATCHED:
            before += _noting_moves()
    for contact, write in ((Contact.DIES, _trampling), (Contact.KILLS, _fatal)):
        if kinds := [each.kind for each in species if each.contact == contact]:
            before += write(kinds)
    if kinds := [each.kind for each in species if each.catches]:
        after += _catching(kinds)
    if kinds := [each.kind for each in species if each.contact == Contact.SNATCHED]:
        after += _snatching(kinds)
    if any(field.name == "stirred" for field in before.state):
        body = "return replace(state, stirred=False)"
        after += Draft(
            rules=(rule("turn_ends", "player_has_moved", "The creatures have had their turn.", body),)
        )
    return before, after


def _noting_moves() -> Draft:
    return Draft(
        state=(Field("stirred", "bool", "False"),),
        rules=(
            guard("player_has_moved", "The player has moved in this step.", "state.stirred"),
            rule(
                "move_stirs_creatures",
                "way_is_open",
                "A move gives the creatures a turn.",
                "return replace(state, stirred=True)",
            ),
        ),
    )


def _moving(species: Species) -> Draft:
    what, gait = word(species.kind), species.gait
    cue = {Cue.MOVE: "state.stirred and ", Cue.ARROW: "action.id in ARROWS and ", Cue.ANY: ""}[species.cue]
    test = f"{cue}any(me.colour == {colour(species.kind)} for me in state.creatures)"
    body = f"""
        dx, dy = HEADINGS[action.id] if action.id in ARROWS else HEADINGS[0]
        creatures = tuple(
            {gait.name}(board.maze, me, state.player, dx, dy) if me.colour == {colour(species.kind)} else me
            for me in state.creatures
        )
        return replace(state, creatures=creatures)"""
    return Draft(
        helpers=(gait.text,),
        rules=(
            guard(f"{what}_has_a_turn", f"There are {what} creatures, and {species.cue.value}.", test),
            rule(f"{what}_creatures_move", f"{what}_has_a_turn", f"Each {what} creature {gait.does}.", body),
        ),
    )


def _meeting(name: str, kinds: list[int]) -> str:
    body = f"""
        ahead = onward(board, state.player, action)
        met = any(me.cell == ahead and me.colour in {spelling.colours(kinds)} for me in state.creatures)
        return met and way_is_open(board, state, action)"""
    return function(
        f"{name}({MOVE}) -> bool",
        f"The player is about to walk into {spelling.a(spelling.words(kinds))} creature.",
        body,
    )


def _trampling(kinds: list[int]) -> Draft:
    body = """
        ahead = onward(board, state.player, action)
        return replace(state, creatures=tuple(me for me in state.creatures if me.cell != ahead))"""
    doc = "A creature that the player walks into is gone."
    return Draft(
        rules=(_meeting("meets_prey", kinds), rule("player_takes_creature", "meets_prey", doc, body))
    )


def _snatching(kinds: list[int]) -> Draft:
    body = f"""
        left = tuple(
            me for me in state.creatures
            if me.colour not in {spelling.colours(kinds)}
            or steps_apart(board.grid, me.cell, state.player) != 1
        )
        return replace(state, creatures=left)"""
    doc = f"A move takes each {spelling.words(kinds)} creature that ends up beside the player."
    return Draft(rules=(rule("player_snatches", "player_has_moved", doc, body),))


def _fatal(kinds: list[int]) -> Draft:
    doc = "The player dies by walking into the creature."
    return DYING + Draft(
        rules=(
            _meeting("meets_foe", kinds),
            rule("foe_kills", "meets_foe", doc, "return replace(state, dead=True)"),
        )
    )


def _catching(kinds: list[int]) -> Draft:
    test = (
        f"any(me.cell == state.player and me.colour in {spelling.colours(kinds)} for me in state.creatures)"
    )
    return DYING + Draft(
        rules=(
            guard(
                "is_caught",
                f"{spelling.a(spelling.words(kinds)).capitalize()} creature is on the player's cell.",
                test,
            ),
            rule(
                "creature_kills",
                "is_caught",
                "A creature that reaches the player kills it.",
                "return replace(state, dead=True)",
            ),
        )
    )
