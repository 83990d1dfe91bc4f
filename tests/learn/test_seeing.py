"""Perception holds up when a screen is turned, or shows something that misleads."""

from itertools import pairwise

import numpy as np
import piece_toys
import pytest
from learning import scripted

from playproof._learn.evidence import Evidence
from playproof._learn.lattices import edges_of, enlarged_grid
from playproof._learn.pieces.motion import rival_controls
from playproof._learn.pieces.shapes import Move, Piece
from playproof.model import Grid


@pytest.mark.parametrize(("turns", "corner"), [(0, (0, 0)), (1, (0, 1)), (2, (1, 1)), (3, (1, 0))])
def test_an_enlarged_picture_is_found_on_either_side_of_its_odd_pixel(turns, corner):
    picture = np.arange(1, 10, dtype=np.uint8).reshape(3, 3).repeat(21, axis=0).repeat(21, axis=1)
    screen = np.rot90(np.pad(picture, (0, 1)), turns).tobytes()
    assert enlarged_grid(edges_of(screen)) == Grid(*corner, 21, 3, 3)


@pytest.mark.parametrize(("spots", "size"), [((2, 2, 3, 3), 9), ((2, 0, 3, 3), 8)])
def test_a_spot_that_changes_colour_is_part_of_its_piece_unless_ground_shows(spots, size):
    def view(step):
        screen = np.zeros((64, 64), dtype=np.int8)
        screen[9:12, 3 * step : 3 * step + 3] = 1
        screen[10, 3 * step + 1] = spots[step]
        return screen, (3 * step, 0)

    piece = Piece(ground=0, lead=1)
    piece.add(Move(*before, *after) for before, after in pairwise(map(view, range(4))))
    assert piece.shape.body.sum() == size


def test_the_colour_that_obeys_the_keys_leads_one_that_moves_more_often():
    class Shadowed(piece_toys.Pieces):
        """Both shapes follow eight keys. After that, only the second moves, and the wrong way."""

        moves = 0

        def move(self, dx, dy):
            self.moves += 1
            signs = (1, 1) if self.moves <= 8 else (0, -1)
            self.places = [(x + n * dx, y + n * dy) for n, (x, y) in zip(signs, self.places)]

    play, evidence = scripted(Shadowed(), *(4, 2, 3, 1) * 2, 4, 2), Evidence()
    evidence.turn_to(1, play.opening)
    for step in play.steps:
        evidence.add(step)
    assert [controls.lead for controls in rival_controls(evidence)] == [Shadowed.shapes[0][0]]
