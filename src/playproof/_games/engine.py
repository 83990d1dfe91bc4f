"""An arcengine game in this process, behind the `Game` interface."""

import numpy as np
from arcengine import ActionInput, ARCBaseGame, GameAction, GameState

from playproof._errors import BadInput
from playproof._games.game import Game, refuse_if_barred
from playproof._record.screens import COLOURS, SIDE, Screen
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Play, Step


class EngineGame(Game):
    """Runs the engine unguarded, so it is for a child process or for games that we wrote."""

    def __init__(self, engine: ARCBaseGame, name: str = "the game") -> None:
        self._engine, self._name = engine, name
        self.opening = perform(engine, RESET, name)
        self._tail = Play(self.opening)

    def act(self, action: Action) -> Observation:
        before = self._tail.latest
        refuse_if_barred(action, self._tail, self._name)
        if action == RESET:
            # A game that puts a level back by itself zeroes this count, unseen by the player,
            # and the engine would then take the RESET for a restart of the whole game.
            self._engine._action_count = max(self._engine._action_count, 1)
        after = perform(self._engine, action, self._name)
        if after.levels_completed < before.levels_completed:
            raise BadInput(f"{self._name} took back a completed level after {action}")
        self._tail = Play(self.opening, (Step(1, before, action, after),))
        return after

    def close(self) -> None:
        """There is nothing to release."""


def perform(engine: ARCBaseGame, action: Action, name: str = "the game") -> Observation:
    data = {"x": int(action.x), "y": int(action.y)} if action.id == CLICK_ID else {}
    answer = engine.perform_action(ActionInput(id=GameAction.from_id(action.id), data=data), raw=True)
    if not answer.frame:
        raise BadInput(f"{name} gave no frame for {action}")
    won, lost = answer.state == GameState.WIN, answer.state == GameState.GAME_OVER
    return Observation(
        frames=tuple(screen_of(frame, name) for frame in answer.frame),
        state="WIN" if won else "GAME_OVER" if lost else "NOT_FINISHED",
        levels_completed=int(answer.levels_completed),
        win_levels=int(answer.win_levels),
        available_actions=tuple(int(getattr(key, "value", key)) for key in answer.available_actions),
    )


def screen_of(frame: object, name: str = "the game") -> Screen:
    grid = np.asarray(frame)
    if grid.shape != (SIDE, SIDE):
        raise BadInput(f"{name} drew a frame of shape {grid.shape}, not {SIDE} by {SIDE} pixels")
    for y, x in np.argwhere((grid < 0) | (grid >= COLOURS)):
        raise BadInput(f"{name} drew colour {grid[y, x]} at x {x}, y {y}: colours go from 0 to 15")
    return grid.astype(np.uint8).tobytes()
