"""The views that are guessed from pixels: tiles, the stitched world, and motion."""

import mine
import numpy as np
import pytest
from bench_models import Scripted, started

from playproof import BadInput
from playproof._record.steps import Action, Observation, Step
from playproof._workbench.motion import motion_text
from playproof._workbench.spelling import batch_text
from playproof._workbench.starting import StartOptions, start
from playproof._workbench.tiles import TileGrid, find_tile_grid

DESCENT = [mine.RIGHT] * 5 + [mine.LEFT]


@pytest.fixture(scope="module")
def cave(tmp_path_factory):
    game = Scripted(mine.played(DESCENT).plays[0])
    with start(game, tmp_path_factory.mktemp("cave"), StartOptions()) as bench:
        bench.act(batch_text(DESCENT))
        yield bench


def map_rows(text):
    return [line.split()[1] for line in text.splitlines() if line[:3].strip().isdigit() and line[3] == " "]


def test_the_screen_as_tiles(tmp_path):
    with started(tmp_path) as bench:
        text = bench.look(("tiles",)).text
        assert "tiles of 6 pixels a side" in text
        assert map_rows(text)[3:7] == ["55333333355", "553H1111355", "55311I1J355", "55333333355"]
        assert "I (1): cccccc/cccccc/cc11cc/cc11cc/cccccc/cccccc" in text
        assert map_rows(bench.look(("tiles",), region="17,24,18,6", tile="6,17,24").text) == ["G11"]
        with pytest.raises(BadInput, match="not a tile"):
            bench.look(("tiles",), tile="0")


@pytest.mark.parametrize("size, x, y", [(3, 1, 2), (4, 0, 0), (5, 2, 4), (8, 3, 0)])
def test_the_grid_is_found_at_any_size_and_offset(size, x, y):
    random = np.random.default_rng(size)
    tiles = random.integers(16, size=(4, size, size), dtype=np.int8)
    world = np.block([[tiles[kind] for kind in row] for row in random.integers(4, size=(24, 24))])
    assert find_tile_grid(world[size - y :, size - x :][:64, :64]) == TileGrid(size, x, y)


def test_a_scrolled_level_is_stitched_into_the_map_that_the_game_has(cave):
    reply = cave.look(("world",), level=1, tile="4,0,0")
    assert "(0,0), (0,8) from step 2, (0,108) from step 5, (0,116) from step 6" in reply.text
    rows = map_rows(reply.text)
    legend = {rows[0][0]: "#", "a": ".", rows[9][6]: "*"}
    seen = ["".join(legend.get(symbol, ".") for symbol in row) for row in rows[:44]]
    assert seen == mine.CAVE[1:45]
    assert 8 not in cave.look(("world",)).pixels  # The bar at the screen's foot is no part of the world.


def test_the_world_at_a_step_is_as_last_seen(cave):
    assert cave.look(("world",), step=2).pixels.shape == (72, 64)
    gem = (4 * 9 + 1, 4 * 6 + 1)
    assert cave.look(("world",), level=1).pixels[gem] == 11
    assert cave.look(("world",), step=5).pixels[gem] == 10


def test_a_scroll_is_told_once_as_the_cameras_move(cave):
    text = cave.look(("motion",), step=5).text
    assert "The camera: down 100 in frames 2-101." in text
    assert len(text) < 1500 < len(cave.look(("animation",), step=5).text)


def test_an_animation_is_summed_up_as_what_moved_where():
    def frame(x, y, lamp=2):
        grid = np.zeros((64, 64), np.uint8)
        grid[y : y + 3, x : x + 3], grid[y + 1, x + 1], grid[50:52, 50:52] = 9, 4, lamp
        return grid.tobytes()

    def seen(*frames):
        return Observation(frames, "NOT_FINISHED", 0, 1, (1,))

    after = seen(frame(14, 10), frame(18, 10, lamp=8), frame(18, 15))
    assert motion_text(Step(1, seen(frame(10, 10)), Action(1), after)).splitlines() == [
        "In 3 frames:",
        "3x3 of colour 4+9 moves from (10,10) to (18,15): right 8 in frames 1-2, down 5 in frame 3",
        "2x2 at (50,50) changes in frames 2-3: ends as it began",
    ]
    assert motion_text(Step(1, after, Action(1), seen(after.screen))).endswith("nothing changed.")
