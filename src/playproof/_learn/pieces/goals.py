"""Goals for pieces: covering marks, filling outlines and touching a colour."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from playproof._learn.draft import SITUATION, Condition, Draft, Field, function
from playproof._learn.pieces.layout import Layout
from playproof._learn.pieces.shapes import Colours
from playproof._learn.spelling import colour, word
from playproof._record.screens import PIXELS

ANY_PIECE = 16


class Goal(NamedTuple):
    form: Literal["match", "cover", "fill", "touch"]
    colour: int = 0

    @property
    def condition(self) -> Condition:
        what, marks = word(self.colour), f"only(board.marks, {colour(self.colour)})"
        match self.form:
            case "match":
                test = (
                    "all(\n"
                    "    covers(of_colour(board, state, piece.colour), only(board.marks, piece.colour))\n"
                    "    for piece in board.pieces\n)"
                )
                return Condition(
                    "marks_matched", "each mark of a piece's colour lies under such a piece", test
                )
            case "cover":
                return Condition(
                    f"{what}_covered",
                    f"all that is {what} is covered",
                    f"covers(solids(board, state), {marks})",
                )
            case "fill":
                test = f"covers(solids(board, state), board.within_{what})"
                return Condition(f"{what}_outlines_filled", f"every {what} outline is filled", test)
            case "touch":
                return Condition(
                    f"{what}_touched", f"a piece is on {what}", f"touches(solids(board, state), {marks})"
                )

    def needs(self, reflects: bool) -> Draft:
        if self.form == "match":
            body = """
                placed = bodies(board.pieces, state.places)
                return stack(tuple(only(body, shade) for body in placed))"""
            signature = f"of_colour({SITUATION}, shade: Colour) -> Picture"
            return Draft(helpers=(function(signature, "What the pieces cover with one colour.", body),))
        images = " + images(board.pieces, state.places, board.mirrors)" * reflects
        body = f"""
            placed = zip(state.places, bodies(board.pieces, state.places))
            return stack(tuple(body for place, body in placed if not is_strip(place)){images})"""
        doc = f"The pieces other than strips{', and their reflections' * reflects}."
        inner = Field(
            f"within_{word(self.colour)}", "Picture", f"enclosed(only(backdrop, {colour(self.colour)}))"
        )
        return Draft(
            helpers=(function(f"solids({SITUATION}) -> Picture", doc, body),),
            board=(inner,) * (self.form == "fill"),
        )

    def wanted(self, layout: Layout) -> Colours:
        """For each pixel, the colour of the piece that should be on it, or `ANY_PIECE`, or -1."""
        from scipy import ndimage

        marks = np.where(layout.tracking.opening < 0, -1, layout.backdrop)
        if self.form == "match":
            return np.where(np.isin(marks, [shape.colour for shape in layout.shapes.values()]), marks, -1)
        own = marks == self.colour
        own = ndimage.binary_fill_holes(own) & ~own if self.form == "fill" else own
        return np.where(own, ANY_PIECE, -1).astype(np.int8)


def goals_of(layouts: list[Layout]) -> Iterator[Goal]:
    """Those that ask something on every level, the strictest form and then the rarest colour first."""
    counts = np.bincount(np.concatenate([layout.backdrop.ravel() for layout in layouts]).clip(0))
    colours = [
        n for n in np.argsort(counts, kind="stable").tolist() if 0 < counts[n] < len(layouts) * PIXELS // 4
    ]
    goals = [Goal("match"), *(Goal(form, n) for form in ("fill", "cover", "touch") for n in colours)]
    return (goal for goal in goals if all((goal.wanted(layout) >= 0).any() for layout in layouts))
