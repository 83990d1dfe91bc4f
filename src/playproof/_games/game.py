"""What a player may know of a game: observations, and nothing else."""

from abc import abstractmethod
from types import TracebackType
from typing import Protocol, Self

from playproof._errors import BadInput
from playproof._record.steps import Action, Observation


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
