"""The same game, turned, recoloured, rewired and renamed, to tell learning from remembering."""

import random
from dataclasses import dataclass, replace

import numpy as np

from playproof._games.game import Game, GameSource
from playproof._record.screens import COLOURS, SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, Action, Observation

_ARROWS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Disguised:
    """`turns` are quarters anticlockwise. Colour `c` shows as `colours[c]`, and key `k` is `keys[k - 1]`."""

    source: GameSource
    id: str
    turns: int
    colours: tuple[int, ...]
    keys: tuple[int, ...]

    @property
    def baselines(self) -> tuple[int, ...] | None:
        return self.source.baselines

    def start(self, seed: int) -> Game:
        return _DisguisedGame(self, self.source.start(seed))

    def show(self, observation: Observation) -> Observation:
        """An observation of the real game, as the player sees it."""
        offered = sorted(self.hide(Action(key)).id for key in observation.available_actions)
        return replace(
            observation, frames=tuple(map(self._screen, observation.frames)), available_actions=tuple(offered)
        )

    def hide(self, action: Action) -> Action:
        """What the player must send for the real game to get `action`."""
        return Action(self.keys[action.id - 1]) if action.id in _ARROWS else _turned(action, self.turns)

    def reveal(self, action: Action) -> Action:
        """What the real game gets when the player sends `action`."""
        return (
            Action(self.keys.index(action.id) + 1) if action.id in _ARROWS else _turned(action, -self.turns)
        )

    def _screen(self, screen: Screen) -> Screen:
        return np.rot90(as_grid(screen), self.turns).tobytes().translate(bytes(self.colours).ljust(256))


def disguised(source: GameSource, seed: int, turns: int | None = None) -> Disguised:
    """A disguise drawn from `seed`. Unless `turns` says otherwise, it turns by one, two or three quarters."""
    chance = random.Random(seed)
    drawn_turns = chance.randint(1, 3)
    return Disguised(
        source=source,
        id=f"game-{chance.getrandbits(32):08x}",
        turns=(drawn_turns if turns is None else turns) % 4,
        colours=tuple(chance.sample(range(COLOURS), COLOURS)),
        keys=tuple(chance.sample(_ARROWS, len(_ARROWS))),
    )


def _turned(action: Action, turns: int) -> Action:
    for _ in range(turns % 4 if action.id == CLICK_ID else 0):
        action = Action(CLICK_ID, action.y, SIDE - 1 - action.x)
    return action


class _DisguisedGame(Game):
    def __init__(self, disguise: Disguised, game: Game) -> None:
        self._disguise, self._game = disguise, game
        self.opening = disguise.show(game.opening)

    def act(self, action: Action) -> Observation:
        return self._disguise.show(self._game.act(self._disguise.reveal(action)))

    def close(self) -> None:
        self._game.close()
