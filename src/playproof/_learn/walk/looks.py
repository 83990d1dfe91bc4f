"""The part of a model that reads and draws a grid, its player and the things on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from playproof._learn import spelling
from playproof._learn.draft import SCENERY, Draft, Field, function, rule
from playproof._learn.evidence import Evidence
from playproof._learn.pixels import inside
from playproof._learn.spelling import colour
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.meetings import Meeting
from playproof._learn.walk.sight import Sight, commonest
from playproof._record.screens import Screen, as_grid
from playproof.model import Grid, cell_box

type Sprite = tuple[str, ...]


def grid_draft(
    evidence: Evidence, sight: Sight, habits: Habits, meetings: list[Meeting], cells: str
) -> Draft:
    """`cells` is where the model keeps the cells. `board.first` always has them as the screen showed them."""
    grids = [sight.grids.get(level, sight.grids[min(sight.grids)]) for level in evidence.levels]
    constant, grid = spelling.level_fact("GRID", "Grid", [spelling.grid(each) for each in grids])
    covered = f"{colour(sight.floor)} if seen in PUSHED else " * bool(habits.pushed)
    draft = Draft(
        constants=(constant, f"PLAYER = {spelling.colours(sight.player)}"),
        reading=(
            f"grid = {grid}",
            f"shown = read_cells(screen, grid, {-1 if sight.plain else colour(sight.floor)})",
            "player = find_cell(screen, grid, PLAYER)",
            f"cells = put(tuple({covered}seen for seen in shown), player, {colour(habits.start)})"
            if covered
            else f"cells = put(shown, player, {colour(habits.start)})",
        ),
        board=(Field("grid", "Grid", "grid"), Field("first", "tuple[Colour, ...]", "cells")),
        state=(Field("player", "int", "player"),),
    )
    if cells.startswith("state"):
        draft += Draft(state=(Field("cells", "tuple[Colour, ...]", "cells"),))
    if habits.pushed:
        things = (
            "tuple(Thing(cell, seen) for cell, seen in enumerate(shown) if seen in PUSHED and cell != player)"
        )
        draft += Draft(
            constants=(f"PUSHED = {spelling.colours(sorted(habits.pushed))}",),
            state=(Field("things", "tuple[Thing, ...]", things),),
        )
    return draft + _drawing(evidence, sight, habits, meetings, cells)


def _drawing(evidence: Evidence, sight: Sight, habits: Habits, meetings: list[Meeting], cells: str) -> Draft:
    sprites = {} if sight.plain else _sprites(evidence, sight, habits, meetings)
    lines = [
        f"if shade == {colour(kind)}:\n    return shift({colour(kind)}_LOOK, box.x, box.y)"
        for kind in sprites
    ]
    look = function(
        "look(shade: Colour, box: Box) -> Picture",
        "How a cell or thing of one colour is drawn.",
        "\n".join([*lines, "return fill(box, shade)"]),
    )
    one = "look(shade, cell_box(grid, cell))" if sprites else "fill(cell_box(grid, cell), shade)"
    bare = sight.floor not in sprites
    fixed = cells.startswith("board")
    terrain = function(
        "draw_cells(board: Board) -> Picture"
        if fixed
        else "draw_cells(board: Board, state: State) -> Picture",
        "The floor, and the cells that are something else.",
        "grid = board.grid\n"
        "floor = fill(Box(grid.x, grid.y, grid.columns * grid.pitch, grid.rows * grid.pitch), "
        f"{colour(sight.floor)})\n"
        "others = tuple(\n"
        f"    {one} for cell, shade in enumerate({cells}){f' if shade != {colour(sight.floor)}' * bare}\n)\n"
        "return stack((floor, *others))",
    )
    box = "cell_box(board.grid, thing.cell)"
    thing = f"look(thing.colour, {box})" if sprites else f"fill({box}, thing.colour)"
    player = _player(evidence, sight, meetings)
    layers = ["draw_cells(board)" if fixed else "draw_cells(board, state)"]
    layers += [f"stack(tuple({thing} for thing in state.things))"] * bool(habits.pushed)
    layers += player.layers
    # Panels lie over a grid of plain cells; over a patterned one, the scenery is detail of the terrain.
    layers.insert(len(layers) if sight.plain else 1, SCENERY)
    constants = tuple(_spelt(f"{colour(kind)}_LOOK = ", sprite) for kind, sprite in sprites.items())
    return (
        Draft(constants=constants, helpers=(*[look] * bool(sprites), terrain), layers=tuple(layers)) + player
    )


def _player(evidence: Evidence, sight: Sight, meetings: list[Meeting]) -> Draft:
    if sight.plain:
        return Draft(layers=(f"fill(cell_box(board.grid, state.player), {colour(sight.player[0])})",))
    by_key: dict[int, list[Sprite]] = defaultdict(list)
    for meeting in meetings[:200]:
        if (
            meeting.after.player != meeting.before.player
            and meeting.kind_at(meeting.after.player) == sight.floor
        ):
            by_key[meeting.trial.action.id].append(
                _sprite(meeting.trial.after, meeting.grid, meeting.after.player, sight.floor)
            )
    looks = {key: commonest(found) for key, found in sorted(by_key.items())}
    openings = [
        _sprite(screen, sight.grids[n], sight.view(n, screen).player, sight.floor)
        for n, screen in sorted(evidence.openings.items())
    ]
    poses = list(dict.fromkeys([*openings[:1], *looks.values(), *openings]))
    place = "cell_box(board.grid, state.player)"
    if len(set(looks.values())) <= 1:
        constant = _spelt("PLAYER_LOOK = ", [*looks.values(), *poses][0])
        return Draft(constants=(constant,), layers=(f"shift(PLAYER_LOOK, {place}.x, {place}.y)",))
    facing = [poses.index(looks[key]) if key in looks else 0 for key in range(max(sight.headings) + 1)]
    first, table = spelling.level_fact("FIRST_POSE", "int", [str(poses.index(pose)) for pose in openings])
    bumps = [m for m in meetings if m.heading and not m.moved and m.trial.action.id in looks]
    turned = [
        _sprite(m.trial.after, m.grid, m.after.player, sight.floor) == looks[m.trial.action.id] for m in bumps
    ]
    when = "presses_arrow" if turned and all(turned) else "way_is_open"
    arrow = function(
        "presses_arrow(board: Board, state: State, action: Action) -> bool",
        "The action is an arrow key.",
        "return action.id in ARROWS",
    )
    return Draft(
        constants=(
            spelling.block("POSES = ", (_spelt("", pose) for pose in poses)),
            f"POSE_BY_KEY = {spelling.row(facing)}",
            first,
        ),
        state=(Field("pose", "int", table),),
        layers=(f"shift(POSES[state.pose], {place}.x, {place}.y)",),
        helpers=(arrow,) * (when == "presses_arrow"),
        rules=(
            rule(
                "player_turns",
                when,
                "The player faces the way that it goes.",
                "return replace(state, pose=POSE_BY_KEY[action.id])",
            ),
        ),
    )


def _sprites(evidence: Evidence, sight: Sight, habits: Habits, meetings: list[Meeting]) -> dict[int, Sprite]:
    """The usual look of each kind that is not a plain square. Floor shows through all but itself."""
    seen: dict[int, Counter[Sprite]] = defaultdict(Counter)
    places = [(n, screen, range(len(sight.view(n, screen).cells))) for n, screen in evidence.openings.items()]
    changed = [(m.stay.level, m.trial.after, m.changes) for m in meetings if m.changes][:32]
    for level, screen, cells in (*places, *changed):
        for kind, sprite in _cell_sprites(sight, level, screen, cells):
            seen[kind][sprite] += 1
    usual = {kind: counts.most_common(1)[0][0] for kind, counts in sorted(seen.items())}
    return {kind: sprite for kind, sprite in usual.items() if set("".join(sprite)) != {f"{kind:x}"}}


def _cell_sprites(sight: Sight, level: int, screen: Screen, cells: Iterable[int]) -> list[tuple[int, Sprite]]:
    player, kinds = sight.view(level, screen)
    return [
        (
            kinds[cell],
            _sprite(screen, sight.grids[level], cell, -1 if kinds[cell] == sight.floor else sight.floor),
        )
        for cell in cells
        if cell != player
    ]


@lru_cache(maxsize=16384)
def _sprite(screen: Screen, grid: Grid, cell: int, clear: int) -> Sprite:
    pixels: list[list[int]] = inside(as_grid(screen), cell_box(grid, max(cell, 0))).tolist()
    return tuple("".join("." if pixel == clear else f"{pixel:x}" for pixel in row) for row in pixels)


def _spelt(head: str, sprite: Sprite) -> str:
    return spelling.call(f"{head}sprite", [f'"{row}"' for row in sprite])
