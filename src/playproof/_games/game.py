"""What a player may know of a game: observations, and nothing else."""

from abc import abstractmethod
from types import TracebackType
from typing import Protocol, Self

from playproof._errors import BadInput
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET, Action, Observation, Play


class Refused(BadInput):
    """An action was not sent, and the game is as it was."""


class Game(Protocol):
    """One play of a game, already reset. It never restarts."""

    opening: Observation

    @abstractmethod
    def act(self, action: Action) -> Observation:
        """Raises `Refused` for a RESET that would restart the game, and for other actions once it is over."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


class GameSource(Protocol):
    """A picklable way to start fresh plays of one game."""

    @property
    def id(self) -> str: ...

    @property
    def baselines(self) -> tuple[int, ...] | None:
        """The actions that a person needs on each level, if known."""

    def start(self, seed: int) -> Game: ...


def is_action(action: Action) -> bool:
    on_screen = action.id == CLICK_ID and action.x in range(SIDE) and action.y in range(SIDE)
    return on_screen or action.id in KEY_IDS or action == RESET


def refuse_if_barred(action: Action, play: Play, name: str = "the game") -> None:
    """Only the play's last step is looked at."""
    state = play.latest.state
    if not is_action(action):
        raise Refused(f"{action} is not an action: keys are 1 to 5 and 7, and clicks lie within the screen")
    if state == "WIN":
        raise Refused(f"{action} was not sent: {name} is already won")
    if action == RESET and state != "GAME_OVER" and play.reset_would_restart:
        raise Refused(f"RESET was not sent: at the start of a level it would restart {name}")
    if action != RESET and state == "GAME_OVER":
        raise Refused(f"{action} was not sent: the level is lost, and only RESET goes on")
