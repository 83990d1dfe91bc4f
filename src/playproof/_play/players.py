"""Finds a player by its name, and lets a user's own agent play."""

import importlib
import operator
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, Protocol

from playproof._errors import BadInput, PlayproofError
from playproof._games.game import Refused, is_action, refuse_if_barred
from playproof._play.author import Author
from playproof._play.built_in import ExploringPlayer, LearningPlayer, RandomPlayer
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, RESET_ID, Action, Observation, Play

LEARNER, EXPLORER, RANDOM = BUILT_IN = ("learner", "explorer", "random")

_MAX_REFUSALS = 100


class OwnAgent(Protocol):
    """What a user's agent must have. It answers the latest observation, or gives None to stop."""

    def act(self, observation: Observation, /) -> Action | None: ...


type Factory = Callable[[int], OwnAgent]


class OwnAgentPlayer(Author):
    """A user's agent as a player. If a play never sends the action that it gives, it is asked again."""

    def __init__(self, agent: OwnAgent, name: str) -> None:
        if not callable(getattr(agent, "act", None)):
            raise BadInput(f"the agent {name} has no method act(observation)")
        self._agent, self._name = agent, name

    def choose(self, play: Play) -> Action | None:
        for _ in range(_MAX_REFUSALS):
            with _blaming(self._name):
                answer = self._agent.act(play.latest)
            if answer is None:
                return None
            action = self._checked(answer)
            try:
                refuse_if_barred(action, play)
            except Refused as refusal:
                last = refusal
            else:
                return action
        self.status = f"{_MAX_REFUSALS} actions in a row were refused ({last})"
        return None

    def _checked(self, answer: Any) -> Action:
        try:
            action = Action(*map(operator.index, answer))
            action = action if action.id == CLICK_ID else Action(action.id)
        except TypeError:
            action = Action(RESET_ID - 1)
        if not is_action(action):
            raise BadInput(
                f"the agent {self._name} answered {answer!r:.80}, which is not an Action: "
                f"ids are 0 to 7, and a click's x and y are whole numbers from 0 to {SIDE - 1}"
            )
        return action


def named_player(name: str, seed: int, seconds: float) -> Author:
    if name == LEARNER:
        return LearningPlayer(seed, seconds)
    if name in BUILT_IN:
        return ExploringPlayer(seed) if name == EXPLORER else RandomPlayer(seed)
    factory = load_factory(name)
    with _blaming(name):
        return OwnAgentPlayer(factory(seed), name)


def load_factory(name: str) -> Factory:
    """`module:factory` or `file.py:factory`. Modules are also looked for in the working folder."""
    home, _, attribute = name.rpartition(":")
    if not home or not attribute:
        raise BadInput(
            f"there is no agent {name!r}: name {', '.join(BUILT_IN)}, module:factory or file.py:factory"
        )
    folder = str(Path(home).absolute().parent if home.endswith(".py") else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    with _blaming(name):
        names = runpy.run_path(home) if home.endswith(".py") else vars(importlib.import_module(home))
    first, *rest = attribute.split(".")
    factory: Any = reduce(lambda owner, part: getattr(owner, part, None), rest, names.get(first))
    if not callable(factory):
        raise BadInput(f"{home} has no function or class {attribute}")
    return factory  # type: ignore[no-any-return]


def described(error: BaseException) -> str:
    """One line for an exception in someone's code, with the place where it was raised."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename[0] != "<"]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if len(frames) > 2 else ""
    return f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ") + place


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (PlayproofError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"the agent {name} raised {described(error)}") from error
