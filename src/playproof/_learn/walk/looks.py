"""The part of a model that reads and draws a grid, its player and the things on it."""

from collections import Counter, defaultdict
from dataclasses import replace

from playproof._learn import spelling
from playproof._learn.draft import SCENERY, SITUATION, Draft, Field, function, guard, rule
from playproof._learn.spelling import colour
from playproof._learn.sprites import Sprite, spelt, sprite_at
from playproof._learn.walk.carrying import free_to_turn, shade_of_thing
from playproof._learn.walk.findings import Findings
from playproof._learn.walk.meetings import ACTION_KEY
from playproof._learn.walk.menagerie import creatures_drawn, creatures_read
from playproof._learn.walk.sight import commonest

_MOVES_SAMPLED = 200


def grid_draft(found: Findings) -> Draft:
    """`board.first` always has the cells as the screen showed them, less whatever moves."""
    evidence, sight, habits = found.evidence, found.sight, found.habits
    grids = [sight.grids.get(level, sight.grids[min(sight.grids)]) for level in evidence.levels]
    constant, grid = spelling.level_fact("GRID", "Grid", [spelling.grid(each) for each in grids])
    movers = " + ".join(["PUSHED"] * bool(habits.pushed) + ["CREATURES"] * bool(found.species))
    bare = (
        f"tuple({colour(sight.floor)} if seen in {movers} else seen for seen in shown)" if movers else "shown"
    )
    draft = Draft(
        constants=(constant, f"PLAYER = {spelling.colours(sight.player)}"),
        reading=(
            f"grid = {grid}",
            f"shown = read_cells(screen, grid, {-1 if sight.plain else colour(sight.floor)})",
            "player = find_cell(screen, grid, PLAYER)",
            f"cells = put({bare}, player, {colour(habits.start)})",
        ),
        board=(Field("grid", "Grid", "grid"), Field("first", "tuple[Colour, ...]", "cells")),
        state=(Field("player", "int", "player"),),
    )
    if found.cells_change:
        draft += Draft(state=(Field("cells", "tuple[Colour, ...]", "cells"),))
    if habits.pushed:
        things = "tuple(Thing(n, seen) for n, seen in enumerate(shown) if seen in PUSHED and n != player)"
        draft += Draft(
            constants=(f"PUSHED = {spelling.colours(sorted(habits.pushed))}",),
            state=(Field("things", "tuple[Thing, ...]", things),),
        )
    if found.species:
        draft += creatures_read(evidence, sight, habits, found.species)
    return draft + _drawing(found)


def _drawing(found: Findings) -> Draft:
    sprites = {} if found.sight.plain else _sprites(found)
    terrain, player = _terrain(found, sprites), _player(found)
    movers = _changes(found, sprites) if found.cells_change else Draft()
    if found.habits.pushed:
        shade = shade_of_thing(found.load) if found.load else "thing.colour"
        shade = "STAGES[state.burnt]" if found.fuse else shade
        thing = _drawn(shade, "cell_box(board.grid, thing.cell)", sprites)
        movers += Draft(layers=(f"stack(tuple({thing} for thing in state.things))",))
    if hides := found.habits.hides:
        hidden = f"stack(()) if {found.cells}[state.player] in {spelling.colours(sorted(hides))}\nelse "
        player = replace(player, layers=(hidden + player.layers[0],))
    movers += player
    if found.species:
        movers += creatures_drawn(found.sight, found.species, found.meetings)
    scenery = Draft(layers=(SCENERY,))
    # Panels lie over a grid of plain cells; over a patterned one, the scenery is detail of the terrain.
    return terrain + movers + scenery if found.sight.plain else terrain + scenery + movers


def _drawn(shade: str, box: str, sprites: dict[int, Sprite]) -> str:
    return f"look({shade}, {box})" if sprites else f"fill({box}, {shade})"


def _terrain(found: Findings, sprites: dict[int, Sprite]) -> Draft:
    floor = found.sight.floor
    lines = [
        f"if shade == {colour(kind)}:\n    return shift({colour(kind)}_LOOK, box.x, box.y)"
        for kind in sprites
    ]
    look = function(
        "look(shade: Colour, box: Box) -> Picture",
        "How a cell or thing of one colour is drawn.",
        "\n".join([*lines, "return fill(box, shade)"]),
    )
    unless_floor = f" if shade != {colour(floor)}" * (floor not in sprites)
    body = f"""
        grid = board.grid
        whole = Box(grid.x, grid.y, grid.columns * grid.pitch, grid.rows * grid.pitch)
        others = tuple(
            {_drawn("shade", "cell_box(grid, cell)", sprites)}
            for cell, shade in enumerate(board.first){unless_floor}
        )
        return stack((fill(whole, {colour(floor)}), *others))"""
    cells = function(
        "draw_cells(board: Board) -> Picture", "The floor and the other cells, as first seen.", body
    )
    return Draft(
        constants=tuple(spelt(f"{colour(kind)}_LOOK = ", sprite) for kind, sprite in sprites.items()),
        helpers=(*[look] * bool(sprites), cells),
        layers=("draw_cells(board)",),
    )


def _changes(found: Findings, sprites: dict[int, Sprite]) -> Draft:
    box = "cell_box(board.grid, cell)"
    floor = _drawn(colour(found.sight.floor), box, sprites)
    one = f"stack(({floor}, {_drawn('shade', box, sprites)}))" if sprites else _drawn("shade", box, sprites)
    body = f"""
        return stack(tuple(
            {one}
            for cell, (shade, first) in enumerate(zip(state.cells, board.first))
            if shade != first
        ))"""
    changes = function(
        f"draw_changes({SITUATION}) -> Picture", "The cells that are no longer as they were.", body
    )
    return Draft(helpers=(changes,), layers=("draw_changes(board, state)",))


def _player(found: Findings) -> Draft:
    sight, place = found.sight, "cell_box(board.grid, state.player)"
    if sight.plain:
        return Draft(layers=(f"fill({place}, {colour(sight.player[0])})",))
    by_key: dict[int, list[Sprite]] = defaultdict(list)
    for meeting in found.meetings[:_MOVES_SAMPLED]:
        if (
            meeting.after.player != meeting.before.player
            and meeting.kind_at(meeting.after.player) == sight.floor
        ):
            by_key[meeting.trial.action.id].append(
                sprite_at(meeting.trial.after, meeting.grid, meeting.after.player, sight.floor)
            )
    looks = {key: commonest(sprites) for key, sprites in sorted(by_key.items())}
    openings = [
        sprite_at(screen, sight.grids[level], sight.view(level, screen).player, sight.floor)
        for level, screen in sorted(found.evidence.openings.items())
    ]
    if len(set(looks.values())) > 1:
        return _turning(found, looks, openings) + Draft(
            layers=(f"shift(POSES[state.pose], {place}.x, {place}.y)",)
        )
    constant = spelt("PLAYER_LOOK = ", [*looks.values(), *openings][0])
    return Draft(constants=(constant,), layers=(f"shift(PLAYER_LOOK, {place}.x, {place}.y)",))


def _turning(found: Findings, looks: dict[int, Sprite], openings: list[Sprite]) -> Draft:
    poses = list(dict.fromkeys([*openings[:1], *looks.values(), *openings]))
    by_key = [poses.index(looks[key]) if key in looks else 0 for key in range(max(found.sight.headings) + 1)]
    first, table = spelling.level_fact("FIRST_POSE", "int", [str(poses.index(pose)) for pose in openings])
    blocked = (m for m in found.meetings if m.heading and not m.moved and m.trial.action.id in looks)
    turned = []
    for m in blocked:
        before, after = (
            sprite_at(screen, m.grid, m.after.player, found.sight.floor)
            for screen in (m.trial.before, m.trial.after)
        )
        # A player that already faced that way shows nothing about whether a blocked move turns it.
        turned += [after == looks[m.trial.action.id]] * (before != looks[m.trial.action.id])
    when, guards = "way_is_open", []
    if turned and all(turned) and found.load:
        when, guards = "free_to_turn", [free_to_turn()]
    elif turned and all(turned):
        when, guards = "is_arrow", [guard("is_arrow", "The action is an arrow key.", "action.id in ARROWS")]
    body = "return replace(state, pose=POSE_BY_KEY[action.id])"
    table_of_poses = spelling.block("POSES = ", (spelt("", pose) for pose in poses))
    return Draft(
        constants=(table_of_poses, f"POSE_BY_KEY = {spelling.row(by_key)}", first),
        state=(Field("pose", "int", table),),
        rules=(*guards, rule("player_turns", when, "The player faces the way that it goes.", body)),
    )


def _sprites(found: Findings) -> dict[int, Sprite]:
    """The usual look of each kind that is not a plain square. Floor shows through all but itself."""
    sight = replace(found.sight, aliases=())
    seen: dict[int, Counter[Sprite]] = defaultdict(Counter)
    whole = [
        (n, screen, range(len(sight.view(n, screen).cells))) for n, screen in found.evidence.openings.items()
    ]
    changed = [(m.stay.level, m.trial.after, m.changes) for m in found.meetings if m.changes][:32]
    if found.load:
        gripped = (trial for stay in found.evidence.stays[:1] for trial in stay.trials)
        level, _, cells = whole[0]
        presses = [
            trial for trial in gripped if trial.action.id == ACTION_KEY and trial.before != trial.after
        ]
        whole += [(level, screen, cells) for trial in presses[:8] for screen in (trial.before, trial.after)]
    for level, screen, some in (*whole, *changed):
        player, kinds, _ = sight.view(level, screen)
        for cell in some:
            if cell != player and kinds[cell] not in found.creatures:
                clear = -1 if kinds[cell] == sight.floor else sight.floor
                seen[kinds[cell]][sprite_at(screen, sight.grids[level], cell, clear)] += 1
    usual = {kind: counts.most_common(1)[0][0] for kind, counts in sorted(seen.items())}
    return {kind: sprite for kind, sprite in usual.items() if set("".join(sprite)) != {f"{kind:x}"}}
