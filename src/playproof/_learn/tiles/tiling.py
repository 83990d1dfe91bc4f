"""Tiles as a model sees them, and a guess at what they should become."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from playproof._learn.draft import Condition, Draft
from playproof._learn.tiles.census import Census
from playproof._learn.tiles.shades import Shades
from playproof._record.screens import Screen
from playproof.model import Box

type Values = tuple[int, ...]


class Guess(NamedTuple):
    """A goal, and what a model needs in order to state it.

    `distance` guesses the moves to it from a level's values, for rules that allow no algebra.
    """

    condition: Condition
    needs: Draft
    distance: Callable[[int, Values], float] | None = None

    @property
    def stated(self) -> Draft:
        return self.needs + Draft(goals=(self.condition,))

    @property
    def is_demand(self) -> bool:
        return self.condition.test.startswith("meets(")


@dataclass(frozen=True)
class Tiling:
    """Each level's tiles, and how the state holds their colours. Moves that only `permute` keep them all."""

    census: Census
    tiles: dict[int, list[int]]
    shades: Shades
    permutes: bool = False

    @property
    def field(self) -> str:
        return f"state.{self.shades.field}"

    def boxes(self, level: int) -> tuple[Box, ...]:
        return tuple(self.census.sheets[level].lattice.cells[tile] for tile in self.tiles[level])

    def values(self, level: int, screen: Screen) -> Values | None:
        shown = self.census.sheets[level].colours(screen)
        return self.shades.values(level, [shown[tile] for tile in self.tiles[level]])
