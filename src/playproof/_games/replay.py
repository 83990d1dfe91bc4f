"""Send recorded actions to a fresh game."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from playproof._errors import BadInput
from playproof._games.game import Game, GameSource, Refused
from playproof._record.screens import distance
from playproof._record.steps import RESET, Action, Observation, Play, Record, Step


@dataclass(frozen=True)
class Difference:
    """Where a game first departs from a play. Step 0 is the opening."""

    step: int
    what: str

    def __str__(self) -> str:
        return f"{f'at step {self.step}' if self.step else 'at the opening'}, {self.what}"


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


def first_difference(source: GameSource, seed: int, play: Play) -> Difference | None:
    """None if a fresh game answers the play's actions with the same screens, states and level counts.

    Animations are not compared: some scatter random sparks, and no theorem speaks of them.
    """
    with source.start(seed) as game:
        return follow(game, play)


def follow(game: Game, play: Play) -> Difference | None:
    """Bring a fresh game to where the play stands, or say where it first answers otherwise."""
    if what := _contrast(game.opening, play.opening):
        return Difference(0, what)
    for step in play.steps:
        try:
            again = replace(step, after=game.act(step.action))
        except Refused as refusal:
            return Difference(step.number, str(refusal))
        if what := _contrast(again.after, step.after):
            return Difference(step.number, what)
        if again.settled != step.settled:
            return Difference(step.number, "the game's won board differs from the record's")
    return None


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


def _contrast(seen: Observation, recorded: Observation) -> str | None:
    if seen.screen != recorded.screen:
        return (
            f"the game's screen differs from the record's in {distance(seen.screen, recorded.screen)} pixels"
        )
    for field in ("state", "levels_completed", "win_levels"):
        if getattr(seen, field) != getattr(recorded, field):
            return (
                f"the game's {field} is {getattr(seen, field)} and the record's is {getattr(recorded, field)}"
            )
    return None
