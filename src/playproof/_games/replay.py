"""Send recorded actions to a fresh game."""

from collections.abc import Iterable

from playproof._errors import BadInput
from playproof._games.game import GameSource, Refused
from playproof._record.steps import Action, Play, Step


def replay(source: GameSource, seed: int, actions: Iterable[Action]) -> Play:
    """One play with exactly these actions. An action that the game cannot take is refused by its number."""
    steps: list[Step] = []
    with source.start(seed) as game:
        for action in actions:
            try:
                before = steps[-1].after if steps else game.opening
                steps.append(Step(len(steps) + 1, before, action, game.act(action)))
            except Refused as refusal:
                raise BadInput(f"action {len(steps) + 1}: {refusal}") from None
        return Play(game.opening, tuple(steps))
