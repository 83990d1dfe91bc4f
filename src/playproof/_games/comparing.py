"""Whether a game does what a play records."""

from dataclasses import dataclass, replace

from playproof._games.game import Game, GameSource, Refused
from playproof._record.screens import distance
from playproof._record.steps import Observation, Play


@dataclass(frozen=True)
class Difference:
    """Where a game first departs from a play. Step 0 is the opening."""

    step: int
    what: str

    def __str__(self) -> str:
        return f"{f'at step {self.step}' if self.step else 'at the opening'}, {self.what}"


def first_difference(source: GameSource, seed: int, play: Play) -> Difference | None:
    """None if a fresh game answers the play's actions with the same screens, states and level counts.

    Animations are not compared: some scatter random sparks, and no theorem speaks of them.
    """
    with source.start(seed) as game:
        return follow(game, play)


def follow(game: Game, play: Play) -> Difference | None:
    """Bring a fresh game to where the play stands, or say where it first answers otherwise."""
    if what := contrast(game.opening, play.opening):
        return Difference(0, what)
    for step in play.steps:
        try:
            again = replace(step, after=game.act(step.action))
        except Refused as refusal:
            return Difference(step.number, str(refusal))
        if what := contrast(again.after, step.after):
            return Difference(step.number, what)
        if again.settled != step.settled:
            return Difference(step.number, "the game's won board differs from the record's")
    return None


def contrast(seen: Observation, recorded: Observation) -> str | None:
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


def same_game(one: str, other: str) -> bool:
    """An id is a name and perhaps a version, as in `ab12-0f3c`. Only one of the two may leave that out."""
    shorter, longer = sorted((one.lower(), other.lower()), key=len)
    return shorter in (longer, longer.rpartition("-")[0])
