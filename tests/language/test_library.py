"""Numbers, orientations, tile maps and grids."""

import math
import random
from itertools import product

import pytest
from kernel_checks import check_text
from test_agreement import equations

from playproof import model
from playproof._language.module import Module, library
from playproof._language.to_python import Runner
from playproof.model import Box, Grid, Orientation, TileMap, Tileset, crop, fill, pixel, shift, sprite, stack

NOTHING, SCREEN = stack(()), Box(0, 0, 64, 64)
ORIENTATIONS = [Orientation(*pair) for pair in product(range(4), (False, True))]


def noise(rng, width, height, signs="0123456789abcdef"):
    return sprite(*("".join(rng.choices(signs, k=width)) for _ in range(height)))


def random_world(rng, pitch, overhang=0, signs="0123"):
    size = pitch + overhang
    sprites = tuple(noise(rng, size, size, "0123456789abcdef" + "." * overhang * 5) for _ in range(4))
    return model.map_of(noise(rng, 64, 64, signs), -20, -30), Tileset(sprites, pitch, 5)


def test_square_roots():
    numbers = [*range(300), 2**64, 2**256 - 1, *(n * n - 1 for n in (10**9, 10**30))]
    assert [model.square_root(n) for n in [-4, *numbers]] == [0, *map(math.isqrt, numbers)]


def test_steps():
    assert model.step_towards(0, 0, 10, -2, 4) == (4, -2)
    assert model.step_along(0, 0, 5, 1) == (0, 0)
    for dx, dy in product(range(-9, 10, 2), repeat=2):
        wanted = tuple(round(3.4 * part / math.hypot(dx, dy)) for part in (dx, dy))
        assert model.step_along(dx, dy, 34, 10) == wanted


def test_a_tuple_without_one_item():
    assert [model.without((5, 6), index) for index in (-1, 0, 1, 2)] == [(5, 6), (6,), (5,), (5, 6)]


def test_constants_may_share_a_line():
    module = Module("A, B = 0, (1, 2)\nC, D, E = range(3)")
    assert [Runner().constant(module.meaning(name, None)) for name in "ABCE"] == [0, (1, 2), 0, 2]


@pytest.mark.parametrize("way", ORIENTATIONS)
def test_boxes_steps_and_pictures_turn_alike(way):
    box = Box(3, 10, 5, 2)
    turned = model.orient_box(way, box)
    assert model.orient_picture(way, fill(box, 9)) == fill(turned, 9)
    assert model.orient_box(way, model.moved(box, 2, 1)) == model.moved(turned, *model.orient_step(way, 2, 1))
    assert model.orient_box(model.inverse(way), turned) == box


def test_a_quarter_turn_is_clockwise():
    assert model.orient_step(Orientation(1, False), 0, -1) == (1, 0)
    assert model.orient_step(Orientation(1, True), 1, 0) == (0, -1)


def test_a_map_is_the_same_value_in_whatever_order_it_is_filled():
    cells = [(-1, -1, 3), (0, 0, 0), (500, -70, 15), (63, 0, 2), (64, 0, 4)]
    maps = [TileMap(()), TileMap(())]
    for first, second in zip(cells, reversed(cells)):
        maps = [model.set_tile(maps[0], *first), model.set_tile(maps[1], *second)]
    assert maps[0] == maps[1] == model.set_tile(maps[0], 900, 900, 16)
    assert [model.tile_at(maps[0], x, y) for x, y, _ in [*cells, (1, 0, 0)]] == [3, 0, 15, 2, 4, -1]


def test_tiles_are_drawn_in_reading_order_and_unknown_cells_are_not():
    tileset = Tileset((sprite("111", "111", "111"), sprite(".2", "2.")), 2, 9)
    drawn = model.draw_tiles(model.map_of(sprite("000", "010", "000"), -1, -1), tileset, -2, -2)
    assert drawn == shift(sprite("11111", "11211", "12911", "11111", "11111"), 1, 1)


def test_the_plain_body_the_runner_and_the_kernel_draw_the_same_tiles():
    rng, function, calls = random.Random(0), library("draw_tiles"), []
    for pitch, overhang in [(1, 0), (2, 3), (3, 1), (6, 1), (7, 6), (21, 20), (32, 31), (33, 0), (0, 2)]:
        signs = "01234" * 5 + "."
        arguments = [*random_world(rng, pitch, overhang, signs), rng.randint(-40, 9), rng.randint(-40, 9)]
        calls.append((function, arguments, Runner().function(function)(*arguments)))
        assert calls[-1][2] == model.draw_tiles(*arguments)
        assert (calls[-1][2] != NOTHING) == (1 <= pitch <= 32)
    check_text(equations(calls))


def test_boxes_of_the_tiles_in_view():
    tiles = model.map_of(sprite("12", "01", "", "", "", "", "", "", "1"), 0, 0)
    assert model.tile_boxes(tiles, Tileset((), 8, 0), 3, 0, (1,)) == (Box(-3, 0, 8, 8), Box(5, 8, 8, 8))


@pytest.mark.parametrize(("pitch", "overhang"), [(3, 0), (6, 1), (16, 0)])
def test_reading_gives_back_what_was_drawn_but_for_a_covered_cell(pitch, overhang):
    tiles, tileset = random_world(random.Random(pitch), pitch, overhang)
    screen = stack((model.draw_tiles(tiles, tileset, -7, 1), fill(Box(7, pitch - 1, pitch, pitch), 8)))
    seen = model.read_tiles(screen, tileset, -7, 1)
    assert model.overlay(tiles, seen) == tiles
    unknown = [cell for cell in product(range(57 // pitch), repeat=2) if model.tile_at(seen, *cell) < 0]
    assert unknown == [(0, 1)]


def test_a_world_with_no_grid_is_read_pixel_by_pixel():
    world, colours = noise(random.Random(0), 64, 64), tuple(fill(Box(0, 0, 1, 1), n) for n in range(16))
    seen = model.read_tiles(world, Tileset(colours, 1, -1), -5, 70)
    assert model.draw_tiles(seen, Tileset(colours, 1, -1), -3, 70) == shift(world, -2, 0)


def test_tracking_follows_a_pan_on_both_axes_through_a_flash():
    tiles, tileset = random_world(random.Random(1), 5)
    path = [(0, 0), (3, 0), (20, -1), (40, -23), (41, -45), (60, -69)]
    frames = [model.draw_tiles(tiles, tileset, *camera) for camera in path]
    seen = model.track_tiles((*frames[:2], fill(SCREEN, 0), *frames[2:]), tileset, 0, 0)
    assert model.overlay(tiles, seen) == tiles
    assert pixel(model.draw_tiles(seen, tileset, *path[-1]), 58, 5) >= 0


@pytest.mark.parametrize("grid", [Grid(2, 7, 5, 12, 10), Grid(8, 8, 8, 6, 6), Grid(11, 20, 3, 14, 9)])
@pytest.mark.parametrize("textured", [False, True])
def test_a_grid_is_found(grid, textured):
    rng, pitch = random.Random(0), grid.pitch
    sprites = [noise(rng, pitch, pitch, "0123" if textured else sign) for sign in "123"]
    boxes = (model.cell_box(grid, cell) for cell in range(grid.columns * grid.rows))
    screen = stack((fill(SCREEN, 5), *(shift(rng.choice(sprites), box.x, box.y) for box in boxes)))
    assert model.find_grid(screen) == grid
    assert Runner().function(library("find_grid"))(crop(screen, Box(0, 0, 64, 60)))[:3] == (
        grid.x,
        grid.y,
        pitch,
    )


def test_an_empty_screen_has_no_grid():
    assert model.find_grid(NOTHING).columns == 0
