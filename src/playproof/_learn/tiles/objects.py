"""The part of a model that reads and draws tiles and clues."""

from playproof._learn import spelling
from playproof._learn.draft import SCENERY, SITUATION, Draft, Field, function, record
from playproof._learn.tiles.census import Census
from playproof._learn.tiles.shades import Lights, Phases, Slots
from playproof._learn.tiles.tiling import Tiling


def cells_draft(census: Census) -> Draft:
    """Leaves `lattice` and its live `cells` defined in `read`."""
    draft = census.parse.draft
    if not census.inert_grounds:
        return draft + Draft(reading=("cells = lattice.cells",))
    return draft + Draft(
        about=(f"Cells on a {spelling.words(census.inert_grounds)} ground do nothing.",),
        constants=(f"INERT_GROUNDS = {spelling.colours(census.inert_grounds)}",),
        reading=(
            "cells = tuple(box for box in lattice.cells if colour_around(screen, box) not in INERT_GROUNDS)",
        ),
    )


def tiles_draft(tiling: Tiling, links: str, targets: str, margin: int = 0) -> Draft:
    """`links` is the expression for a tile's linked tiles, if any; `targets` the board's clickable things."""
    box = f"grown(thing.box, {margin})" if margin else "thing.box"
    census, shades = tiling.census, tiling.shades
    tests = ["not is_clue(screen, box)"] * bool(census.clue_inks)
    if _has_odd_cells(tiling):
        colours = "palette" if isinstance(shades, Phases) else spelling.colours(shades.colours)
        tests.append(f"{census.parse.colour} in {colours}")
    boxes = f"tuple(box for box in cells if {' and '.join(tests)})" if tests else "cells"
    draft = Draft(
        reading=(f"boxes = {boxes}",),
        state=(
            Field(
                shades.field, "tuple[int, ...]", f"tuple({shades.read(census.parse.colour)} for box in boxes)"
            ),
        ),
        helpers=(
            function(
                f"targets({SITUATION}) -> tuple[Box, ...]",
                "What can be clicked.",
                f"return tuple({box} for thing in board.{targets})",
            ),
        ),
    )
    draft += _tiles(tiling, links) + (_clues(census) if census.clue_inks else Draft())
    return draft + Draft(layers=(SCENERY,) * census.parse.packed)


def _has_odd_cells(tiling: Tiling) -> bool:
    return any(
        tiling.tiles[level] != tiling.census.movable(sheet) for level, sheet in tiling.census.sheets.items()
    )


def _tiles(tiling: Tiling, links: str) -> Draft:
    marked = tiling.census.has_marks and not isinstance(tiling.shades, Slots)
    fields = ["box: Box", *["marks: tuple[Dot, ...]"] * marked, *["linked: tuple[int, ...]"] * bool(links)]
    extras = ["the marks on it"] * marked + ["the tiles linked to it"] * bool(links)
    lines = ["marks = read_dots(screen, box)"] * marked + [f"linked = {links}"] * bool(links)
    if isinstance(shades := tiling.shades, Lights):
        fields.append("unlit: Colour")
        extras.append("its colour when unlit")
        usual = f"{spelling.colour(shades.unlit[-1])} if shown == {spelling.colour(shades.lit)} else shown"
        lines += [f"shown = {tiling.census.parse.colour}", f"unlit = {usual}"]
    doc = f"A square whose colour can change{', with ' * bool(extras)}{spelling.listed(extras)}."
    colour = tiling.shades.colour_of("value")
    one = f"draw_glyph(tile.box, {colour}, tile.marks)" if marked else f"fill(tile.box, {colour})"
    constants = []
    if isinstance(shades, Slots):
        constants.append(f"SLOT = {shades.look}")
        one = f"shift(SLOT, tile.box.x, tile.box.y) if value == {spelling.colour(shades.empty)} else {one}"
    draft = Draft(
        constants=tuple(constants),
        kinds=(record("kind", "Tile", doc, *fields),),
        layers=(f"stack(tuple(\n    {one}\n    for tile, value in zip(board.tiles, {tiling.field})\n))",),
    )
    if not extras:
        return draft + Draft(board=(Field("tiles", "tuple[Tile, ...]", "tuple(Tile(box) for box in boxes)"),))
    reader = function(
        "read_tile(screen: Picture, box: Box, boxes: tuple[Box, ...], pitch: int) -> Tile",
        "The tile in one of the boxes.",
        "\n".join([*lines, f"return Tile({', '.join(field.split(':')[0] for field in fields)})"]),
    )
    tiles = "tuple(read_tile(screen, box, boxes, lattice.pitch) for box in boxes)"
    return draft + Draft(board=(Field("tiles", "tuple[Tile, ...]", tiles),), helpers=(reader,))


def _clues(census: Census) -> Draft:
    fields = "box: Box", "colour: Colour", "dots: tuple[Dot, ...]", "pointers: tuple[Pointer, ...]"
    doc = "A fixed miniature of its surroundings, whose dots point at the tiles next to it."
    clues = "tuple(read_clue(screen, box, boxes, lattice.pitch) for box in cells if is_clue(screen, box))"
    return Draft(
        about=("Clues are miniatures of the tiles around them.",),
        constants=(f"CLUE_INKS = {spelling.colours(census.clue_inks)}",),
        kinds=(
            record(
                "kind",
                "Pointer",
                "The colour of a clue's dot, and the tile that it points at.",
                "ink: Colour",
                "tile: int",
            ),
            record("kind", "Clue", doc, *fields),
        ),
        board=(Field("clues", "tuple[Clue, ...]", clues),),
        layers=("draw_clues(board)",),
        helpers=(
            function(
                "is_clue(screen: Picture, box: Box) -> bool",
                "The cell has a dot in one of the clues' inks.",
                "return any(dot.colour in CLUE_INKS for dot in read_dots(screen, box))",
            ),
            function(
                "read_clue(screen: Picture, box: Box, boxes: tuple[Box, ...], pitch: int) -> Clue",
                "The clue in a box, among the tiles in `boxes`.",
                """
                dots = read_dots(screen, box)
                pointers = tuple(
                    Pointer(dot.colour, n) for dot in dots for n in beside(boxes, box, dot.dx, dot.dy, pitch)
                )
                return Clue(box, centre_colour(screen, box), dots, pointers)""",
            ),
            function(
                "draw_clues(board: Board) -> Picture",
                "The clues, which never change.",
                "return stack(tuple(draw_glyph(clue.box, clue.colour, clue.dots) for clue in board.clues))",
            ),
        ),
    )
