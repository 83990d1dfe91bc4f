"""The part of a model that reads, draws, chooses and moves pieces."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playproof._learn import spelling
from playproof._learn.draft import (
    MOVE,
    SITUATION,
    Draft,
    Field,
    function,
    key_guard,
    record,
    rule,
    undoing,
)
from playproof._learn.evidence import Evidence
from playproof._learn.pieces.layout import Layout
from playproof._learn.pieces.obstacles import Obstacles
from playproof._learn.pieces.shapes import Piece
from playproof._learn.spelling import colour
from playproof._learn.sprites import patches, spelt_pixels

_PLACED = "pieces: tuple[Piece, ...], places: tuple[Box, ...]"


class Choosing(NamedTuple):
    """The key that chooses the next piece, whether a click chooses one, and whether moves can be undone."""

    key: int | None
    click: bool
    undo: bool


class Writer:
    def __init__(self, evidence: Evidence, layouts: dict[int, Layout]) -> None:
        self._evidence, self._layouts = evidence, layouts
        self._reflects = any(layout.reflects for layout in layouts.values())

    def draft(self, choosing: Choosing, obstacles: Obstacles) -> Draft:
        moving = self._moving(obstacles, ", past=(state.places, *state.past)" * choosing.undo)
        return (
            self._objects()
            + moving
            + _choosing(choosing)
            + (undoing("places", "tuple[Box, ...]") if choosing.undo else Draft())
        )

    def _fact(self, name: str, kind: str, spell: Callable[[Layout], str]) -> tuple[str, str]:
        first = self._layouts[min(self._layouts)]
        return spelling.level_fact(
            name, kind, [spell(self._layouts.get(level, first)) for level in self._evidence.levels]
        )

    def _objects(self) -> Draft:
        looks, of_pieces = self._fact(
            "LOOKS",
            "tuple[tuple[Picture, Picture], ...]",
            lambda layout: spelling.block("", (_looks(layout, piece) for piece in layout.shapes)),
        )
        places, of_places = self._fact(
            "PLACES",
            "tuple[Box, ...]",
            lambda it: spelling.row(spelling.box(s.box) for s in it.shapes.values()),
        )
        ground, of_ground = self._fact("GROUND", "Colour", lambda layout: colour(layout.ground))
        hidden, of_hidden = self._fact("HIDDEN", "Picture", lambda layout: patches(layout.hidden))
        panels, of_panels = self._fact("PANELS", "Picture", _panels)
        extra = ", mirrors" * self._reflects
        return (
            (self._mirrors() if self._reflects else Draft())
            + Draft(
                about=("Keys move one piece at a time over a fixed backdrop.",),
                constants=(looks, places, ground, hidden, panels),
                kinds=(
                    record(
                        "kind",
                        "Piece",
                        "A shape: how it looks when chosen and when not, and its main colour.",
                        "chosen: Picture",
                        "calm: Picture",
                        "colour: Colour",
                        *["flips: tuple[Picture, ...]"] * self._reflects,
                    ),
                ),
                reading=(
                    f"ground, places = {of_ground}, {of_places}",
                    f"pieces = tuple(read_piece(chosen, calm) for chosen, calm in {of_pieces})",
                    f"uncovered = erase(screen, footprint(pieces, places{extra}))",
                    f"backdrop = stack((erase(uncovered, only(screen, ground)), {of_hidden}))",
                ),
                board=(
                    Field("pieces", "tuple[Piece, ...]", "pieces"),
                    Field("ground", "Colour", "ground"),
                    Field("backdrop", "Picture", "backdrop"),
                    Field("marks", "Picture", f"erase(backdrop, {of_panels})"),
                ),
                state=(Field("places", "tuple[Box, ...]", "places"), Field("chosen", "int", "0")),
                helpers=(*self._helpers(), self._crowded()),
                layers=(
                    "fill(Box(0, 0, 64, 64), board.ground)",
                    "board.backdrop",
                    *["tint(stack(images(board.pieces, state.places, board.mirrors)), board.image_colour)"]
                    * self._reflects,
                    "stack(tuple(\n"
                    "    shift(piece.chosen if n == state.chosen else piece.calm, place.x, place.y)\n"
                    "    for n, (piece, place) in enumerate(zip(board.pieces, state.places))\n))",
                ),
                undrawn=("crowded(board, state)",),
            )
            + self._flickering()
        )

    def _flickering(self) -> Draft:
        if not any(mask.any() for layout in self._layouts.values() for mask in layout.flickers.values()):
            return Draft()
        flickers, of_flickers = self._fact(
            "FLICKERS",
            "tuple[Picture, ...]",
            lambda it: spelling.block("", (patches(np.where(mask, 0, -1)) for mask in it.flickers.values())),
        )
        unsure = function(
            f"flickering({SITUATION}) -> Picture",
            "The pixels of the pieces that change in ways not understood.",
            "return stack(tuple(shift(part, at.x, at.y) for part, at in zip(board.flickers, state.places)))",
        )
        return Draft(
            constants=(flickers,),
            board=(Field("flickers", "tuple[Picture, ...]", of_flickers),),
            helpers=(unsure,),
            undrawn=("flickering(board, state)",),
        )

    def _helpers(self) -> list[str]:
        parameter = ", mirrors: tuple[Box, ...]" * self._reflects
        images = " + images(pieces, places, mirrors)" * self._reflects
        flips = ", flips(chosen)" * self._reflects
        shapes = "tuple(shift(piece.chosen, place.x, place.y) for piece, place in zip(pieces, places))"
        return [
            function(
                "read_piece(chosen: Picture, calm: Picture) -> Piece",
                "A piece with these looks.",
                f"return Piece(chosen, calm, main_colour(chosen, Box(0, 0, 64, 64)){flips})",
            ),
            function(
                f"bodies({_PLACED}) -> tuple[Picture, ...]", "Each piece where it stands.", f"return {shapes}"
            ),
            function(
                f"footprint({_PLACED}{parameter}) -> Picture",
                f"All the pieces{' and their reflections' * self._reflects}.",
                f"return stack(bodies(pieces, places){images})",
            ),
        ]

    def _crowded(self) -> str:
        images = " + images(board.pieces, state.places, board.mirrors)" * self._reflects
        body = f"""
            below, shared = board.backdrop, stack(())
            for body in bodies(board.pieces, state.places){images}:
                below, shared = stack((below, body)), stack((shared, common(body, below)))
            return shared"""
        doc = "Where a piece lies on anything but the ground. What shows there is not known."
        return function(f"crowded({SITUATION}) -> Picture", doc, body)

    def _mirrors(self) -> Draft:
        mirrors, of_mirrors = self._fact(
            "MIRRORS", "tuple[Box, ...]", lambda layout: spelling.row(map(spelling.box, layout.fixed_mirrors))
        )
        shade = next(it.image_colour for it in self._layouts.values() if it.image_colour is not None)
        body = """
            mirrors = fixed + tuple(place for place in places if is_strip(place))
            found: tuple[Picture, ...] = ()
            for piece, place in zip(pieces, places):
                if not is_strip(place):
                    found = found + reflections(piece.flips, place, mirrors)
            return found"""
        return Draft(
            about=("Strips across the screen are mirrors.",),
            constants=(mirrors,),
            reading=(f"mirrors = {of_mirrors}",),
            board=(
                Field("mirrors", "tuple[Box, ...]", "mirrors"),
                Field("image_colour", "Colour", colour(shade)),
            ),
            helpers=(
                function(
                    f"images({_PLACED}, fixed: tuple[Box, ...]) -> tuple[Picture, ...]",
                    "Each piece's reflections in the mirrors, fixed and movable.",
                    body,
                ),
            ),
        )

    def _moving(self, obstacles: Obstacles, noting: str) -> Draft:
        headings = self._layouts[min(self._layouts)].tracking.controls.headings
        stride, of_stride = self._fact("STRIDE", "int", lambda layout: str(layout.tracking.pace.stride))
        ways = [headings.get(key, (0, 0)) for key in range(max(headings) + 1)]
        inner = (
            "end"
            if obstacles.whole_on_screen
            else "Box(end.x + end.width // 2, end.y + end.height // 2, 1, 1)"
        )
        tests = [f"within({inner}, Box(0, 0, 64, 64))"]
        limits = [f"{'all' if obstacles.whole_on_screen else 'the middle'} of it stays on the screen"]
        if any(shape.is_strip for layout in self._layouts.values() for shape in layout.shapes.values()):
            tests.append("not (is_strip(end) and (end.height > end.width) == (HEADINGS[action.id][0] == 0))")
            limits.append("a strip goes only sideways")
        body = "shift(board.pieces[state.chosen].chosen, end.x, end.y)"
        if obstacles.colours:
            solid = spelling.colours(obstacles.colours)
            tests.append(f"not any(touches({body}, only(board.marks, wall)) for wall in {solid})")
            limits.append(f"it keeps off {spelling.words(obstacles.colours, 'and')}")
        if obstacles.pieces:
            others = "put(bodies(board.pieces, state.places), state.chosen, stack(()))"
            tests.append(f"not touches({body}, stack({others}))")
            limits.append("it keeps off the other pieces")
        return Draft(
            constants=(
                stride,
                f"ARROWS = {spelling.row(headings)}",
                f"HEADINGS: tuple[tuple[int, int], ...] = {spelling.row(ways)}",
            ),
            reading=(f"stride = {of_stride}",),
            board=(Field("stride", "int", "stride"),),
            rules=(
                function(
                    f"onward({MOVE}) -> Box",
                    "Where the chosen piece would be after one move.",
                    "dx, dy = HEADINGS[action.id]\n"
                    "return moved(state.places[state.chosen], dx * board.stride, dy * board.stride)",
                ),
                function(
                    f"has_room({MOVE}) -> bool",
                    f"The action is an arrow, and {spelling.listed(limits)}.",
                    "if action.id not in ARROWS or not state.places:\n    return False\n"
                    f"end = onward(board, state, action)\nreturn {spelling.joined('and', tests)}",
                ),
                rule(
                    "piece_moves",
                    "has_room",
                    "An arrow key moves the chosen piece one step.",
                    "end = onward(board, state, action)\n"
                    f"return replace(state, places=put(state.places, state.chosen, end){noting})",
                ),
            ),
        )


def _choosing(choosing: Choosing) -> Draft:
    draft = Draft()
    if key := choosing.key:
        body = "return replace(state, chosen=(state.chosen + 1) % max(len(state.places), 1))"
        chooses = rule("key_chooses_next", f"presses_{key}", f"Action {key} chooses the next piece.", body)
        draft = Draft(rules=(key_guard(key), chooses))
    if not choosing.click:
        return draft
    handles = """
        blocks = tuple(
            Handle(n, Box(x, y, stride, stride))
            for n, (piece, place) in enumerate(zip(pieces, places))
            for y in range(0, place.height, stride)
            for x in range(0, place.width, stride)
            if touches(piece.chosen, fill(Box(x, y, stride, stride), 0))
        )
        return tuple(sorted(blocks, key=lambda block: int(is_strip(places[block.piece]))))"""
    boxes = """
        places = state.places
        return tuple(moved(it.box, places[it.piece].x, places[it.piece].y) for it in board.handles)"""
    doc = "A block of a piece, from the piece's top left corner."
    return draft + Draft(
        kinds=(record("kind", "Handle", doc, "piece: int", "box: Box"),),
        board=(Field("handles", "tuple[Handle, ...]", "read_handles(pieces, places, stride)"),),
        rules=(
            function(
                f"read_handles({_PLACED}, stride: int) -> tuple[Handle, ...]",
                "The blocks of all the pieces. Strips lie under the others.",
                handles,
            ),
            function(f"targets({SITUATION}) -> tuple[Box, ...]", "What can be clicked.", boxes),
            rule(
                "click_chooses",
                "hits_target",
                "Clicking a piece chooses it.",
                "return replace(state, chosen=board.handles[action.target].piece)",
            ),
        ),
    )


def _looks(layout: Layout, piece: Piece) -> str:
    return spelling.block("", map(spelt_pixels, (layout.shapes[piece].look, layout.calm_looks[piece])))


def _panels(layout: Layout) -> str:
    boxes = (f"fill({spelling.box(box)}, 0)" for box in layout.tracking.panels)
    return spelling.block("stack(", boxes, ")")
