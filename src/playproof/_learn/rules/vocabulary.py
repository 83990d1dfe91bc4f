"""Every atom, register and effect that rules and goals may use, each with its price."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product

from playproof._learn.rules import checks, effects, terms
from playproof._learn.rules.checks import AtLeast, Equals, KeyIs, Phase, Some
from playproof._learn.rules.frames import (
    ByFacing,
    ByKey,
    ByLastKey,
    ByMirroredKey,
    Frame,
    Heads,
    OnScreen,
    Reaches,
    Sees,
    Towards,
)
from playproof._learn.rules.guards import Atom
from playproof._learn.rules.hints import Misfit, PointedAt
from playproof._learn.rules.registers import (
    LONGEST_TIMER,
    Facing,
    LastKey,
    Register,
    Remembered,
    Streak,
    Tally,
    Timer,
)
from playproof._learn.rules.terms import (
    Anywhere,
    AtStart,
    Before,
    Both,
    Clicked,
    InLine,
    Kinds,
    Near,
    Open,
    Term,
)
from playproof._learn.seeing.cells import WAYS
from playproof._learn.seeing.roles import ARROWS, KindRoles, Layer
from playproof._record.steps import CLICK_ID

type Priced[T] = Iterator[tuple[T, float]]

ACTIONS = Tally("actions", KeyIs(()), is_clock=True)

_ALONG = {(1, 0): 1.0, (-1, 0): 1.2, (2, 0): 1.6, (-2, 0): 2.4, (3, 0): 2.8, (0, 1): 2.8, (0, -1): 2.8}
_MOVES = {(1, 0): 0, (-1, 0): 1, (0, -1): 1.5, (0, 1): 1.5, (2, 0): 0.5, (-2, 0): 1.5}
_DIAGONALS = tuple(product((-1, 1), (-1, 1)))
_FURTHER = tuple(pair for pair in product(range(-2, 3), range(-2, 3)) if 2 in map(abs, pair))
_LINES = (WAYS, WAYS[:2], WAYS[2:], *((way,) for way in WAYS))
_MIRRORS = ((True, False), (False, True), (True, True))
_NEVER = 99.0


def _atom(term: Term, price: float) -> Atom:
    return Atom(term, price, price + 0.1)


@dataclass(frozen=True)
class Vocabulary:
    """`kinds` is the ground seen so far, `floors` its plain part, `inks` the colours of marks, `dots` of
    dots.
    """

    roles: KindRoles
    kinds: tuple[int, ...]
    floors: tuple[int, ...]
    inks: tuple[int, ...]
    dots: tuple[int, ...]
    backdrops: tuple[int, ...]
    has_frames: bool
    offered: tuple[int, ...]

    @cached_property
    def tallies(self) -> list[tuple[Tally, float]]:
        found = [(ACTIONS, 0.0)]
        found += [(Tally(f"key_{key}_presses", KeyIs((key,))), 0) for key in (5,) if key in self.offered]
        if self._clicks:
            found += [(Tally("clicks", KeyIs((CLICK_ID,)), is_clock=True), 0.3)]
        if player := self.roles.player:
            found += [(Tally("moves", Some(self._arrived), is_clock=True), 0.2)]
            found += [(Tally("arrow_presses", KeyIs(ARROWS), is_clock=True), 0.4)] * (
                len(self.offered) > len(ARROWS)
            )
            found += [(Tally("bumps", checks.Numbers(Both(Kinds(player), Before(player)), 1)), 1)]
            off_edge = Both(
                Both(Before(player), Kinds(player), False), Sees(Anywhere(), ByKey(), (1, 0)), False
            )
            found += [(Tally("moves_over_an_edge", Some(off_edge)), 0.6)]
            for kind in self._special:
                found += [(Tally("steps_onto_{}", Some(Both(self._arrived, Before((kind,)))), kind), 0.3)]
            for ink in self.inks[:4]:
                event = Some(Both(self._arrived, terms.Marked(ink)))
                found += [(Tally("steps_onto_{}_marks", event, ink), 0.5)]
        found += [(replace(ACTIONS, label="actions_with_the_reset", counts_resets=True), 0.25)]
        return found + [(replace(tally, lasts=True), price + 0.8) for tally, price in found[:2] if not price]

    @cached_property
    def counting_resets(self) -> list[str]:
        return [tally.key for tally, _ in self.tallies if tally.counts_resets]

    @cached_property
    def lasting(self) -> list[str]:
        return [tally.key for tally, _ in self.tallies if tally.lasts]

    @cached_property
    def registers(self) -> list[Register]:
        tallies = [tally for tally, _ in self.tallies]
        facings = [one for layer in self.roles.things for one in self.facing(layer).facings]
        aims = self.facing(self.roles.player, by_key=True).facings if self.roles.player else ()
        timers = [
            kind(tally)
            for kind in (Timer, Streak)
            for tally in tallies[1:]
            if not (tally.lasts or tally.counts_resets)
        ]
        return [*tallies, *timers, LastKey(False), LastKey(True), *self._memories, *facings, *aims]

    def facing(self, layer: Layer, by_key: bool = False) -> ByFacing:
        return ByFacing(tuple(Facing(layer, way, by_key) for way in WAYS))

    @cached_property
    def atoms(self) -> list[Atom]:
        """For the guards of rules."""
        priced = [*self._of_ground(), *self._of_actors(), *self._of_step(), *self._of_registers()]
        return [_atom(term, price) for term, price in priced]

    @cached_property
    def goal_atoms(self) -> list[Atom]:
        """Checks of a state alone. Goals mostly ask that the player be somewhere, or that something
        be gone.
        """
        counts = [(term, price) for term, price in self._of_registers() if isinstance(term, AtLeast | Phase)]
        found = [Atom(term, price + 1.2, price + 3) for term, price in counts if isinstance(term, AtLeast)]
        found += [
            _atom(term, price + 2) for term, price in counts if isinstance(term, Phase) and term.period == 2
        ]
        found += [Atom(Equals(LastKey(False), key), 1.5, _NEVER) for key in (5,) if key in self.offered]
        ground = [(Kinds((kind,)), 0.6 * (kind in self.floors)) for kind in self.kinds]
        places = [*ground, *((terms.Marked(ink), 0.3) for ink in self.inks)]
        for layer in self.roles.things:
            thing, is_player = Kinds(layer), layer == self.roles.player
            found += [
                Atom(Some(thing), 3, 1.2 + 2 * is_player),
                Atom(Some(Both(thing, AtStart(layer))), 2.2, 4),
            ]
            others = [(Kinds(other), 0.5) for other in self.roles.things if other != layer]
            for place, price in [*places, *others, *((AtStart((kind,)), 0.8) for kind in self._special)]:
                found += [Atom(Some(Both(thing, place)), (1 if is_player else 1.5) + price, 3.5 + price)]
                found += [Atom(Some(Both(thing, place, False)), 4 + price, 1.3 + price)]
                found += [Atom(Some(Both(place, thing, False)), 4 + price, 1.2 + price + 0.3 * is_player)]
                found += [Atom(Some(Both(thing, Near(place, 1))), 2.4 + price, 4 + price)]
            if is_player:
                faced = Reaches(thing, ByLastKey(LastKey(True)), (1, 0))
                found += [Atom(Some(Both(faced, place)), 2.6 + price, _NEVER) for place, price in ground]
                for place, price in [(Open(False), 0.4), *ground]:
                    rest = Both(Both(place, self._memories[0], False), thing, False)
                    found += [Atom(Some(rest), _NEVER, 1.9 + price)]
            found += [
                Atom(checks.Numbers(thing, n), 3 + n / 4, _NEVER)
                for n in (1, 2, 3)
                if n == 1 or not is_player
            ]
        for one, price in ground:
            found += [Atom(Some(one), 2.5 + price, 1.1 + price)]
            found += [Atom(checks.Numbers(one, n), 3.2 + n / 4, _NEVER) for n in (1, 2, 3, 4)]
            found += [Atom(Some(Both(one, Near(one, 1))), _NEVER, 3)]
            found += [
                Atom(Some(Both(one, terms.Mirrored(one, *axes), False)), _NEVER, 2.2) for axes in _MIRRORS
            ]
            found += [Atom(Some(Both(one, terms.Joined(terms.Foremost(one), one), False)), 4, 3)]
            for place, more in places[len(ground) :] + [(AtStart((kind,)), 0.3) for kind in self.kinds]:
                found += [Atom(Some(Both(place, one, False)), 4 + more, 1.3 + more + price)]
                found += [Atom(Some(Both(one, place, False)), 4 + more, 2 + more + price)]
        return found + [*self._connections(), *self._hints()]

    @cached_property
    def loss_atoms(self) -> list[Atom]:
        """Checks of a step's end."""
        found = [_atom(term, price) for term, price in (*self._of_step(), *self._of_registers())]
        for layer in self.roles.things:
            thing, price = Kinds(layer), 1.0 + 0.6 * (layer != self.roles.player)
            found += [Atom(Some(thing), 3, price)]
            for other in [*self.roles.things, *((kind,) for kind in self.kinds)]:
                ways: list[tuple[Term, float]] = [(Near(Kinds(other), 1), 1.2), (Before(other), 0.2)]
                ways += [(Kinds(other), 0), (Near(Kinds(other), 0), 1.8)] * (other != layer)
                if other in self.roles.things and other != layer:
                    ways += [(Near(Kinds(other), 2), 2), (InLine(Kinds(other), WAYS, True), 2)]
                found += [_atom(Some(Both(thing, way)), price + more) for way, more in ways]
            found += [_atom(Some(Both(thing, one)), price + 0.8) for one in self._memories]
            found += [_atom(Some(Both(thing, terms.Zone(shape))), price + 2) for shape in terms.Zone.SHAPES]
        if player := self.roles.player:
            tried = Reaches(Before(player), ByKey(), (self.roles.stride, 0))
            others = [*self.roles.things[1:], *((kind,) for kind in self.kinds)]
            found += [_atom(Some(Both(tried, Before(other))), 1.4) for other in others]
            found += [_atom(Some(tried), 1.5), *(_atom(Some(Both(tried, one)), 2) for one in self._memories)]
            found += [_atom(Some(Both(self._arrived, one)), 2) for one in self._memories]
        for kind, second in permutations(self._special, 2):
            found += [_atom(Some(Both(Kinds((kind,)), AtStart((second,)))), 2.5)]
            found += [_atom(Some(Both(Kinds((kind,)), Near(Kinds((second,)), 1))), 3)]
        return found

    def motions(self, layer: Layer) -> Priced[effects.Motion]:
        stride = self.roles.stride
        for frame, price in self._frames(layer):
            for (forward, right), more in _MOVES.items():
                yield effects.Shift(frame, (forward * stride, right * stride)), price + more
            yield effects.Wrap(frame, (1, 0)), price + 0.5
        for way in WAYS:
            yield from ((effect(OnScreen(), way), 0.8) for effect in (effects.Shift, effects.Wrap))
        ends = [*(Kinds((kind,)) for kind in self._special), AtStart(layer), *self._memories]
        ends += [Before(other) for other in self.roles.things if other != layer] + [Clicked()] * self._clicks
        ends += [terms.Mirrored(Kinds(other), *axes) for other in self.roles.things for axes in _MIRRORS]
        yield from ((effects.Jump(layer, end), 1.2) for end in ends)

    def changes(self, layer: Layer) -> Priced[effects.Effect]:
        if layer != self.roles.ground:
            yield from ((effects.Become(kind), 0) for kind in (None, *layer))
            return
        yield from ((effects.Become(kind), 0) for kind in self.kinds)
        yield from ((effects.CopyBeside(OnScreen(), way), 1.5) for way in WAYS)
        yield from ((effects.CopyBeside(ByKey(), way), 1.5) for way in WAYS[2:])
        yield from (
            ((effects.CopyFrom(one), 1.5) for one in [Clicked(), self._memories[-1]][: 2 * self._clicks])
            if self._clicks
            else ()
        )

    @cached_property
    def _clicks(self) -> bool:
        return CLICK_ID in self.offered

    @cached_property
    def _special(self) -> list[int]:
        return [kind for kind in self.kinds if kind not in self.floors]

    @cached_property
    def _arrived(self) -> Term:
        return Both(Kinds(self.roles.player), Before(self.roles.player), False)

    @cached_property
    def _memories(self) -> list[Remembered]:
        found = []
        if player := self.roles.player:
            left = Both(Before(player), Kinds(player), False)
            found += [Remembered("trodden_cells", left, True), Remembered("cell_last_left", left)]
            found += [Remembered("last_special_cell", Both(self._arrived, Before(self.floors), False))]
        if self._clicks:
            found += [
                Remembered("clicked_cells", Clicked(), True),
                Remembered("last_clicked_cell", Clicked()),
            ]
        return found

    def _frames(self, layer: Layer) -> Priced[Frame]:
        player = self.roles.player
        yield ByKey(), 0 if player else 1
        yield from ((ByMirroredKey(across), 0.9) for across in (True, False) if player)
        yield self.facing(layer), 1.2 + 0.5 * (layer == player)
        if layer == player:
            yield ByLastKey(LastKey(True)), 1.5
        for target in [Kinds(player)] * (bool(player) and layer != player) + [Clicked()] * self._clicks:
            yield from ((Towards(target, "across"), 0.5), (Towards(target, "down"), 0.5))
            yield from ((Towards(target, "further across"), 0.9), (Towards(target, "further down"), 0.95))

    def _of_ground(self) -> Priced[Term]:
        """What lies at a cell or near it."""
        planes: list[tuple[Term, float]] = [(Kinds((kind,)), 0.1) for kind in self.kinds]
        planes += [(Kinds(layer), 0) for layer in self.roles.things] + [(Anywhere(), 0.2)]
        planes += [(Open(False), -0.35), (Open(True), -0.3)][: min(len(self.roles.things), 2)]
        planes += [(one, 1.2) for one in self._memories] + [(terms.Marked(ink), 1) for ink in self.inks]
        frames = dict(frame for layer in self.roles.things for frame in self._frames(layer))
        frames.pop(ByKey(), None)
        for plane, price in planes:
            yield from (
                (plane, 0.8 + abs(price)),
                (Near(plane, 1), 1.6 + price),
                (Near(plane, 0), 2.4 + price),
            )
            yield from ((Sees(plane, OnScreen(), way), 1.9 + price) for way in WAYS)
            if self.roles.player:
                yield from ((Sees(plane, ByKey(), way), more + price) for way, more in _ALONG.items())
            yield from (
                (Sees(plane, frame, (1, 0)), 1.2 + more / 2 + price) for frame, more in frames.items()
            )
        for frame in (frame for frame in frames if isinstance(frame, ByFacing)):
            yield from ((Sees(Open(True), frame, way), 2) for way in WAYS[:3])
            for n in (2, 3, 4):
                yield Sees(Kinds(self.roles.things[0]), frame, (n, 0)), 1.6 if n == self.roles.stride else 2.2
        yield from ((Heads(frame, way), 2.2) for frame in frames for way in WAYS)
        yield from ((AtStart((kind,)), 1.8) for kind in self.kinds)
        yield from ((terms.Backdrop(colour), 0.7) for colour in self.backdrops)
        yield from ((terms.Zone(shape), 3) for shape in terms.Zone.SHAPES)

    def _of_actors(self) -> Priced[Term]:
        """Where a cell lies from the click and from things."""
        actors: list[Term] = [Clicked()] * self._clicks + [Kinds(layer) for layer in self.roles.things]
        for layer in self.roles.things:
            yield from (
                (Before(layer), 1),
                (AtStart(layer), 2),
                *((Near(Before(layer), n), 1.8 + n / 5) for n in (1, 2, 3, 4)),
            )
            yield from (
                (Both(Before(layer), Kinds(layer), False), 1.1),
                (Both(Kinds(layer), Before(layer), False), 1.1),
            )
            yield Sees(Before(layer), ByKey(), (-1, 0)), 1.4
        if self._clicks:
            yield from ((Clicked(), 0.6), (Near(Clicked(), 1), 1), (Near(Clicked(), 0), 1.4))
            yield from ((Sees(Clicked(), OnScreen(), way), 1.9) for way in WAYS)
            yield from ((Sees(Clicked(), OnScreen(), way), 2.8) for way in _FURTHER)
            yield from ((terms.Joined(Clicked(), Kinds((kind,))), 2.4) for kind in self.kinds)
            yield from ((PointedAt(Clicked(), ink), 1.2) for ink in self.dots)
        for actor in actors:
            yield from ((Near(actor, reach), 2 + reach / 4) for reach in (2, 3, 4))
            yield from ((Sees(actor, OnScreen(), way), 2.4) for way in _DIAGONALS)
            yield from ((InLine(actor, ways), 2.6 - len(ways) / 10) for ways in _LINES)
            yield from (
                (InLine(actor, WAYS, True), 2.5),
                *((terms.Mirrored(actor, *axes), 2.6) for axes in _MIRRORS),
            )
        for axes in _MIRRORS[:2] if len(self.roles.things) > 1 else ():
            yield Sees(terms.Mirrored(Open(False), *axes), ByKey(), (1, 0)), 1.6
        if self.roles.player:
            yield Reaches(Kinds(self.roles.player), ByLastKey(LastKey(True)), (1, 0)), 1.9

    def _of_step(self) -> Priced[Term]:
        """Checks of the action, and of what it touched."""
        yield from ((KeyIs((key,)), 2 if key in ARROWS else 1) for key in self.offered)
        yield from ((KeyIs(ARROWS), 1), *((checks.OnLevel(level), 5) for level in range(1, 10)))
        player = self.roles.player
        for kind in self.kinds:
            one = Kinds((kind,))
            yield Some(one), 1.8
            if self._clicks:
                yield Some(Both(Clicked(), Before((kind,)))), 1.4
            if player and kind not in self.floors:
                yield Some(Both(one, Kinds(player), False)), 1.7
                yield from (
                    (Some(Both(Kinds(player), one)), 1.5),
                    (Some(Both(Kinds(player), Near(one, 1))), 2.4),
                )
                yield Some(Both(self._arrived, Before((kind,)))), 1.6
                yield Some(Both(Reaches(Before(player), ByKey(), (1, 0)), one)), 2.2
                yield Some(Both(self._memories[2], AtStart((kind,)))), 2.4
                yield Some(Both(Both(one, self._memories[0], False), Kinds(player), False)), 2.5
                for layer in self.roles.things[1:]:
                    yield from (
                        (Some(Both(Kinds(layer), one)), 2),
                        (Some(Both(one, Kinds(layer), False)), 2.2),
                    )
        for layer in self.roles.things:
            yield from ((Some(Both(Kinds(layer), Before(layer), False)), 1.3), (Some(Kinds(layer)), 2.2))
            yield Some(Both(Kinds(layer), Sees(Open(False), ByKey(), (1, 0)), False)), 2
            yield from ((Some(Both(Kinds(layer), terms.Zone(half))), 3.2) for half in ("left", "upper"))
            yield from ((Some(Kinds((kind,))), 2) for kind in layer if len(layer) > 1)
        if self._clicks:
            yield from ((Some(Both(Clicked(), Near(self._memories[-1], 1))), 2.4), (Some(Clicked()), 1.5))
            yield from ((Some(Both(self._memories[-1], Kinds((kind,)))), 2.4) for kind in self.kinds)
            yield from ((Some(Both(Clicked(), Near(Kinds((kind,)), 1))), 2.2) for kind in self.kinds)

    def _of_registers(self) -> Priced[Term]:
        yield from ((checks.Repeats(LastKey(False)), 2.4), (Equals(LastKey(False), 5), 2.4))
        for tally, price in self.tallies:
            is_clock = tally.is_clock
            for period in range(2, 9 if is_clock else 5):
                cost = price + 2.2 + 0.5 * is_clock + period / 4
                yield from (
                    (Phase(tally, period, n, n), cost + 0.6 * (0 < n < period - 1)) for n in range(period)
                )
                if is_clock:
                    yield Phase(tally, 2 * period, 0, period - 1), cost + 0.8
                    yield Phase(tally, 2 * period, period - 1, 2 * period - 2), cost + 1
            if tally.lasts or tally.counts_resets:
                continue
            yield from ((AtLeast(tally, n), price + 1.4 + n / 2 + 1.5 * is_clock) for n in range(1, 5))
            if tally != ACTIONS:
                yield from (
                    (AtLeast(Timer(tally), n), price + 3.6 - n / 20) for n in range(1, LONGEST_TIMER + 1)
                )
                yield from ((AtLeast(Streak(tally), n), price + 3.4 + n / 5) for n in range(2, 6))

    def _connections(self) -> Iterator[Atom]:
        ends = [*self._special[:7], *self.roles.player[:1]]
        for first, second in product(ends, repeat=2):
            for through in self.kinds if first <= second else ():
                start = Kinds((first,)) if first < second else terms.Foremost(Kinds((first,)))
                reach = terms.Joined(start, Kinds(tuple(sorted({through, second}))))
                if through not in (first, second):
                    yield Atom(Some(Both(Kinds((second,)), reach, False)), 3.5, 2.6)

    def _hints(self) -> Iterator[Atom]:
        for ink, is_same in [*product(self.dots, (True, False)), *[(None, True)] * self.has_frames]:
            yield Atom(Some(Misfit(ink, is_same)), _NEVER, 0.9 + 0.05 * (not is_same))
