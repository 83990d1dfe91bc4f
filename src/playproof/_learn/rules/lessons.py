"""Cuts a step into lessons: for each stage and layer, the scene that its rules see and what they must do."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from playproof._learn.rules.effects import Effect, Motion
from playproof._learn.rules.guards import Atom, Bits, packed
from playproof._learn.rules.rulebook import Rule, Stage, Subject, picks
from playproof._learn.rules.scene import Scene
from playproof._learn.seeing.cells import Cells, Planes, union
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.tracking import Way

type Moves = dict[Cells, Cells]


@dataclass(eq=False)
class View:
    """A scene, and the values of some atoms in it, which are worked out once and only if needed."""

    scene: Scene
    atoms: Sequence[Atom]

    @cached_property
    def row(self) -> Bits:
        scene = self.scene
        return packed(
            [atom.term.cells(scene) for atom in self.atoms], (scene.tiling.every.bit_length() + 63) // 64
        )


@dataclass(eq=False)
class Lesson:
    """Of the `judged` cells, those in `moves` must move so, or the layer must come to be as in `target`."""

    view: View
    subject: Subject
    judged: Cells
    moves: Moves = field(default_factory=dict)
    target: Planes = ()
    _agreeing: dict[int, tuple[Effect, Cells]] = field(default_factory=dict)

    @cached_property
    def changing(self) -> Cells:
        planes = self.view.scene.planes
        differences = tuple(planes[kind] ^ self.target[kind] for kind in self.subject.layer if self.target)
        return (sum(self.moves) | union(differences, range(len(differences)))) & self.judged

    def agreeing(self, effect: Effect) -> Cells:
        """The cells on which the effect would do what was seen."""
        if id(effect) not in self._agreeing:
            self._agreeing[id(effect)] = effect, self._agree(effect)
        return self._agreeing[id(effect)][1]

    def is_met_by(self, rules: Sequence[Rule]) -> bool:
        rest = self.changing
        for rule, cells in picks(rules, self.view.scene, self.judged):
            if cells & ~self.agreeing(rule.effect):
                return False
            rest &= ~cells
        return not rest

    def _agree(self, effect: Effect) -> Cells:
        scene, layer = self.view.scene, self.subject.layer
        if isinstance(effect, Motion):
            return sum(cell for cell, end in self.moves.items() if effect.moved(scene, cell) == end)
        given, wrong = dict(effect.result(scene, layer, self.judged)), 0
        for kind in layer:
            wrong |= given.get(kind, 0) ^ self.target[kind]
        return self.judged & ~wrong


def lessons_of(
    scene: Scene,
    ways: dict[Layer, list[Way]],
    after: Planes,
    seen: Cells,
    slides: Collection[Layer],
    atoms: Sequence[Atom],
) -> Iterator[Lesson]:
    """`seen` is where the ground shows after the step. Layers in `slides` go a cell at a time."""
    roles = scene.setting.roles

    def stage(stage: Stage, moves: dict[Layer, Moves]) -> Iterator[Lesson]:
        nonlocal scene
        view, planes = View(scene, atoms), list(scene.planes)
        for layer, own in moves.items():
            own = {origin: end for origin, end in own.items() if origin != end}
            yield Lesson(view, Subject(stage, layer), union(scene.planes, layer), own)
            for kind in layer:
                ends = {end for origin, end in own.items() if origin & planes[kind]}
                planes[kind] = planes[kind] & ~sum(own) | sum(ends)
        scene = scene.having(tuple(planes))

    def tick(layers: list[Layer], number: int) -> dict[Layer, Moves]:
        paths = {layer: [(way.led, *way.later) for way in ways[layer]] for layer in layers}
        return {
            layer: {p[number]: p[number + 1] for p in paths[layer] if number + 1 < len(p)} for layer in layers
        }

    led = {layer: {way.start: way.led for way in own} for layer, own in ways.items()}
    if roles.player:
        yield from stage(Stage.PUSH, {layer: led[layer] for layer in roles.things[1:]})
        yield from stage(Stage.WALK, {roles.player: led[roles.player]})
    others = [layer for layer in ways if layer != roles.player]
    for again, once, layers in (
        (Stage.SLIDE, Stage.DRIFT, [roles.player] * bool(roles.player)),
        (Stage.SETTLE, Stage.FOLLOW, others),
    ):
        sliding = [layer for layer in layers if layer in slides]
        for number in range(1 + max((len(way.later) for layer in sliding for way in ways[layer]), default=0)):
            yield from stage(again, tick(sliding, number))
        ends = {layer: {way.led: way.later[-1] for way in ways[layer] if way.later} for layer in layers}
        yield from stage(once, {layer: own for layer, own in ends.items() if layer not in slides})
    view = View(scene, atoms)
    yield Lesson(view, Subject(Stage.CHANGE, roles.ground), seen, target=after)
    for layer in roles.things:
        yield Lesson(view, Subject(Stage.CHANGE, layer), scene.tiling.every, target=after)
