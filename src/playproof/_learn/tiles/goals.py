"""The goals that a screen of tiles may spell out, the likeliest and strictest first."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import COLOURS, Condition, Draft, Field, function, record
from playproof._learn.evidence import Evidence
from playproof._learn.tiles.census import Census, Sheet
from playproof._learn.tiles.ordering import ordering_guesses
from playproof._learn.tiles.shades import Lights
from playproof._learn.tiles.tiling import Guess, Tiling, Values
from playproof.model import beside, frame_colour, joined_pairs

_MOST_INKS = 4
_MOST_INK = 512
_GREED = 2
_SAME, _DIFFERENT, _FREE = range(3)


def guesses(evidence: Evidence, tiling: Tiling) -> list[Guess]:
    if isinstance(tiling.shades, Lights):
        return list(_lit_by_colour(tiling.shades))
    found = [*_by_clues(tiling), *_by_frames(tiling)]
    if tiling.permutes:
        return [*found, *ordering_guesses(evidence, tiling)]
    return [*found, *_by_lines(tiling), *_all_one_colour(tiling)]


def _pointers(census: Census, sheet: Sheet) -> Iterator[tuple[int, int, int]]:
    """Each dot of a clue that points at a cell other than a clue: the clue, the ink and that cell."""
    cells, pitch = sheet.lattice
    for number, cell in enumerate(sheet.cells):
        for dot in cell.dots if census.is_clue(cell) else ():
            for other in beside(cells, cell.box, dot.dx, dot.dy, pitch):
                if not census.is_clue(sheet.cells[other]):
                    yield number, dot.colour, other


def _by_clues(tiling: Tiling) -> Iterator[Guess]:
    census = tiling.census
    inks: set[int] = set()
    hints: Counter[tuple[int, int]] = Counter()
    for level, sheet in census.sheets.items():
        colours = sheet.colours(sheet.opening)
        for clue, ink, cell in _pointers(census, sheet):
            if cell in tiling.tiles[level]:
                inks.add(ink)
            elif sheet.cells[cell].ground in census.inert_grounds:
                hints[ink, _SAME if colours[clue] == colours[cell] else _DIFFERENT] += 1
    if len(inks) > _MOST_INKS:
        return
    meanings = [dict(zip(sorted(inks), roles)) for roles in product(range(3), repeat=len(inks))]
    meanings.sort(key=lambda meaning: _unlikeliness(meaning, hints))
    for meaning in meanings:
        same, different = ([ink for ink in meaning if meaning[ink] == role] for role in (_SAME, _DIFFERENT))
        if same or different:
            yield from _clue_goals(tiling, same, different)


def _unlikeliness(meaning: dict[int, int], hints: Counter[tuple[int, int]]) -> tuple[int, int, int]:
    """Inert panels are taken for solved examples. Then the strictest, and two inks seldom mean the same."""
    against = sum(hints[ink, 1 - role] for ink, role in meaning.items() if role != _FREE)
    return against, list(meaning.values()).count(_FREE), -len(set(meaning.values()))


def _clue_goals(tiling: Tiling, same: list[int], different: list[int]) -> Iterator[Guess]:
    allowed = tiling.shades.values_where("(colour == clue.colour) == (dot.ink in same)")
    demands = function(
        f"clue_demands(board: Board, same: {COLOURS}, different: {COLOURS}) -> tuple[Demand, ...]",
        "What clues ask of tiles: their own colour at dots in `same`, and another at `different` ones.",
        f"""
        return tuple(
            Demand(
                dot.tile,
                {allowed},
            )
            for clue in board.clues
            for dot in clue.pointers
            if dot.ink in same or dot.ink in different
        )""",
    )
    name = "_".join(
        [*(f"{spelling.word(i)}_matches" for i in same), *(f"{spelling.word(i)}_differs" for i in different)]
    )
    asks = [f"its centre's colour at {spelling.words(same)} dots"] * bool(same)
    asks += [
        f"{'another' if same else 'a colour other than its centre'} at {spelling.words(different)} dots"
    ] * bool(different)
    clause = f"around each clue, the tiles have {spelling.listed(asks)}"
    test = (
        f"meets({tiling.field}, clue_demands(board, {spelling.colours(same)}, {spelling.colours(different)}))"
    )
    if different:
        groups = function(
            "pointed_at(board: Board, inks: tuple[Colour, ...]) -> tuple[tuple[int, ...], ...]",
            "For each clue, the tiles at its dots of these colours.",
            "return tuple(tuple(p.tile for p in clue.pointers if p.ink in inks) for clue in board.clues)",
        )
        strict = f"{test} and alike(\n    {tiling.field}, pointed_at(board, {spelling.colours(different)})\n)"
        condition = Condition(f"{name}_alike", f"{clause}, and those that differ share one colour", strict)
        yield Guess(condition, Draft(helpers=(demands, groups)))
    yield Guess(Condition(name, clause, test), Draft(helpers=(demands,)))


def _by_frames(tiling: Tiling) -> Iterator[Guess]:
    if not any(
        frame_colour(picture_of(sheet.opening), sheet.lattice.cells[tile]) >= 0
        for level, sheet in tiling.census.sheets.items()
        for tile in tiling.tiles[level]
    ):
        return
    wanted = tiling.shades.value_of("frame.colour")
    needs = Draft(
        kinds=(
            record("kind", "Frame", "A border or corner marks round a tile.", "tile: int", "colour: Colour"),
        ),
        reading=("frames = tuple(Frame(n, frame_colour(screen, box)) for n, box in enumerate(boxes))",),
        board=(
            Field("frames", "tuple[Frame, ...]", "tuple(frame for frame in frames if frame.colour >= 0)"),
        ),
        helpers=(
            function(
                "frame_demands(board: Board) -> tuple[Demand, ...]",
                "Each frame asks for its own colour.",
                f"return tuple(Demand(frame.tile, ({wanted},)) for frame in board.frames)",
            ),
        ),
    )
    test = f"meets({tiling.field}, frame_demands(board))"
    yield Guess(Condition("every_frame_filled", "each framed tile has its frame's colour", test), needs)


def _all_one_colour(tiling: Tiling) -> Iterator[Guess]:
    demands = function(
        "all_of_colour(board: Board, colour: Colour) -> tuple[Demand, ...]",
        "Asks one colour of every tile.",
        f"return tuple(Demand(tile, ({tiling.shades.value_of('colour')},)) for tile in "
        "range(len(board.tiles)))",
    )
    for colour in tiling.shades.colours:
        test = f"meets({tiling.field}, all_of_colour(board, {spelling.colour(colour)}))"
        condition = Condition(f"all_{spelling.word(colour)}", f"every tile is {spelling.word(colour)}", test)
        yield Guess(condition, Draft(helpers=(demands,)), partial(_others, tiling, colour))


def _others(tiling: Tiling, colour: int, level: int, values: Values) -> float:
    wanted = tiling.shades.values(level, [colour])
    return _GREED * (len(values) - values.count(wanted[0])) if wanted else float("inf")


def _by_lines(tiling: Tiling) -> Iterator[Guess]:
    """Lines are thin, so their colour is rare, and they join tiles on every level."""
    sheets, field = tiling.census.sheets, tiling.field
    first = next(iter(sheets.values())).opening
    for ink in sorted(set(first) - set(tiling.shades.colours)):
        if first.count(ink) > _MOST_INK or not all(
            joined_pairs(picture_of(sheet.opening), tiling.boxes(n), ink) for n, sheet in sheets.items()
        ):
            continue
        what = f"{spelling.word(ink)}_lines"
        reading = f"joined_pairs(screen, boxes, {spelling.colour(ink)})"
        needs = Draft(board=(Field(what, "tuple[tuple[int, int], ...]", reading),))
        each = f"each {spelling.word(ink)} line"
        test = f"all({field}[one] != {field}[other] for one, other in board.{what})"
        yield Guess(Condition(f"{what}_differ", f"{each} joins two colours", test), needs)
        for colour in tiling.shades.colours:
            value, word = tiling.shades.value_of(spelling.colour(colour)), spelling.word(colour)
            test = f"all(\n    {value} in ({field}[one], {field}[other]) for one, other in board.{what}\n)"
            yield Guess(
                Condition(f"{what}_touch_{word}", f"{each} ends on {spelling.a(word)} tile", test), needs
            )


def _lit_by_colour(lights: Lights) -> Iterator[Guess]:
    demands = function(
        "lit_only(board: Board, colour: Colour, others: tuple[int, ...]) -> tuple[Demand, ...]",
        "Asks the tiles of one colour to be lit, and the rest to be in one of the phases `others`.",
        "return tuple(Demand(n, (1,) if tile.unlit == colour else others) for n, tile in "
        "enumerate(board.tiles))",
    )
    for only, colour in product((True, False), lights.unlit):
        what, others = spelling.word(colour), "(0,)" if only else "(0, 1)"
        condition = Condition(
            f"{'only' if only else 'all'}_{what}_lit",
            f"every {what} tile is lit{', and no other' * only}",
            f"meets(state.phases, lit_only(board, {spelling.colour(colour)}, {others}))",
        )
        yield Guess(condition, Draft(helpers=(demands,)))
