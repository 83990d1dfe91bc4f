"""What a model calls its kinds, layers, registers and facts, in its code and in its sentences."""

from collections.abc import Mapping, Sequence

from playproof._learn.seeing.cells import WAYS, Cells, Offset, each
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.settings import Parse
from playproof._learn.writing import spelling
from playproof._learn.writing.draft import Draft

_WAY_WORDS = dict(zip(WAYS, ("up", "down", "left", "right")))
_SIDE_WORDS = dict(zip(WAYS, ("above", "below", "left of", "right of")))


class Naming:
    """`layers` and `grounds` say what each layer and some kinds of ground do. `ground` is the
    ground's text.
    """

    def __init__(
        self, parse: Parse, layers: Mapping[Layer, str], grounds: Mapping[int, str], ground: str
    ) -> None:
        self.parse, self.roles, self.ground, self.draft = parse, parse[min(parse)].roles, ground, Draft()
        self._layers, self._grounds = layers, grounds
        self._names: dict[object, str] = {}

    def unique(self, owner: object, wanted: str) -> str:
        if owner not in self._names:
            taken = set(self._names.values())
            self._names[owner] = next(
                n for k in range(1, 99) if (n := f"{wanted}_{k}".removesuffix("_1")) not in taken
            )
        return self._names[owner]

    def layer(self, layer: Layer) -> str:
        return self._layers.get(layer, "ground")

    def kind(self, kind: int) -> str:
        if kind not in self._grounds:
            return spelling.colour(kind)
        name = f"{spelling.colour(kind)}_{self._grounds[kind].upper()}"
        self.draft.constants[name] = f"{name} = {spelling.colour(kind)}"
        return name

    def plane(self, kinds: Layer, place: str = "state.{}") -> str:
        layer = next((layer for layer in self.roles.things if kinds[0] in layer), None)
        whole = (
            self.ground if layer is None and place == "state.{}" else place.format(self.layer(layer or ()))
        )
        if layer is None and self.ground == "board.ground":
            whole = self.ground
        if kinds == layer:
            return whole
        if others := [kind for kind in kinds if (kind in self.roles.mobile) != (layer is not None)]:
            own = tuple(kind for kind in kinds if kind not in others)
            return f"stack(({self.plane(tuple(others), place)}, {self.plane(own, place)}))"
        return (
            f"only({whole}, {self.kind(kinds[0])})"
            if len(kinds) == 1
            else f"any_of({whole}, {spelling.row(map(self.kind, kinds))})"
        )

    def noun(self, kinds: Layer) -> str:
        if kinds == self.roles.player:
            return "the player"
        if kinds in self._layers:
            return spelling.a(self._layers[kinds].removesuffix("s").replace("_", " "))
        for layer in (layer for layer in self.roles.things if kinds[0] in layer):
            return f"{self.noun(layer)} in {spelling.words(kinds)}"
        return spelling.listed(
            [f"{spelling.word(k)} {self._grounds.get(k, '')}".strip() for k in kinds], "or"
        )

    def board_field(self, name: str, kind: str, value: str) -> str:
        self.draft.board[name] = kind, value
        return f"board.{name}"

    def by_level(self, name: str, kind: str, values: Mapping[int, str], default: str) -> str:
        """A constant, and the expression by which `read` takes this level's. It is a table only if they
        differ.
        """
        texts = [values.get(level, default) for level in range(1, max(self.parse) + 1)]
        constant, expression = spelling.level_fact(name.upper(), kind, texts)
        self.draft.constants[expression.partition("[")[0]] = constant
        return expression

    def fact(self, label: str, kind: str, values: Mapping[int, str | int], default: str | int) -> str:
        name = self.unique((label, *values.items()), label)
        texts = {level: str(value) for level, value in values.items()}
        return self.board_field(name, kind, self.by_level(name, kind, texts, str(default)))

    def places(self, label: str, places: Mapping[int, Cells]) -> str:
        return self.fact(
            label, "Picture", {n: self.cells(n, cells) for n, cells in places.items()}, "NOWHERE"
        )

    def cells(self, level: int, cells: Cells) -> str:
        place = self.parse[level].tiling.place
        return spelling.stacked(f"cell{place(cell)}" for cell in each(cells))

    def declare(self, record: str) -> None:
        self.draft.records[record] = None

    colour, word = staticmethod(spelling.colour), staticmethod(spelling.word)

    @staticmethod
    def way(way: Offset) -> str:
        return _WAY_WORDS[way]

    @staticmethod
    def sides(ways: Sequence[Offset]) -> str:
        return spelling.listed([_SIDE_WORDS[way] for way in ways], "or")

    @staticmethod
    def offsets(ways: Sequence[Offset]) -> str:
        return "WAYS" if tuple(ways) == WAYS else spelling.row(ways)
