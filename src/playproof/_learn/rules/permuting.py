"""The effect by which cells take one another's places."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from playproof._learn.rules.checks import Check
from playproof._learn.rules.effects import Contents, Effect
from playproof._learn.rules.rings import Button
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Condition, Guard
from playproof._learn.seeing.cells import Cells, each
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.settings import Setting
from playproof._learn.writing import spelling
from playproof._learn.writing.naming import Naming
from playproof._record.steps import CLICK_ID, Action
from playproof.model import contains

_BUTTON = '''@kind
class Button:
    """Something to press, and the rings of tiles that it turns."""

    box: Box
    rings: tuple[tuple[int, ...], ...]'''


@dataclass(frozen=True, eq=False)
class OnButton(Check):
    """Equal to another if its buttons turn the same rings."""

    buttons: dict[int, tuple[Button, ...]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OnButton) and self._turns == other._turns

    def __hash__(self) -> int:
        return hash(self._turns)

    @cached_property
    def _turns(self) -> tuple[object, ...]:
        return tuple(
            (level, one.box, one.goes_to) for level, own in self.buttons.items() for one in own if one.rings
        )

    def pressed(self, scene: Scene) -> Button | None:
        id, x, y = scene.action
        buttons = self.buttons.get(scene.setting.level, ()) if id == CLICK_ID else ()
        return next((button for button in buttons if contains(button.box, x, y)), None)

    def cells(self, scene: Scene) -> Cells:
        return scene.tiling.every if (button := self.pressed(scene)) and button.rings else 0

    def table(self, names: Naming) -> str:
        def spelt(button: Button) -> str:
            return f"Button({spelling.box(button.box)}, {spelling.row(map(spelling.row, button.rings))})"

        tables = {
            level: spelling.row(spelt(button) for button in buttons if button.rings)
            for level, buttons in self.buttons.items()
        }
        names.declare(_BUTTON)
        return names.fact("buttons", "tuple[Button, ...]", tables, "()")

    def text(self, names: Naming) -> str:
        return (
            f"action.id == 6 and any(contains(each.box, action.x, action.y) for each in {self.table(names)})"
        )

    def words(self, names: Naming, holds: bool) -> str:
        return f"{'a' if holds else 'no'} button is clicked"


@dataclass(frozen=True)
class Permute(Effect):
    on: OnButton

    @cached_property
    def needs(self) -> Guard:
        return (Condition(self.on),)

    def result(self, scene: Scene, layer: Layer, cells: Cells) -> Contents:
        button, tiles = self.on.pressed(scene), list(each(scene.setting.tiles))
        moves = [(tiles[n], tiles[end]) for n, end in enumerate(button.goes_to if button else ()) if n != end]
        still = ~sum(origin for origin, _ in moves)
        return [
            (kind, cells & (own & still | sum(end for origin, end in moves if origin & own)))
            for kind in layer
            if (own := scene.planes[kind])
        ]

    def text(self, names: Naming, layer: str, cells: str) -> str:
        pressed = f"each for each in {self.on.table(names)} if contains(each.box, action.x, action.y)"
        rings = f"next(({pressed}), Button(Box(0, 0, 0, 0), ())).rings"
        return f"common(permuted({layer}, board.tiles, {rings}), {cells})"

    def verb(self, names: Naming) -> str:
        return "go_round"

    def words(self, names: Naming) -> str:
        return "on a ring of the clicked button passes its colour to the next tile of that ring"

    def clicks(self, setting: Setting) -> tuple[Action, ...]:
        """Those of a colour that has worked, or has not been tried."""
        every = [one for buttons in self.on.buttons.values() for one in buttons]
        idle = {one.colour for one in every if one.presses} - {one.colour for one in every if one.rings}
        return tuple(one.click for one in self.on.buttons.get(setting.level, ()) if one.colour not in idle)

    def question(self, scene: Scene) -> Hashable:
        """A button is worth pressing once, and again wherever tiles that it confuses now differ."""
        if (button := self.on.pressed(scene)) is None:
            return None
        tiles = list(each(scene.setting.tiles))
        doubts = (sum(tiles[n] for n in doubtful) for doubtful in button.doubts)
        tells = not button.presses or any(0 < cells & own < cells for cells in doubts for own in scene.before)
        return (button.box, button.presses) if tells else None
