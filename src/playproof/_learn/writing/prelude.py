"""Helpers in the model language. A printed model gets a copy of those that it calls.

A set of cells is a picture with one pixel a cell. A compass is four sets: the cells that head each of `WAYS`.
`Board` here only stands in for the model's own.
"""

from playproof.model import (
    Action,
    Box,
    Colour,
    Grid,
    Lattice,
    Picture,
    Tileset,
    board,
    cell_colours,
    common,
    dot_box,
    draw_tiles,
    erase,
    facing,
    fill,
    frame_colour,
    map_of,
    moved,
    only,
    permute,
    pixel,
    plain_squares,
    shift,
    stack,
    tint,
    touches,
    unlike,
)


@board
class Board:
    grid: Grid
    side: int
    inside: Picture
    centres: Picture
    dots: tuple[Picture, ...]


HEADINGS: tuple[tuple[int, int], ...] = ()

NOWHERE = stack(())
WAYS: tuple[tuple[int, int], ...] = ((0, -1), (0, 1), (-1, 0), (1, 0))
ROUND: tuple[tuple[int, int], ...] = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))


def some(cells: Picture) -> bool:
    return cells != NOWHERE


def cell(x: int, y: int) -> Picture:
    return fill(Box(x, y, 1, 1), 0)


def places(grid: Grid) -> tuple[tuple[int, int], ...]:
    return tuple((x, y) for y in range(grid.rows) for x in range(grid.columns))


def box_of(grid: Grid, window: Box, x: int, y: int) -> Box:
    return moved(window, grid.x + x * grid.pitch, grid.y + y * grid.pitch)


def any_of(cells: Picture, colours: tuple[Colour, ...]) -> Picture:
    return stack(tuple(only(cells, colour) for colour in colours))


def first_of(cells: Picture, otherwise: Picture) -> Picture:
    return cells if some(cells) else otherwise


def draw_cells(board: Board, cells: Picture, looks: tuple[Picture, ...]) -> Picture:
    """Each cell in the look of its colour."""
    return draw_tiles(map_of(cells, 0, 0), Tileset(looks, board.grid.pitch, -1), -board.grid.x, -board.grid.y)


def looks_of(window: Box, sprites: tuple[tuple[Colour, Picture], ...]) -> tuple[Picture, ...]:
    """A look for each colour: its sprite, or else a plain square."""
    return tuple(next((look for of, look in sprites if of == n), fill(window, n)) for n in range(16))


def clicked(board: Board, action: Action) -> Picture:
    """The cell under a click."""
    x, y, pitch = action.x - board.grid.x, action.y - board.grid.y, board.grid.pitch
    if action.id != 6 or x % pitch >= board.side or y % pitch >= board.side:
        return NOWHERE
    return common(cell(x // pitch, y // pitch), board.inside)


def heading(key: int) -> tuple[int, int]:
    return HEADINGS[key - 1] if 1 <= key <= 4 else (0, 0)


def go_by_key(action: Action, cells: Picture, forward: int, right: int) -> Picture:
    """The cells, moved so far forward and to the right for one who heads the key's way."""
    dx, dy = heading(action.id)
    return NOWHERE if dx == dy else shift(cells, forward * dx - right * dy, forward * dy + right * dx)


def sees_by_key(action: Action, cells: Picture, forward: int, right: int) -> Picture:
    """The cells that have these so far forward and to the right, heading the key's way."""
    return go_by_key(action, cells, -forward, -right)


def key_compass(board: Board, key: int) -> tuple[Picture, ...]:
    return tuple(board.inside if way == heading(key) else NOWHERE for way in WAYS)


def go(compass: tuple[Picture, ...], cells: Picture, forward: int, right: int) -> Picture:
    """The cells, each moved so far forward and to the right of the way that it heads."""
    found = NOWHERE
    for (dx, dy), heads in zip(WAYS, compass):
        found = stack(
            (found, shift(common(cells, heads), forward * dx - right * dy, forward * dy + right * dx))
        )
    return found


def sees(compass: tuple[Picture, ...], cells: Picture, forward: int, right: int) -> Picture:
    """The cells that have these so far forward and to the right of the way that they head."""
    found = NOWHERE
    for (dx, dy), heads in zip(WAYS, compass):
        found = stack(
            (found, common(shift(cells, right * dy - forward * dx, -forward * dy - right * dx), heads))
        )
    return found


def wrapped(board: Board, compass: tuple[Picture, ...], cells: Picture, forward: int, right: int) -> Picture:
    """Cells at an edge, moved over it and on at the opposite one."""
    found, width, height = NOWHERE, board.grid.columns - 1, board.grid.rows - 1
    for (dx, dy), heads in zip(WAYS, compass):
        across, down = forward * dx - right * dy, forward * dy + right * dx
        found = stack((found, shift(common(cells, heads), -across * width, -down * height)))
    return found


def place_of(board: Board, cells: Picture) -> tuple[int, int]:
    """The column and row of the first cell, or (-1, -1)."""
    row = next((y for y in range(board.grid.rows) if touches(cells, fill(Box(0, y, 64, 1), 0))), -1)
    return next((x for x in range(board.grid.columns) if pixel(cells, x, row) >= 0), -1), row


def foremost(board: Board, cells: Picture) -> Picture:
    x, y = place_of(board, cells)
    return cell(x, y)


def colour_of(board: Board, cells: Picture) -> Colour:
    x, y = place_of(board, cells)
    return pixel(cells, x, y)


def size(board: Board, cells: Picture) -> int:
    rows = tuple(y for y in range(board.grid.rows) if touches(cells, fill(Box(0, y, 64, 1), 0)))
    return sum(int(pixel(cells, x, y) >= 0) for y in rows for x in range(board.grid.columns))


def towards_across(board: Board, target: Picture) -> tuple[Picture, ...]:
    x, _ = place_of(board, target)
    return NOWHERE, NOWHERE, fill(Box(x + 1, 0, 64 * int(x >= 0), 64), 0), fill(Box(0, 0, x, 64), 0)


def towards_down(board: Board, target: Picture) -> tuple[Picture, ...]:
    _, y = place_of(board, target)
    return fill(Box(0, y + 1, 64, 64 * int(y >= 0)), 0), fill(Box(0, 0, 64, y), 0), NOWHERE, NOWHERE


def towards(board: Board, target: Picture, ties_go_across: bool) -> tuple[Picture, ...]:
    """The way to the target along the axis on which it is further."""
    x, y = place_of(board, target)
    reaches = tuple(abs(row - y) - int(ties_go_across) for row in range(board.grid.rows))
    steep = stack(tuple(fill(Box(x - reach, row, 2 * reach + 1, 1), 0) for row, reach in enumerate(reaches)))
    down, across = towards_down(board, target), towards_across(board, target)
    return common(down[0], steep), common(down[1], steep), erase(across[2], steep), erase(across[3], steep)


def next_to(board: Board, cells: Picture) -> Picture:
    return common(stack(tuple(shift(cells, dx, dy) for dx, dy in WAYS)), board.inside)


def round_about(board: Board, cells: Picture) -> Picture:
    return common(stack(tuple(shift(cells, dx, dy) for dx, dy in ROUND)), board.inside)


def within_steps(board: Board, cells: Picture, steps: int) -> Picture:
    for _ in range(steps):
        cells = stack((cells, next_to(board, cells)))
    return cells


def rays(cells: Picture, ways: tuple[tuple[int, int], ...], through: Picture) -> Picture:
    """The cells that lie some way from these, for as far as `through` goes."""
    found = NOWHERE
    for dx, dy in ways:
        front = cells
        for _ in range(64):
            front = common(shift(front, dx, dy), through)
            if not some(front):
                break
            found = stack((found, front))
    return found


def flood(board: Board, cells: Picture, through: Picture) -> Picture:
    for _ in range(board.grid.columns * board.grid.rows):
        front = erase(common(next_to(board, cells), through), cells)
        if not some(front):
            break
        cells = stack((cells, front))
    return cells


def mirrored(board: Board, cells: Picture, across: bool, down: bool) -> Picture:
    columns, rows = board.grid.columns, board.grid.rows
    if across:
        strips = tuple(common(cells, fill(Box(x, 0, 1, 64), 0)) for x in range(columns))
        cells = stack(tuple(shift(strip, columns - 1 - 2 * x, 0) for x, strip in enumerate(strips)))
    if down:
        strips = tuple(common(cells, fill(Box(0, y, 64, 1), 0)) for y in range(rows))
        cells = stack(tuple(shift(strip, 0, rows - 1 - 2 * y) for y, strip in enumerate(strips)))
    return cells


def travelled(cells: Picture, links: tuple[tuple[int, int, int, int], ...]) -> Picture:
    """Each link is a column and row, and then those that it leads to."""
    return stack(tuple(shift(common(cells, cell(x, y)), to_x - x, to_y - y) for x, y, to_x, to_y in links))


def cycled(cells: Picture, palette: tuple[Colour, ...]) -> Picture:
    return stack(tuple(tint(only(cells, old), new) for old, new in zip(palette, palette[1:] + palette)))


def due(timetable: tuple[Picture, ...], time: int, otherwise: Picture) -> Picture:
    return timetable[time % len(timetable)] if len(timetable) > 0 else otherwise


def differing(first: Picture, second: Picture) -> Picture:
    return stack((erase(first, second), erase(second, first)))


def on_time(opening: Picture, floor: Colour, kind: Colour, cells: Picture) -> Picture:
    """The opening ground, with a kind on these cells and no others."""
    return stack((opening, tint(only(opening, kind), floor), tint(cells, kind)))


def painted(tiles: tuple[tuple[int, int], ...], colours: tuple[Colour, ...]) -> Picture:
    return stack(tuple(fill(Box(x, y, 1, 1), colour) for (x, y), colour in zip(tiles, colours)))


def permuted(
    cells: Picture, tiles: tuple[tuple[int, int], ...], rings: tuple[tuple[int, ...], ...]
) -> Picture:
    return stack((cells, painted(tiles, permute(tuple(pixel(cells, x, y) for x, y in tiles), rings))))


def plain_tiles(screen: Picture, grid: Grid, window: Box) -> tuple[tuple[int, int], ...]:
    squares = plain_squares(screen).cells
    return tuple((x, y) for x, y in places(grid) if box_of(grid, window, x, y) in squares)


def tiles_of(grid: Grid, ground: Picture, palette: tuple[Colour, ...]) -> tuple[tuple[int, int], ...]:
    return tuple((x, y) for x, y in places(grid) if pixel(ground, x, y) in palette)


def looking(screen: Picture, grid: Grid, window: Box, things: Picture, way: tuple[int, int]) -> Picture:
    """The things whose marks lie on that side of them."""
    own: tuple[tuple[int, int], ...] = tuple((x, y) for x, y in places(grid) if pixel(things, x, y) >= 0)
    return stack(tuple(cell(x, y) for x, y in own if facing(screen, box_of(grid, window, x, y)) == way))


def still_facing(faced: Picture, was: Picture, now: Picture, way: tuple[int, int]) -> Picture:
    """The things that faced this way and stayed, or have just come this way."""
    dx, dy = way
    left = erase(was, now)
    came = common(erase(now, was), stack((shift(left, dx, dy), shift(left, 2 * dx, 2 * dy))))
    return tint(stack((common(faced, now), came)), 0)


def dots_of(screen: Picture, grid: Grid, window: Box, centres: Picture) -> tuple[Picture, ...]:
    """For each way `ROUND`, the colour of that ninth of each cell, where it is not the centre's."""
    ninths = tuple(cell_colours(screen, grid, dot_box(window, dx, dy)) for dx, dy in ROUND)
    return tuple(unlike(ninth, centres) for ninth in ninths if window.width % 3 == 0)


def pointed_at(board: Board, cells: Picture, ink: Colour) -> Picture:
    """The neighbours that dots of this ink on the cells point at."""
    found = tuple(shift(common(only(own, ink), cells), dx, dy) for own, (dx, dy) in zip(board.dots, ROUND))
    return common(stack(found), board.inside)


def asked_for(board: Board, ink: Colour) -> tuple[Picture, ...]:
    """For each way, the centre colour of the cell whose dot of this ink points that way at a cell."""
    pointers = tuple(common(board.centres, only(own, ink)) for own in board.dots)
    return tuple(common(shift(cells, dx, dy), board.inside) for cells, (dx, dy) in zip(pointers, ROUND))


def grid_of(squares: Lattice) -> Grid:
    """The least grid that has all the squares."""
    left, top = min(box.x for box in squares.cells), min(box.y for box in squares.cells)
    right, bottom = max(box.x for box in squares.cells), max(box.y for box in squares.cells)
    pitch = squares.pitch
    return Grid(left, top, pitch, (right - left) // pitch + 1, (bottom - top) // pitch + 1)


def framed(screen: Picture, grid: Grid, window: Box) -> tuple[Picture, ...]:
    tiles = plain_tiles(screen, grid, window) if window.width < grid.pitch else ()
    return (painted(tiles, tuple(frame_colour(screen, box_of(grid, window, x, y)) for x, y in tiles)),)


def misfits(ground: Picture, hints: tuple[Picture, ...], should_agree: bool) -> Picture:
    """The cells whose colour is not that of a hint about them, or else those whose colour is."""
    found = NOWHERE
    for hint in hints:
        agreeing = stack(tuple(common(only(hint, colour), only(ground, colour)) for colour in range(16)))
        found = stack((found, erase(hint, agreeing) if should_agree else agreeing))
    return found
