"""Hidden state. The learner keeps every register while it learns, and prints only those that a rule reads."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Term
from playproof._learn.seeing.cells import WAYS, Cells, Offset, union
from playproof._learn.seeing.roles import ARROWS, Layer
from playproof._learn.seeing.settings import Setting
from playproof._learn.writing.naming import Naming

LONGEST_TIMER = 8


class Register(ABC):
    """A number or a set of cells, which gets its next value at the end of each step."""

    @cached_property
    def key(self) -> str:
        return repr(self)

    def start(self, setting: Setting) -> int:
        return 0

    def start_text(self, names: Naming) -> str:
        return "NOWHERE" if isinstance(self, Term) else "0"

    def text(self, names: Naming) -> str:
        return f"state.{names.unique(self.key, self.name(names))}"

    def about(self, names: Naming) -> str:
        """What the game keeps track of with it, which it may share with other registers."""
        return self.noun(names)

    @abstractmethod
    def name(self, names: Naming) -> str: ...

    @abstractmethod
    def noun(self, names: Naming) -> str: ...

    @abstractmethod
    def after(self, scene: Scene) -> int: ...

    @abstractmethod
    def after_text(self, names: Naming) -> str: ...


class CellRegister(Register, Term):
    def cells(self, scene: Scene) -> Cells:
        return scene.memory[self.key]


@dataclass(frozen=True)
class Tally(Register):
    """How often a check has held. `label` may have a place for the name of `kind`.

    One that `lasts` is not put back by a reset or a new level. One that `counts_resets` takes a reset for an
    action, as it does the one that opens the game.
    """

    label: str
    event: Term
    kind: int = -1
    is_clock: bool = False
    lasts: bool = False
    counts_resets: bool = False

    def start(self, setting: Setting) -> int:
        return int(self.counts_resets and setting.level == 1)

    def start_text(self, names: Naming) -> str:
        return "int(level == 1)" if self.counts_resets else "0"

    def name(self, names: Naming) -> str:
        return self.label.format(names.word(self.kind)) + "_in_the_game" * self.lasts

    def noun(self, names: Naming) -> str:
        return f"the number of {self.name(names).replace('_', ' ')}"

    def after(self, scene: Scene) -> int:
        return scene.memory[self.key] + bool(self.event.cells(scene))

    def after_text(self, names: Naming) -> str:
        event = self.event.text(names)
        return f"{self.text(names)} + {1 if event == 'True' else f'int({event})'}"


@dataclass(frozen=True)
class Timer(Register):
    """Runs down from the last time that a tally rose."""

    tally: Tally

    def name(self, names: Naming) -> str:
        return f"{self.tally.name(names)}_timer"

    def noun(self, names: Naming) -> str:
        what = self.tally.name(names).replace("_", " ")
        return f"a timer that runs down from {LONGEST_TIMER} after the last of the {what}"

    def after(self, scene: Scene) -> int:
        return LONGEST_TIMER if self.tally.event.cells(scene) else max(scene.memory[self.key] - 1, 0)

    def after_text(self, names: Naming) -> str:
        return f"{LONGEST_TIMER} if {self.tally.event.text(names)} else max({self.text(names)} - 1, 0)"


@dataclass(frozen=True)
class Streak(Register):
    """How many times in a row a tally has just risen."""

    tally: Tally

    def name(self, names: Naming) -> str:
        return f"{self.tally.name(names)}_in_a_row"

    def noun(self, names: Naming) -> str:
        return f"{self.tally.noun(names)} in a row"

    def after(self, scene: Scene) -> int:
        return min(scene.memory[self.key] + 1, LONGEST_TIMER) if self.tally.event.cells(scene) else 0

    def after_text(self, names: Naming) -> str:
        return f"min({self.text(names)} + 1, {LONGEST_TIMER}) if {self.tally.event.text(names)} else 0"


@dataclass(frozen=True)
class LastKey(Register):
    only_arrows: bool

    def name(self, names: Naming) -> str:
        return "last_arrow" if self.only_arrows else "last_action"

    def noun(self, names: Naming) -> str:
        return f"the {self.name(names).replace('_', ' ')}"

    def after(self, scene: Scene) -> int:
        return scene.memory[self.key] if self.only_arrows and not scene.heading else scene.action.id

    def after_text(self, names: Naming) -> str:
        return "action.id" + f" if action.id in {ARROWS} else {self.text(names)}" * self.only_arrows


@dataclass(frozen=True)
class Remembered(CellRegister):
    """The cells that a term last had, or all that it ever had."""

    label: str
    source: Term
    accumulates: bool = False

    def name(self, names: Naming) -> str:
        return self.label

    def noun(self, names: Naming) -> str:
        return f"the {self.label.replace('_', ' ')}"

    def after(self, scene: Scene) -> int:
        cells, old = self.source.cells(scene), scene.memory[self.key]
        return cells | old if self.accumulates else cells or old

    def after_text(self, names: Naming) -> str:
        cells, old = f"tint({self.source.text(names)}, 0)", self.text(names)
        return f"stack(({old}, {cells}))" if self.accumulates else f"first_of({cells}, {old})"


@dataclass(frozen=True)
class Facing(CellRegister):
    """The things of a layer that last moved one way, or that `by_key` were last told to."""

    layer: Layer
    way: Offset
    by_key: bool = False

    def name(self, names: Naming) -> str:
        return f"{names.layer(self.layer)}_{'aiming' if self.by_key else 'facing'}_{names.way(self.way)}"

    def noun(self, names: Naming) -> str:
        return f"{names.noun(self.layer)} that faces {names.way(self.way)}"

    def about(self, names: Naming) -> str:
        return f"which way {names.noun(self.layer)} faces"

    def start(self, setting: Setting) -> int:
        return setting.facings[WAYS.index(self.way)] & union(setting.start, self.layer)

    def start_text(self, names: Naming) -> str:
        return f"looking(screen, grid, window, {names.layer(self.layer)}, {self.way})"

    def after(self, scene: Scene) -> int:
        now, was = union(scene.planes, self.layer), union(scene.before, self.layer)
        if self.by_key and scene.heading:
            return now * (scene.heading == self.way)
        if now == was:
            return scene.memory[self.key]
        tiling, (dx, dy), left = scene.tiling, self.way, was & ~now
        kept = scene.memory[self.key] & now
        for _ in range(2):
            left = tiling.shifted(left, dx, dy)
            kept |= left & now & ~was
        return kept

    def after_text(self, names: Naming) -> str:
        now, was = names.plane(self.layer), names.plane(self.layer, "state.{}_before")
        moved = f"still_facing({self.text(names)}, {was}, {now}, {self.way})"
        if not self.by_key:
            return moved
        key = names.roles.headings.index(self.way) + 1
        return f"tint({now}, 0) if action.id == {key} else NOWHERE if action.id in {ARROWS} else {moved}"
