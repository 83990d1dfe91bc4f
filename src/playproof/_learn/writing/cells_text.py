"""The part of a model that reads a screen's cells and draws them, and names them by what they do."""

from playproof._language.model import picture_of
from playproof._learn.rules.effects import Shift
from playproof._learn.rules.frames import ByFacing, ByKey, ByMirroredKey, OnScreen, Towards
from playproof._learn.rules.rulebook import Rule, Stage
from playproof._learn.rules.terms import Before, Guard, Kinds, parts_of
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import INTERIOR, Tiling
from playproof._learn.seeing.roles import Layer
from playproof._learn.writing import spelling
from playproof._learn.writing.draft import SITUATION, function
from playproof._learn.writing.naming import Naming
from playproof._learn.writing.prelude import grid_of
from playproof.model import Lattice, plain_squares, spaced_lattice


def naming_of(theory: LearnedTheory, goals: list[Guard], ground: str) -> Naming:
    roles, rules = theory.words.roles, theory.rulebook.rules
    doings = {
        layer: _doing([rule for rule in rules if rule.subject.layer == layer]) for layer in roles.things
    }
    layers = {
        layer: "player" if layer == roles.player else f"{spelling.word(layer[0])}_{doing}"
        for layer, doing in doings.items()
    }

    def named_in(guards: object) -> list[int]:
        return [k for part in parts_of(guards) if isinstance(part, Kinds | Before) for k in part.kinds]

    grounds = dict.fromkeys(roles.walls, "wall")
    grounds |= dict.fromkeys(
        named_in(tuple(guard[:1] for guard in theory.rulebook.losses if len(guard) == 1)), "hazard"
    )
    grounds |= dict.fromkeys(named_in(tuple(goals[:1])), "goal") if roles.player else {}
    grounds |= dict.fromkeys(theory.words.floors, "floor") if roles.things else {}
    return Naming(theory.parse, layers, {k: role for k, role in grounds.items() if k in roles.ground}, ground)


def _doing(rules: list[Rule]) -> str:
    if any(rule.subject.stage == Stage.PUSH for rule in rules):
        return "crates"
    frames = [type(rule.effect.frame) for rule in rules if isinstance(rule.effect, Shift)]
    names = {
        Towards: "chasers",
        ByFacing: "patrols",
        ByKey: "followers",
        ByMirroredKey: "twins",
        OnScreen: "drifters",
    }
    return next((name for frame, name in names.items() if frame in frames), "things")


def add_reading(names: Naming) -> None:
    """Offers every variable and board field that a term may name."""
    draft, roles, parse = names.draft, names.roles, names.parse

    def fact(name: str, kind: str, texts: dict[int, str]) -> str:
        return names.by_level(name, kind, texts, texts[max(texts)])

    tilings = {level: setting.tiling for level, setting in parse.items()}
    draft.constants["HEADINGS"] = f"HEADINGS: tuple[tuple[int, int], ...] = {roles.headings}"
    draft.constants["INTERIOR"] = f"INTERIOR = {spelling.box(INTERIOR)}"
    sides = {n: str(tiling.side) for n, tiling in tilings.items()}
    cells = "cell_colours(screen, grid, window)"
    if any(tiling.background >= 0 for tiling in tilings.values()):
        background = fact(
            "background", "Colour", {n: str(tiling.background) for n, tiling in tilings.items()}
        )
        figures = "cell_colours(crop(erase(screen, only(screen, background)), INTERIOR), grid, window)"
        draft.reading["background"], cells = (
            background,
            f"stack(({cells}, {figures} if background >= 0 else NOWHERE))",
        )
    floor = fact("floor", "Colour", {n: spelling.colour(setting.floor) for n, setting in parse.items()})
    draft.reading |= {
        "grid": fact("grid", "Grid", {n: spelling.grid(tiling.grid) for n, tiling in tilings.items()}),
        "side": fact("side", "int", sides) if any(t.is_spaced for t in tilings.values()) else "grid.pitch",
        "window": "Box(0, 0, side, side)",
        "seen": cells,
        "cells": "seen",
        "centres": "cell_colours(screen, grid, dot_box(window, 0, 0))",
        "dots": "dots_of(screen, grid, window, centres)",
    }
    for finder in (spaced_lattice, plain_squares):
        if all(_is_found(finder(picture_of(setting.opening)), setting.tiling) for setting in parse.values()):
            found = {"grid": "grid_of(squares)", "side": "squares.cells[0].width"}
            draft.reading = {"squares": f"{finder.__name__}(screen)"} | draft.reading | found
            break
    if any(setting.unread for setting in parse.values()):
        covered = fact("under_displays", "Picture", {n: names.cells(n, s.unread) for n, s in parse.items()})
        draft.reading["cells"] = f"stack((seen, tint({covered}, {floor})))"
    else:
        del draft.reading["seen"]  # It has to come after `cells`.
        draft.reading |= {"cells": cells, "seen": "cells"}
    ground = [
        "cells",
        *[f"tint(any_of(cells, {spelling.colours(roles.mobile)}), {floor})"] * bool(roles.mobile),
    ]
    for layer in (*roles.things, roles.ground):
        shown = (
            [f"only(cells, {spelling.colour(kind)})" for kind in layer] if layer != roles.ground else ground
        )
        if unseen := _unseen(names, layer):
            shown.append(fact(f"unseen_{names.layer(layer)}", "Picture", unseen))
        value = spelling.stacked(shown)
        if unseen and layer == roles.player:
            value = f"first_of(any_of(cells, {spelling.colours(layer)}), {shown[-1]})"
        draft.reading[names.layer(layer)] = value
        draft.board[names.layer(layer)] = "Picture", names.layer(layer)
    plain = "draw_tiles(map_of(seen, 0, 0), Tileset(looks_of(window, ()), grid.pitch, -1), -grid.x, -grid.y)"
    draft.board |= {
        "grid": ("Grid", "grid"),
        "side": ("int", "side"),
        "inside": ("Picture", "fill(Box(0, 0, grid.columns, grid.rows), 0)"),
        "marks": ("Picture", f"cell_colours(crop(unlike(screen, {plain}), INTERIOR), grid, window)"),
        "backdrops": ("Picture", "cell_colours(screen, grid, Box(side, 0, grid.pitch - side, side))"),
        "centres": ("Picture", "centres"),
        "dots": ("tuple[Picture, ...]", "dots"),
        "tiles": ("tuple[tuple[int, int], ...]", "plain_tiles(screen, grid, window)"),
    }
    walls = names.plane(roles.walls) if roles.walls else "NOWHERE"
    things = spelling.row(f"state.{names.layer(layer)}" for layer in roles.things)
    for name, doc, body in (
        ("unwalled", "The cells with no wall.", f"erase(board.inside, {walls})"),
        ("vacant", "The cells with no wall and no thing.", f"erase(unwalled(board, state), stack({things}))"),
    ):
        draft.helpers[name] = function(f"{name}({SITUATION}) -> Picture", doc, f"return {body}")


def _is_found(squares: Lattice, tiling: Tiling) -> bool:
    """The screen itself gives the grid, so that a level with another layout can be read too."""
    return (
        tiling.is_spaced
        and bool(squares.cells)
        and Tiling(grid_of(squares), squares.cells[0].width) == tiling
    )


def _unseen(names: Naming, layer: Layer) -> dict[int, str]:
    """What no pixel of a level's opening shows."""
    texts = {}
    for level, setting in names.parse.items():
        tints = [
            f"tint({names.cells(level, cells)}, {spelling.colour(k)})"
            for k, cells in setting.hidden
            if k in layer
        ]
        texts[level] = spelling.stacked(tints)
    return texts if set(texts.values()) != {"NOWHERE"} else {}


def add_drawing(names: Naming, theory: LearnedTheory, ground: str) -> None:
    """Scenery lies on the ground and under things, except along the edge, where it is a display."""
    draft, roles = names.draft, names.roles
    draft.board |= {
        "looks": ("tuple[Picture, ...]", "looks_of(window, ())"),
        "scenery": ("Picture", "NOWHERE"),
    }
    draft.layers += [f"draw_cells(board, {ground}, board.looks)", "board.scenery"]
    draft.completion["scenery"] = "details"
    if ground == "board.ground":
        draft.layers.pop(0)
        draft.retouches.append("backdrop = draw_cells(bare, bare.ground, bare.looks)")
        draft.retouches.append("details = erase(details, erase(backdrop, unlike(backdrop, screen)))")
        draft.completion["scenery"] = "stack((backdrop, details))"
    if roles.things:
        things = (visible(names, theory, layer) for layer in roles.things[::-1])
        body = f"return {spelling.stacked(things)}"
        draft.helpers["things"] = function(
            f"things({SITUATION}) -> Picture", "The things that nothing hides.", body
        )
        draft.board["overlay"] = "Picture", "NOWHERE"
        draft.completion["overlay"] = "erase(details, fill(INTERIOR, 0))"
        draft.layers += ["draw_cells(board, things(board, state), board.looks)", "board.overlay"]


def visible(names: Naming, theory: LearnedTheory, layer: Layer) -> str:
    over = {level: theory.covers.over(level, layer) for level in names.parse}
    covers = [
        names.plane(other) for other in names.roles.things if any(other[0] in own for own in over.values())
    ]
    grounds = {n: tuple(kind for kind in own if kind in names.roles.ground) for n, own in over.items()}
    if len(set(grounds.values())) > 1:
        texts = {level: spelling.row(map(names.kind, own)) for level, own in grounds.items()}
        kinds = names.fact(f"over_{names.layer(layer)}", "tuple[Colour, ...]", texts, "()")
        covers.append(f"any_of({names.ground}, {kinds})")
    elif own := grounds[min(grounds)]:
        covers.append(names.plane(own))
    return f"erase({names.plane(layer)}, {spelling.stacked(covers)})" if covers else names.plane(layer)
