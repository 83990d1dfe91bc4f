"""A puzzle with too many states for the engine, and a display that the model leaves out."""

import playproof

GAME = """
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

class Badge(RenderableUserDisplay):
    def render_interface(self, frame):
        frame[0, 1] = 8
        return frame

class Ring(ARCBaseGame):
    def __init__(self):
        levels = [
            Level([Sprite([[int(x in lit) for x in range(32)]])], grid_size=(32, 32))
            for lit in ((3,), (3, 15), (3,))
        ]
        super().__init__("ring", levels, Camera(interfaces=[Badge()]), available_actions=[6])

    def step(self):
        [lamps] = self.current_level.get_sprites()
        if self.action.id.value == 6 and self.action.data["y"] < 2:
            x = self.action.data["x"] // 2
            for offset in (0, 1) if self.level_index < 2 else (0, 2):
                lamps.pixels[0, (x + offset) % 32] ^= 1
            if not lamps.pixels.any():
                self.next_level()
        self.complete_action()
"""

MODEL = '''"""A ring of lamps."""
from playproof.model import (
    Action, Box, Demand, Picture, advance, board, fill, meets, pixel, replace, rule, stack, state, wins,
)

@board
class Board:
    lamps: tuple[Box, ...]
    dark: tuple[Demand, ...]

@state
class State:
    lit: tuple[int, ...]

def read(screen: Picture, level: int) -> tuple[Board, State]:
    lamps = tuple(Box(2 * x, 0, 2, 2) for x in range(32))
    dark = tuple(Demand(x, (0,)) for x in range(32))
    return Board(lamps, dark), State(tuple(pixel(screen, lamp.x, 1) for lamp in lamps))

def draw(board: Board, state: State) -> Picture:
    return stack(tuple(fill(lamp, state.lit[x]) for x, lamp in enumerate(board.lamps)))

def targets(board: Board, state: State) -> tuple[Box, ...]:
    return board.lamps

def on_lamp(board: Board, state: State, action: Action) -> bool:
    return action.target >= 0

@rule(when=on_lamp)
def flip(board: Board, state: State, action: Action) -> State:
    """A click flips a lamp and the next."""
    return replace(state, lit=advance(state.lit, (action.target, (action.target + 1) % 32), 2))

@wins
def all_dark(board: Board, state: State) -> bool:
    """No lamp is lit."""
    return meets(state.lit, board.dark)
'''


def test_a_model_decides_unless_its_rules_differ(tmp_path):
    (game := tmp_path / "ring.py").write_text(GAME)
    (model := tmp_path / "model.py").write_text(MODEL)
    odd, even, other_rule = playproof.audit(game, model=model, seconds=2).levels
    assert (odd.verdict, odd.under_model) == ("unwinnable", True) and "modulo 2" in odd.reason
    assert "only where a display covers it" in odd.notes[0]
    assert (even.minimum, even.under_model) == (12, True)
    assert (other_rule.verdict, other_rule.under_model) == ("unknown", False)
    assert "even with the displays left out" in other_rule.notes[0]
