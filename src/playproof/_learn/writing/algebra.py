"""Where clicks only cycle or permute tiles, prints the shapes that planner and prover turn into algebra."""

from collections.abc import Sequence

from playproof._language.model import Level, load, picture_of
from playproof._language.types import as_ints, as_tuple
from playproof._learn.rules.checks import KeyIs, Quota, Some
from playproof._learn.rules.effects import Cycle, OnPalette
from playproof._learn.rules.hints import Misfit
from playproof._learn.rules.permuting import Permute
from playproof._learn.rules.registers import Register
from playproof._learn.rules.rulebook import Rule
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Before, Both, Clicked, Guard, Kinds, Open, Term, parts_of
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import each
from playproof._learn.writing import spelling
from playproof._learn.writing.cells_text import add_drawing, add_reading, naming_of
from playproof._learn.writing.draft import SITUATION, function, record, rule
from playproof._learn.writing.naming import Naming
from playproof._learn.writing.rules_text import picking, sentence, winning
from playproof._plan import Limits, Result
from playproof._plan.planner import by_structure
from playproof._plan.planner import winning as problem_of
from playproof._record.steps import CLICK_ID
from playproof.model import centre_colour, swatches

_MOST_TILES = 150
_PLACES = "tuple[tuple[int, int], ...]"
_BOXES = "tuple(box_of(grid, window, x, y) for x, y in places(grid))"
_SUCCESSORS_PER_EFFORT = 20


def is_algebraic(theory: LearnedTheory, goal: Guard) -> bool:
    rules, losses = theory.rulebook.rules, theory.rulebook.losses
    if not rules or theory.words.roles.things or len({rule.effect for rule in rules}) > 1:
        return False
    effect, settings = rules[0].effect, theory.parse.values()
    if isinstance(effect, Cycle):
        changing = {kind for _, palette in effect.tiles.palettes for kind in palette}
        sizes = [effect.tiles.cells(theory.opening(one.level)).bit_count() for one in settings]
        is_fixed = all(
            _is_fixed(rule.guard, changing) and Clicked() in parts_of(rule.guard) for rule in rules
        )
        fits = is_fixed and max(sizes) <= _MOST_TILES
    else:
        fits = isinstance(effect, Permute) and not any(rule.guard for rule in rules)
    budgets = all(
        isinstance(t, Quota) and isinstance(t.tally.event, KeyIs) for loss in losses for t, _ in loss
    )
    return (
        fits
        and budgets
        and all(not holds and isinstance(t, Some) and _is_cellwise(t.other) for t, holds in goal)
    )


def _is_fixed(whole: object, changing: set[int]) -> bool:
    return not any(
        isinstance(part, Register | Misfit | OnPalette | Open)
        or (isinstance(part, Kinds | Before) and changing.intersection(part.kinds))
        for part in parts_of(whole)
    )


def _is_cellwise(term: Term) -> bool:
    """Whether a cell is in it depends on no other cell's colour."""
    if isinstance(term, Both):
        return _is_cellwise(term.first) and _is_cellwise(term.second)
    return isinstance(term, Kinds | Misfit) or _is_fixed(term, set(range(16)))


def algebraic_naming(theory: LearnedTheory, goals: Sequence[Guard]) -> Naming:
    """With the reading, the drawing and the rule."""
    names, rules = naming_of(theory, list(goals), "board.ground"), theory.rulebook.rules
    add_reading(names)
    add_drawing(names, theory, "stack((board.ground, painted(board.tiles, colours(board, state))))")
    draft, effect = names.draft, rules[0].effect
    if isinstance(effect, Cycle):
        _add_cycling(names, effect, rules)
    elif isinstance(effect, Permute):
        buttons = effect.on.table(names)
        draft.reading["tiles"] = "plain_tiles(screen, grid, window)"
        draft.state["tiles"] = "tuple[Colour, ...]", "tuple(pixel(ground, x, y) for x, y in tiles)"
        draft.board["palette"] = "tuple[Colour, ...]", "tuple(range(16))"
        body = f"return replace(state, tiles=permute(state.tiles, {buttons}[action.target].rings))"
        draft.rules.append(_targets(f"tuple(button.box for button in {buttons})"))
        draft.rules.append(rule("tiles_go_round", "hits_target", sentence(rules[0], names, ()), body))
    draft.board["tiles"] = _PLACES, "tiles"
    body = "return tuple(board.palette[tile] for tile in state.tiles)"
    draft.helpers["colours"] = function(f"colours({SITUATION}) -> tuple[Colour, ...]", "", body)
    return names


def _targets(boxes: str) -> str:
    return function(f"targets({SITUATION}) -> tuple[Box, ...]", "", f"return {boxes}")


def _add_cycling(names: Naming, effect: Cycle, rules: Sequence[Rule]) -> None:
    draft, palette = names.draft, effect.tiles.palette_text(names)
    draft.reading["palette"] = draft.board[palette.removeprefix("board.")][1]
    if _shows_legends(names, effect):
        legend = f"swatches(screen, {_BOXES})"
        draft.reading["palette"] = f"tuple(centre_colour(screen, box) for box in {legend})"
    draft.reading["tiles"] = "tiles_of(grid, ground, palette)"
    draft.board["palette"] = "tuple[Colour, ...]", "palette"
    draft.state["tiles"] = "tuple[int, ...]", "tuple(palette.index(pixel(ground, x, y)) for x, y in tiles)"
    for number, one in enumerate(rules, 1):
        body = picking(one.guard, "board.inside", names)
        draft.helpers[f"cycling_{number}"] = function(
            f"cycling_{number}(board: Board, action: Action) -> Picture", "", body
        )
    picked = spelling.row(f"cycling_{number}(board, action)" for number in range(1, len(rules) + 1))
    body = f"""
        action = Action(6, box.x, box.y, -1)
        cells = stack({picked})
        return tuple(number for number, (x, y) in enumerate(board.tiles) if pixel(cells, x, y) >= 0)"""
    draft.helpers["reach"] = function(
        "reach(board: Board, box: Box) -> tuple[int, ...]", "The tiles that a click cycles.", body
    )
    draft.board |= {"buttons": ("tuple[Box, ...]", "()"), "reaches": ("tuple[tuple[int, ...], ...]", "()")}
    draft.retouches += [
        f"boxes = {_BOXES}",
        "buttons = tuple(box for box in boxes if len(reach(bare, box)) > 0)",
    ]
    draft.completion |= {"buttons": "buttons", "reaches": "tuple(reach(bare, box) for box in buttons)"}
    doc = " ".join(sentence(one, names, one.guard) for one in rules)
    body = (
        "return replace(state, tiles=advance(state.tiles, board.reaches[action.target], len(board.palette)))"
    )
    draft.rules += [_targets("board.buttons"), rule("tiles_cycle", "hits_target", doc, body)]


def _shows_legends(names: Naming, effect: Cycle) -> bool:
    """Each level shows its palette as a strip of swatches beside the cells, from whichever colour on."""
    for setting in names.parse.values():
        picture, palette = picture_of(setting.opening), effect.tiles.palette(setting)
        cells = tuple(map(setting.tiling.box, each(setting.tiling.every)))
        legend = tuple(centre_colour(picture, box) for box in swatches(picture, cells))
        if legend not in [palette[first:] + palette[:first] for first in range(len(palette))]:
            return False
    return True


def _add_clues(names: Naming) -> str:
    """Cells with dots become objects, each with its own demands, so that a verdict can name them."""
    draft = names.draft
    doc = "A cell with dots: where it is, how they look, and what they ask of the tiles."
    names.declare(record("kind", "Clue", doc, "box: Box", "dots: Picture", "demands: tuple[Demand, ...]"))
    body = """
        box = box_of(board.grid, Box(0, 0, board.side, board.side), x, y)
        alone = common(board.centres, cell(x, y))
        return Clue(box, crop(details, box), demands_of(replace(board, centres=alone)))"""
    draft.helpers["clue_at"] = function(
        "clue_at(board: Board, details: Picture, x: int, y: int) -> Clue", "", body
    )
    draft.board["clues"] = "tuple[Clue, ...]", "()"
    draft.retouches += [
        "dotted = stack(dots)",
        "clues = tuple(clue_at(bare, details, x, y) for x, y in places(grid) if pixel(dotted, x, y) >= 0)",
        "details = erase(details, stack(tuple(clue.dots for clue in clues)))",
    ]
    draft.completion["clues"] = "clues"
    draft.layers.insert(2, "stack(tuple(clue.dots for clue in board.clues))")
    return "tuple(demand for clue in board.clues for demand in clue.demands)"


def algebraic_goal(names: Naming, number: int, goal: Guard, *, is_confirmed: bool) -> str:
    """Each tile may end in any colour that would not spoil the goal.

    No win shows what a dot asks of a cell that is no tile. For a goal that `is_confirmed` by wins, it is
    taken to ask nothing, so that a new screen is not called unwinnable on a guess.
    """
    by_dots = all(
        isinstance(t, Some) and isinstance(t.other, Misfit) and t.other.ink is not None for t, _ in goal
    )
    ending, doc_of_demands = "(*found, Demand(0, ())) if some(erase(spoilt[0], tiles)) else found", ""
    if by_dots and is_confirmed:
        ending, doc_of_demands = "found", "A dot that points at no tile asks nothing."
    draft, suffix = names.draft, f"_{number}" * bool(number)
    names.ground = "ground"
    spoiling = [term.other.text(names) for term, _ in goal if isinstance(term, Some)]
    names.ground = "board.ground"
    doc, body = (
        "The cells that keep this ground from winning.",
        f"return {spelling.stacked(spoiling)}",
    )
    draft.helpers[f"spoiling{suffix}"] = function(
        f"spoiling{suffix}(board: Board, ground: Picture) -> Picture", doc, body
    )
    body = f"""
        tiles = painted(board.tiles, tuple(0 for _ in board.tiles))
        grounds = tuple(stack((board.ground, tint(tiles, colour))) for colour in board.palette)
        spoilt = tuple(spoiling{suffix}(board, ground) for ground in grounds)
        allowed = tuple(
            tuple(n for n, cells in enumerate(spoilt) if pixel(cells, x, y) < 0) for x, y in board.tiles
        )
        found = tuple(Demand(tile, own) for tile, own in enumerate(allowed) if len(own) < len(board.palette))
        return {ending}"""
    draft.helpers[f"demands_of{suffix}"] = function(
        f"demands_of{suffix}(board: Board) -> tuple[Demand, ...]", doc_of_demands, body
    )
    if by_dots and not number:
        return winning(number, goal, names, f"meets(state.tiles, {_add_clues(names)})")
    draft.board[f"demands{suffix}"] = "tuple[Demand, ...]", "()"
    draft.completion[f"demands{suffix}"] = f"demands_of{suffix}(bare)"
    return winning(number, goal, names, f"meets(state.tiles, board.demands{suffix})")


def way_by_algebra(theory: LearnedTheory, start: Scene, goal: Guard, effort: int) -> Result | None:
    if not is_algebraic(theory, goal):
        return None
    names, setting = algebraic_naming(theory, [goal]), start.setting
    names.draft.rules.append(algebraic_goal(names, 0, goal, is_confirmed=False))
    model = load(names.draft.source())
    level: Level = model.read(setting.opening, setting.level)
    board = dict(zip(model.program.board.fields, level.board))
    colours = {
        setting.tiling.place(cell): kind for kind, cells in enumerate(start.planes) for cell in each(cells)
    }
    palette, tiles = as_ints(board["palette"]), as_tuple(board["tiles"])
    now = [colours[as_ints(tile)[0], as_ints(tile)[1]] for tile in tiles]
    problem = problem_of(
        model, level, (tuple(palette.index(kind) if kind in palette else 0 for kind in now),), [CLICK_ID]
    )
    return by_structure(problem, Limits(effort * _SUCCESSORS_PER_EFFORT)) if problem else None
