"""Works out where things went in a step, those out of sight too, and cuts their ways into stages."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from playproof._learn.rules.scene import Scene
from playproof._learn.seeing.cells import Cells, Offset, Planes, each, union
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.settings import Setting

_MOST_PAIRED = 24
_COMMON = 8
_NEW_COVER, _VANISHING, _FAR = 2.0, 3.2, 3.0


class Covers:
    """Which kinds are drawn over which things. A level that has not shown it goes by the others."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Layer, int], dict[int, bool]] = {}
        self._over: dict[tuple[int, Layer], tuple[int, ...]] = {}

    def verdict(self, level: int, layer: Layer, kind: int) -> bool | None:
        seen = self._seen.get((layer, kind))
        return seen.get(level, seen[max(seen)]) if seen else None

    def over(self, level: int, layer: Layer) -> tuple[int, ...]:
        if (level, layer) not in self._over:
            self._over[level, layer] = tuple(kind for kind in range(16) if self.verdict(level, layer, kind))
        return self._over[level, layer]

    def is_sure(self, level: int, layer: Layer, kind: int) -> bool:
        return level in self._seen.get((layer, kind), ())

    def note(self, setting: Setting, before: Planes, planes: Planes, shown: Planes) -> None:
        """Ground that changed out of sight is only presumed, so it shows nothing about what covers what."""
        for layer in setting.roles.things:
            cells, visible = union(planes, layer) & ~setting.unread, union(shown, layer)
            for kind in range(16):
                known = planes[kind] if kind in setting.roles.mobile else before[kind] & planes[kind]
                if kind not in layer and cells & (known & visible | planes[kind] & shown[kind]):
                    self._seen.setdefault((layer, kind), {})[setting.level] = bool(cells & shown[kind])
        self._over.clear()

    def shown(self, setting: Setting, planes: Planes) -> Planes:
        """What the cells would show. Of two things, the earlier layer is on top unless it is known
        not to be.
        """
        visible, taken = list(planes), setting.unread
        for layer in setting.roles.things:
            hidden = taken | union(planes, self.over(setting.level, layer))
            for kind in layer:
                visible[kind] &= ~hidden
                taken |= visible[kind]
        return tuple(
            [cells if kind in setting.roles.mobile else cells & ~taken for kind, cells in enumerate(visible)]
        )


class Way(NamedTuple):
    """One thing's cells in a step: where it began, where the key's own move left it, and each one after."""

    start: Cells
    led: Cells
    later: tuple[Cells, ...]


def explained(
    scene: Scene, shown: Planes, guess: Planes, covers: Covers, player: Cells, is_lost: bool
) -> Planes:
    """The likeliest planes behind a screen. `guess` fills what is covered, and `player` is its place if
    known.
    """
    setting, roles = scene.setting, scene.setting.roles
    covered = union(shown, roles.mobile) | setting.unread
    # What would have hidden a thing cannot have come to lie under one that shows.
    barred = sum(
        union(shown, layer) & union(guess, covers.over(setting.level, layer)) for layer in roles.things
    )
    beneath = [old & barred | new & ~barred for old, new in zip(scene.before, guess)]
    planes = [cells & ~covered | beneath[kind] & covered for kind, cells in enumerate(shown)]
    for layer in roles.things:
        for kind in layer:
            planes[kind] = shown[kind] & ~setting.unread
        was, visible = union(scene.before, layer), union(tuple(planes), layer)
        kind = next((kind for kind in layer if scene.before[kind]), layer[0])
        if layer == roles.player and player and not visible:
            planes[kind] = player
        elif was.bit_count() > visible.bit_count():
            predicted = union(guess, layer)
            lost = was & ~sum(_paired(scene, was, visible, union(shown, covers.over(setting.level, layer))))
            for cell in each(lost):
                kind = next(kind for kind in layer if scene.before[kind] & cell)
                planes[kind] |= _hiding_place(
                    scene, layer, cell, shown, predicted & ~visible, covers, is_lost
                )
    return tuple(planes)


def _hiding_place(
    scene: Scene, layer: Layer, cell: Cells, shown: Planes, guess: Cells, covers: Covers, is_lost: bool
) -> Cells:
    setting, tiling, roles = scene.setting, scene.tiling, scene.setting.roles
    is_player = layer == roles.player
    heading = (
        scene.heading if is_player or _is_pushed(scene, cell, union(shown, roles.player), layer) else None
    )
    ahead = scene.ahead(cell) if heading else 0
    line = tiling.ray(cell, heading) if heading else 0
    options = [(_VANISHING + 3 * (is_player and not is_lost), 0)]
    for kind in range(16):
        verdict = covers.verdict(setting.level, layer, kind)
        is_beneath = verdict is False and covers.is_sure(setting.level, layer, kind)
        has_come = is_player and shown[kind] & ~scene.before[kind] & ahead
        if kind in layer or kind == setting.floor or (is_beneath and not has_come):
            continue
        places = shown[kind] if kind in roles.mobile else shown[kind] & (scene.before[kind] | ahead | cell)
        places &= ~cell if kind in roles.player and not verdict else -1
        is_common = shown[kind].bit_count() > _COMMON
        doubt = _NEW_COVER * (not verdict) * (1 + is_common) + 4 * (kind in roles.walls)
        options += _places(scene, cell, places, ahead, line, guess, doubt)
    return min(options + _places(scene, cell, setting.unread, ahead, line, guess, 0))[1]


def _places(
    scene: Scene, cell: Cells, places: Cells, ahead: Cells, line: Cells, guess: Cells, doubt: float
) -> list[tuple[float, Cells]]:
    def cost(place: Cells) -> float:
        if place in (ahead, cell):
            return 0.5 * (place == cell) * bool(ahead) - 0.2 * bool(place & guess)
        steps = scene.tiling.distance(cell, place)
        return (
            0.4
            if place & guess
            else 0.7 + steps / 20
            if place & line or steps == scene.setting.roles.stride
            else _FAR + steps / 20
        )

    near = (
        places
        if places.bit_count() <= _MOST_PAIRED
        else places & (line | cell | scene.tiling.beside(cell) | guess)
    )
    return [(doubt + cost(place), place) for place in each(near)]


def _is_pushed(scene: Scene, cell: Cells, player_now: Cells, layer: Layer) -> bool:
    if not scene.heading:
        return False
    player, back = union(scene.before, scene.setting.roles.player), (-scene.heading[0], -scene.heading[1])
    row = cell | scene.tiling.ray(cell, back, union(scene.before, layer))
    return bool(scene.tiling.shifted(row, *back) & player) and player_now != player


def _offset(scene: Scene, origin: Cells, end: Cells) -> Offset:
    (x, y), (to_x, to_y) = scene.tiling.place(origin), scene.tiling.place(end)
    return to_x - x, to_y - y


def _paired(scene: Scene, was: Cells, now: Cells, hidden: Cells = 0) -> dict[Cells, Cells]:
    """From each thing's old cell to its new one: all by one shift if they can, or else the nearest first."""
    if was and was.bit_count() == now.bit_count():
        offset = _offset(scene, was, now)
        if scene.tiling.shifted(was, *offset) == now:
            return dict(zip(each(was), each(now)))
    pairs = {cell: cell for cell in each(was & now)}
    old, new = list(each(was & ~now))[:_MOST_PAIRED], list(each(now & ~was))[:_MOST_PAIRED]
    player = union(scene.before, scene.setting.roles.player)
    pushed = scene.ahead(player)

    def cost(pair: tuple[Cells, Cells]) -> float:
        dx, dy = _offset(scene, *pair)
        return (
            abs(dx) + abs(dy) + bool(dx and dy) + 0.4 * bool(pair[0] & hidden) - 0.7 * bool(pair[0] & pushed)
        )

    for origin, end in sorted(((origin, end) for origin in old for end in new), key=cost):
        if origin in old and end in new:
            old.remove(origin)
            new.remove(end)
            line = [origin, *_line(scene, origin, end)]
            # A row of things that all moved looks as if its last had leapt the others.
            is_row = all(pairs.get(cell) == cell for cell in line[1:-1])
            pairs |= dict(pairwise(line)) if is_row else {origin: end}
    return pairs


def _line(scene: Scene, origin: Cells, end: Cells) -> list[Cells]:
    """The cells on a straight way, or else just its end."""
    dx, dy = _offset(scene, origin, end)
    length, stride = abs(dx + dy), scene.setting.roles.stride
    if (dx and dy) or length % stride:
        return [end]
    return [
        scene.tiling.shifted(origin, dx * n // length, dy * n // length)
        for n in range(stride, length + 1, stride)
    ]


def ways(scene: Scene, layer: Layer, after: Planes) -> Iterator[Way]:
    setting, tiling, roles, before = scene.setting, scene.tiling, scene.setting.roles, scene.before
    was, is_player = union(before, layer), layer == roles.player
    pairs, walls = _paired(scene, was, union(after, layer)), union(before, roles.walls)
    special = tiling.every & ~walls & ~before[setting.floor]
    for start in each(was):
        ahead = scene.ahead(start)
        is_led = is_player or _is_pushed(scene, start, union(after, roles.player), layer)
        end = pairs.get(start, ahead if is_led and ahead & (~walls if is_player else special) else start)
        dx, dy = _offset(scene, start, end)
        forward = dx * scene.heading[0] + dy * scene.heading[1] if scene.heading else 0
        led = start
        if (
            is_led
            and end != start
            and ahead & ~walls
            and (forward > 0 or (ahead & special and abs(dx) + abs(dy) > roles.stride))
        ):
            led = ahead
        elif is_player and (
            abs(dx) + abs(dy) == roles.stride
            or not ahead
            or forward > 0
            or _is_leap(scene, layer, start, end)
        ):
            led = end
        line = _line(scene, led, end)
        yield Way(start, led, (end,) if len(line) > 1 and _is_leap(scene, layer, led, end) else tuple(line))


def _is_leap(scene: Scene, layer: Layer, origin: Cells, end: Cells) -> bool:
    """A long move with a better explanation than a slide."""
    setting, before, line = scene.setting, scene.before, sum(_line(scene, origin, end)[:-1])
    twins = any(
        before[kind] & origin and before[kind] & end for kind in setting.roles.ground if kind != setting.floor
    )
    kinds = [kind for kind in setting.roles.ground if before[kind] & (line | origin)]
    home = union(setting.start, layer) | scene.click
    across = abs(sum(_offset(scene, origin, end))) + 1 >= min(
        scene.tiling.grid.columns, scene.tiling.grid.rows
    )
    is_wrap = across and scene.heading is None
    is_back = bool(end & home and not (scene.heading and end & scene.tiling.ray(origin, scene.heading)))
    return bool(line & union(before, setting.roles.walls)) or (twins and len(kinds) > 1) or is_back or is_wrap
