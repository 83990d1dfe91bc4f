"""Send recorded actions to a fresh game."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile

from playproof._errors import BadInput
from playproof._games.game import Game, GameSource, Refused
from playproof._record.steps import RESET, Action, Play, Record, Step


def replay(source: GameSource, seed: int, actions: Iterable[Action]) -> Play:
    """One play with exactly these actions. An action that the game cannot take is refused by its number."""
    steps: list[Step] = []
    with source.start(seed) as game:
        for action in actions:
            try:
                _extend(game, steps, action)
            except Refused as refusal:
                raise BadInput(f"action {len(steps) + 1}: {refusal}") from None
        return Play(game.opening, tuple(steps))


def rebuild(source: GameSource, seed: int, actions: Iterable[Action]) -> Record:
    """The plays that the toolkit would have made of these actions, as `read_actions` gives them.

    A RESET that restarts the game begins a new play, and other actions are dropped while the game is over.
    """
    plays: list[Play] = []
    remaining = iter(actions)
    while (first := next(dropwhile(RESET.__eq__, remaining), None)) is not None:
        with source.start(seed) as game:
            plays.append(_until_restart(game, first, remaining))
    return Record(source.id, tuple(plays) or (replay(source, seed, ()),))


def _extend(game: Game, steps: list[Step], action: Action) -> None:
    steps.append(Step(len(steps) + 1, steps[-1].after if steps else game.opening, action, game.act(action)))


def _until_restart(game: Game, first: Action, actions: Iterator[Action]) -> Play:
    steps: list[Step] = []
    _extend(game, steps, first)
    for action in actions:
        if action == RESET and Play(game.opening, (steps[-1],)).reset_would_restart:
            break
        if action == RESET or steps[-1].after.state == "NOT_FINISHED":
            _extend(game, steps, action)
    return Play(game.opening, tuple(steps))
