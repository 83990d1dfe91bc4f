"""A game of corridors, with room for a planted bug, and a model of its rules as intended.

Keys 3 and 4 walk. `k` is a key, `D` a door that needs it, `o` a hole with no way out and `G` the goal.
"""

import json

_GAME = """
import os, random, time
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

ROWS, BUDGET = {rows!r}, 12
COLOURS = {{".": 5, "P": 5, "k": 5, "D": 8, "o": 3, "G": 14}}

class View(RenderableUserDisplay):
    def __init__(self, game):
        self.game = game

    def render_interface(self, frame):
        game = self.game
        frame[0, : len(game.row)] = [COLOURS[cell] for cell in game.row]
        frame[1, game.at], frame[3, : game.used] = game.colour, 9
        if "k" in game.row and not game.has_key:
            frame[2, game.row.index("k")] = 11
        return frame

class Corridors(ARCBaseGame):
    has_key, colour = False, 12

    def __init__(self):
        camera = Camera(interfaces=[View(self)])
        super().__init__("corridors", [Level() for _ in ROWS], camera, available_actions=[3, 4])

    def on_set_level(self, level):
        self.row = ROWS[self.level_index]
        self.at, self.used = self.row.index("P"), 0
        {on_set_level}

    def step(self):
        level, key = self.level_index + 1, self.action.id.value
        if key:
            to = min(max(self.at + (1 if key == 4 else -1), 0), len(self.row) - 1)
            is_shut = self.row[to] == "D" and not self.has_key
            {on_step}
            if self.row[self.at] != "o" and not is_shut:
                self.at = to
            self.has_key |= self.row[self.at] == "k"
            self.used += 1
            if self.row[self.at] == "G":
                self.next_level()
            elif self.used >= BUDGET:
                self.lose()
        self.complete_action()
"""

MODEL = '''"""A corridor."""
from playproof.model import Action, Box, Picture, always, board, fill, loses, pixel, rule, stack, state, wins

@board
class Board:
    cells: tuple[int, ...]
    key: int

@state
class State:
    at: int
    has_key: bool
    used: int

def read(screen: Picture, level: int) -> tuple[Board, State]:
    key = next((x for x in range(8) if pixel(screen, x, 2) == 11), -1)
    at = next((x for x in range(8) if pixel(screen, x, 1) == 12), 0)
    return Board(tuple(pixel(screen, x, 0) for x in range(8)), key), State(at, False, 0)

def draw(board: Board, state: State) -> Picture:
    key = fill(Box(board.key, 2, int(not state.has_key), 1), 11)
    bar = fill(Box(0, 3, state.used, 1), 9)
    return stack((fill(Box(0, 1, 64, 3), 5), fill(Box(state.at, 1, 1, 1), 12), key, bar))

@rule(when=always)
def walk(board: Board, state: State, action: Action) -> State:
    """A step, unless from a hole or into a shut door."""
    to = max(state.at + (1 if action.id == 4 else -1), 0)
    stuck = board.cells[state.at] == 3 or (board.cells[to] == 8 and not state.has_key)
    at = state.at if stuck else to
    return State(at, state.has_key or at == board.key, state.used + 1)

@wins
def arrived(board: Board, state: State) -> bool:
    """The walker is on the goal."""
    return board.cells[state.at] == 14

@loses
def tired(board: Board, state: State) -> bool:
    """Twelve actions lose."""
    return state.used >= 12
'''


def write_corridors(folder, rows, on_step=(), on_set_level="self.has_key = False", **metadata):
    """`on_step` are lines that run before the walker moves."""
    folder.mkdir(parents=True, exist_ok=True)
    source = _GAME.format(rows=rows, on_step="\n            ".join(on_step), on_set_level=on_set_level)
    (folder / "corridors.py").write_text(source)
    (folder / "metadata.json").write_text(json.dumps(metadata))
    return folder
