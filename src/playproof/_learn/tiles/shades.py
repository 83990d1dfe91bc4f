"""How a state holds the tiles' colours: as they are, as phases in a palette, or as lit and unlit."""

from dataclasses import dataclass

from playproof._learn import spelling


@dataclass(frozen=True)
class Shades:
    """The colours themselves. Each method but `values` takes and gives text of a model."""

    field = "colours"

    @property
    def colours(self) -> tuple[int, ...]:
        """Those that the rules can give a tile, on the first level."""
        return ()

    def values(self, level: int, colours: list[int]) -> tuple[int, ...] | None:
        return tuple(colours)

    def read(self, colour: str) -> str:
        return colour

    def value_of(self, colour: str) -> str:
        return colour

    def colour_of(self, value: str) -> str:
        return value

    def values_where(self, test: str) -> str:
        """The values whose `colour` passes a test."""
        return f"tuple(colour for colour in range(16) if {test})"


@dataclass(frozen=True)
class Slots(Shades):
    """A tile whose centre has the colour `empty` is a slot, and `look` is the text of its picture."""

    empty: int
    look: str


@dataclass(frozen=True)
class Inks(Shades):
    """Tiles of the `blanks` colours take any of the inks."""

    blanks: tuple[int, ...]
    inks: tuple[int, ...]

    @property
    def colours(self) -> tuple[int, ...]:
        return self.inks + self.blanks


@dataclass(frozen=True)
class Phases(Shades):
    palettes: dict[int, tuple[int, ...]]

    field = "phases"
    period = "len(board.palette)"
    step = "moves its colour one step along the palette"

    @property
    def colours(self) -> tuple[int, ...]:
        return next(iter(self.palettes.values()))

    def values(self, level: int, colours: list[int]) -> tuple[int, ...] | None:
        palette = self.palettes[level]
        return tuple(map(palette.index, colours)) if set(colours) <= set(palette) else None

    def read(self, colour: str) -> str:
        return f"palette.index({colour})"

    def value_of(self, colour: str) -> str:
        return f"board.palette.index({colour})"

    def colour_of(self, value: str) -> str:
        return f"board.palette[{value}]"

    def values_where(self, test: str) -> str:
        return f"tuple(n for n, colour in enumerate(board.palette) if {test})"


@dataclass(frozen=True)
class Lights(Shades):
    """Tiles of any of the `unlit` colours turn `lit`, and then back to their own."""

    lit: int
    unlit: tuple[int, ...]

    field = "phases"
    period = "2"
    step = "lights it or puts it out"

    @property
    def colours(self) -> tuple[int, ...]:
        return (self.lit, *self.unlit)

    def values(self, level: int, colours: list[int]) -> tuple[int, ...] | None:
        return tuple(int(colour == self.lit) for colour in colours)

    def read(self, colour: str) -> str:
        return f"int({colour} == {spelling.colour(self.lit)})"

    def colour_of(self, value: str) -> str:
        return f"{spelling.colour(self.lit)} if {value} == 1 else tile.unlit"
