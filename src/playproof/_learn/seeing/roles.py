"""Which kinds are things that move, which of them is the player, where each key leads, and what is a wall."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from playproof._learn.seeing.cells import WAYS, Cells, Offset, Planes, Tiling, union
from playproof._record.screens import COLOURS
from playproof._record.steps import Action

type Layer = tuple[int, ...]
"""Kinds that are one sort of thing, in its several colours. The ground is a layer too."""

ARROWS = (1, 2, 3, 4)

_LARGEST_THING = 48
_MOST_LAYERS = 5
_USUAL_KEY = 0.3
_STRIDES, _MOSTLY = (2, 3, 4), 0.85


class Sighting(NamedTuple):
    """One step, as the kinds that the cells showed. `rim` is where displays may lie."""

    tiling: Tiling
    opening: Planes
    rim: Cells
    before: Planes
    action: Action
    after: Planes


@dataclass(frozen=True)
class KindRoles:
    """`things` starts with the player, if there is one. `headings` has the way of each arrow key.

    `stride` is how many cells a thing goes in one move.
    """

    things: tuple[Layer, ...] = ()
    player: Layer = ()
    headings: tuple[Offset, ...] = WAYS
    walls: tuple[int, ...] = ()
    stride: int = 1

    @cached_property
    def mobile(self) -> Layer:
        return tuple(kind for layer in self.things for kind in layer)

    @cached_property
    def ground(self) -> Layer:
        return tuple(kind for kind in range(COLOURS) if kind not in self.mobile)

    def heading(self, key: int) -> Offset | None:
        return self.headings[key - 1] if key in ARROWS else None


def rival_roles(sightings: Sequence[Sighting], timed: frozenset[int]) -> dict[str, KindRoles]:
    """The likeliest first. A colour that seems to move may only be cells that change together,
    or that are `timed` by a clock.
    """
    changing = [sighting for sighting in sightings if sighting.before != sighting.after]
    mobile = _mobile_kinds(changing)
    steered = {kind: _steering(kind, changing) for kind in mobile}
    leader = max(mobile, key=lambda kind: steered[kind][0], default=None)
    if leader is None or steered[leader][0] <= 0:
        others = (
            {"things": KindRoles(tuple((kind,) for kind in mobile))} if 0 < len(mobile) < _MOST_LAYERS else {}
        )
        return {"cells": KindRoles(), **others}
    player: Layer = (leader,)
    for kind in mobile:
        if steered[kind][0] > 0 and not any(s.after[kind] and union(s.after, player) for s in changing):
            player = tuple(sorted({*player, kind}))
    headings = steered[leader][1]
    layers = _with_colours([player, *((kind,) for kind in sorted(mobile) if kind not in player)], changing)
    roles = KindRoles(layers, layers[0], headings, stride=_stride(layers[0], changing))
    roles = replace(roles, things=layers[:_MOST_LAYERS], walls=_walls(roles, sightings))
    untimed = tuple(layer for layer in roles.things if layer == roles.player or not timed.issuperset(layer))
    names = {untimed: "untimed", layers[:1]: "player", roles.things: "things"}
    return {
        name: replace(roles, things=things)
        for things, name in sorted(names.items(), key=lambda item: -len(item[0]))
    }


def _with_colours(layers: list[Layer], changing: list[Sighting]) -> tuple[Layer, ...]:
    """A kind that no level opens with, and that shows only while a thing is missing, is a colour of that
    thing.
    """
    for kind in range(COLOURS):
        showing = [s for s in changing if s.after[kind] & ~s.rim]
        if not showing or kind in layers[0] or any(s.opening[kind] for s in changing):
            continue
        for layer in (layer for layer in layers if kind not in layer):
            room = (
                union(s.opening, layer).bit_count() - union(s.after, (*layer, kind)).bit_count()
                for s in showing
            )
            if min(room) >= 0:
                layers = [(*own, kind) if own == layer else own for own in layers if own != (kind,)]
                break
    return tuple(layers)


def _mobile_kinds(changing: list[Sighting]) -> list[int]:
    """Rarest first, since what a thing covers and uncovers only seems to move."""
    sizes = [max((s.after[kind].bit_count() for s in changing), default=0) for kind in range(COLOURS)]
    mobile: list[int] = []
    for kind in sorted(range(COLOURS), key=sizes.__getitem__):
        moves = others = 0
        for _, opening, rim, before, action, after in changing if 0 < sizes[kind] <= _LARGEST_THING else ():
            if before[kind] == after[kind]:
                continue
            gone, came = before[kind] & ~after[kind], after[kind] & ~before[kind]
            if not (gone & ~union(after, mobile) or came & ~union(before, mobile)):
                continue
            if gone.bit_count() != came.bit_count():
                others += 1
            elif came & ~opening[kind] and ((gone | came) & ~rim or (action.id in ARROWS and not mobile)):
                moves += 1
        if 3 * moves > others:
            mobile.append(kind)
    return mobile


def _steering(kind: int, changing: list[Sighting]) -> tuple[float, tuple[Offset, ...]]:
    """How well the kind follows the arrow keys, and the ways of the keys under which it does so best."""
    seen: Counter[tuple[int, Offset]] = Counter()
    for tiling, _, _, before, action, after in changing:
        old, new = before[kind], after[kind]
        if action.id in ARROWS and old != new and old.bit_count() == new.bit_count():
            (x, y), (to_x, to_y) = tiling.place(old), tiling.place(new)
            across = abs(to_x - x) > abs(to_y - y)
            way = ((to_x > x) - (to_x < x), 0) if across else (0, (to_y > y) - (to_y < y))
            seen[action.id, way] += 1

    def agreement(ways: tuple[Offset, ...]) -> float:
        usual = _USUAL_KEY * sum(way == other for way, other in zip(ways, WAYS))
        return 1.5 * sum(seen[pair] for pair in zip(ARROWS, ways)) - seen.total() / 2 + usual / 4

    best = max(permutations(WAYS), key=agreement)
    return agreement(best) * bool(seen), best


def _stride(player: Layer, changing: list[Sighting]) -> int:
    lengths = Counter[int]()
    for tiling, _, _, before, action, after in changing:
        old, new = union(before, player), union(after, player)
        if action.id in ARROWS and old != new and old.bit_count() == new.bit_count():
            lengths[tiling.distance(old & -old, new & -new)] += 1
    return next((n for n in _STRIDES if lengths[n] > _MOSTLY * lengths.total()), 1)


def _walls(roles: KindRoles, sightings: Sequence[Sighting]) -> tuple[int, ...]:
    """The ground that stopped the player, and that it never entered."""
    bumped, entered = set[int](), set[int]()
    for tiling, _, _, before, action, after in sightings:
        old, new = union(before, roles.player), union(after, roles.player)
        if old and (way := roles.heading(action.id)):
            met = tiling.shifted(old, *way) & ~old if old == new or not new else new & ~old
            (bumped if old == new else entered).update(kind for kind in roles.ground if before[kind] & met)
    return tuple(sorted(bumped - entered))
