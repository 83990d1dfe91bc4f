"""What each kind of cell does when the player meets it, with a short guard where it does two things."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from playproof._learn import spelling
from playproof._learn.walk.meetings import ACTION_KEY, OFF_GRID, Meeting, attempts_of
from playproof._learn.walk.sight import Sight, commonest
from playproof._learn.walk.steering import HEADING_NAMES

TOGGLED = "state.toggled"
_MOSTLY = 0.8


class Proviso(NamedTuple):
    """A guard on the cells and the action. `test` is its text, with `{cells}` for the cells."""

    clause: str
    test: str
    holds: Callable[[Meeting], bool]


class Trigger(NamedTuple):
    """What sets off a recolouring. `subject` is the colour entered or bumped, or the key pressed."""

    event: Literal["any", "enter", "last", "bump", "key"]
    subject: int = 0


@dataclass
class Habits:
    """A kind in `open` or `deadly` with the proviso None is always so. `pushed` may be carried instead."""

    met: set[int] = field(default_factory=set)
    passages: set[int] = field(default_factory=set)
    open: dict[int, Proviso | None] = field(default_factory=dict)
    deadly: dict[int, Proviso | None] = field(default_factory=dict)
    hides: set[int] = field(default_factory=set)
    pushed: set[int] = field(default_factory=set)
    stops_things: set[int] = field(default_factory=set)
    swallows: dict[int, int] = field(default_factory=dict)
    becomes: dict[int, int] = field(default_factory=dict)
    slippery: set[int] = field(default_factory=set)
    springs: dict[int, int] = field(default_factory=dict)
    sends_home: set[int] = field(default_factory=set)
    lives: int = 0
    dies_at_home: bool = False
    portals: set[int] = field(default_factory=set)
    exits: dict[int, dict[int, int]] = field(default_factory=dict)
    recolourings: dict[Trigger, dict[int, int]] = field(default_factory=dict)
    restless: set[int] = field(default_factory=set)
    start: int = 0
    carries: bool = False
    dies_in_place: bool = False
    turns: bool = False
    blasted: set[int] = field(default_factory=set)

    @property
    def has_toggle(self) -> bool:
        """Some guard needs hidden state, which the action key flips."""
        return any(
            proviso and TOGGLED in proviso.test for proviso in (*self.open.values(), *self.deadly.values())
        )

    @property
    def throws(self) -> bool:
        """Some moves do not end on the cell ahead."""
        return bool(self.slippery or self.springs or self.portals or self.sends_home)

    @property
    def writes_cells(self) -> bool:
        return bool(self.becomes or self.swallows or self.recolourings or self.turns or self.blasted)


def habits_of(meetings: list[Meeting], sight: Sight, creatures: set[int], known: Habits) -> Habits:
    """`known` has what the other mechanisms have already found."""
    habits = deepcopy(known)
    steps = [meeting for meeting in meetings if meeting.heading]
    if sight.stride > 1:
        habits.passages = {m.passage for m in steps if m.moved and not m.killed and m.travelled == 1}
        steps = [meeting for meeting in steps if meeting.passage in habits.passages]
    by_kind: dict[int, list[Meeting]] = defaultdict(list)
    for meeting in steps:
        by_kind[meeting.kind].append(meeting)
    by_kind.pop(OFF_GRID, None)
    habits.met = set(by_kind)
    habits.restless = _restless(meetings, sight)
    by_kind = defaultdict(list, {kind: own for kind, own in by_kind.items() if kind not in creatures})
    _learn_pushing(habits, by_kind, sight)
    for kind, own in sorted(by_kind.items()):
        if kind not in habits.pushed:
            _learn_entering(habits, kind, [m for m in own if not _caught(m, creatures)], sight)
    habits.open[sight.floor] = None
    habits.deadly.pop(sight.floor, None)
    for kind in habits.open:
        _learn_landing(habits, kind, by_kind[kind])
        if kind != sight.floor and any(
            m.after.hidden and m.after.cells[m.after.player] == kind for m in by_kind[kind]
        ):
            habits.hides.add(kind)
    _learn_lives(habits, meetings)
    deaths = [m for m in steps if m.killed and m.kind in habits.deadly]
    habits.dies_in_place = bool(deaths) and all(m.after.player == m.before.player for m in deaths)
    _learn_traces(habits, meetings, sight)
    _learn_recolourings(habits, meetings, sight, habits.pushed | creatures)
    return habits


def _caught(meeting: Meeting, creatures: set[int]) -> bool:
    return meeting.killed and meeting.after.cells[meeting.ahead] in creatures


def _restless(meetings: list[Meeting], sight: Sight) -> set[int]:
    """The kinds that often change out of the player's reach."""
    stirred: Counter[int] = Counter()
    present: Counter[int] = Counter()
    for meeting in meetings:
        present.update(meeting.counts.keys())
        near = (meeting.ahead, meeting.along(2))
        stirred.update({kind for cell, pair in meeting.changes.items() if cell not in near for kind in pair})
    return {kind for kind, count in stirred.items() if count > max(2, 0.15 * present[kind])} - {sight.floor}


def _learn_pushing(habits: Habits, by_kind: dict[int, list[Meeting]], sight: Sight) -> None:
    for kind, own in by_kind.items():
        entered = [meeting for meeting in own if meeting.travelled == 1 and not meeting.killed]
        shoved = [m for m in entered if m.along(2) in m.changes]
        if (
            kind == sight.floor
            or 2 * len(shoved) <= len(entered)
            or not any(m.changes[m.along(2)][1] == kind for m in shoved)
        ):
            continue
        habits.pushed.add(kind)
        habits.swallows |= {old: new for old, new in (m.changes[m.along(2)] for m in shoved) if new != kind}
        accepted = {meeting.kind_at(meeting.along(2)) for meeting in shoved}
        habits.stops_things |= {m.kind_at(m.along(2)) for m in own if not m.moved} - accepted
    habits.restless -= habits.pushed


def _learn_entering(habits: Habits, kind: int, own: list[Meeting], sight: Sight) -> None:
    entered = [meeting for meeting in own if meeting.moved]
    for table, cases, chosen in (
        (habits.open, own, entered),
        (habits.deadly, entered, [meeting for meeting in entered if meeting.killed]),
    ):
        proviso = _separating(cases, chosen, sight) if 0 < len(chosen) < len(cases) else None
        if proviso or 2 * len(chosen) > len(cases) - (table is habits.open and bool(cases)):
            table[kind] = proviso


def _separating(cases: list[Meeting], chosen: list[Meeting], sight: Sight) -> Proviso | None:
    wanted = set(chosen)
    kinds = sorted({kind for case in cases for kind in case.first.cells} - {sight.floor, *sight.player})
    return next(
        (
            p
            for p in _provisos(kinds, sight, len(cases))
            if all(p.holds(case) == (case in wanted) for case in cases)
        ),
        None,
    )


def _provisos(kinds: list[int], sight: Sight, cases: int) -> Iterator[Proviso]:
    def left(*some: int) -> Iterator[Proviso]:
        words, names = spelling.words(some), [spelling.colour(kind) for kind in some]
        absent = " and ".join(f"{name} not in {{cells}}" for name in names)
        present = " or ".join(f"{name} in {{cells}}" for name in names)
        yield Proviso(f"no {words} cell is left", absent, lambda m: not any(m.counts[kind] for kind in some))
        yield Proviso(
            f"{spelling.a(words)} cell is left",
            f"({present})",
            lambda m: any(m.counts[kind] for kind in some),
        )

    def taken(kind: int) -> Proviso:
        name = spelling.colour(kind)
        test = f"{{cells}}.count({name}) < board.first.count({name})"
        return Proviso(
            f"{spelling.a(spelling.word(kind))} cell has gone",
            test,
            lambda m: m.counts[kind] < m.first.cells.count(kind),
        )

    def going(key: int) -> Iterator[Proviso]:
        way = HEADING_NAMES[sight.headings[key]]
        yield Proviso(f"going {way}", f"action.id == {key}", lambda m: m.trial.action.id == key)
        yield Proviso(f"not going {way}", f"action.id != {key}", lambda m: m.trial.action.id != key)

    yield from (proviso for kind in kinds for proviso in left(kind))
    yield from map(taken, kinds)
    presses = f"action {ACTION_KEY} has been used an"
    yield Proviso(f"{presses} odd number of times", TOGGLED, lambda m: m.toggles % 2 == 1)
    yield Proviso(f"{presses} even number of times", f"not {TOGGLED}", lambda m: m.toggles % 2 == 0)
    yield from (proviso for one in kinds for other in kinds if one < other for proviso in left(one, other))
    yield from (proviso for key in sight.headings if cases > 4 for proviso in going(key))


def _learn_landing(habits: Habits, kind: int, own: list[Meeting]) -> None:
    """Where entering the kind leaves the player, if that is not on it."""
    entered = [m for m in own if m.moved and m.after.player >= 0 and not (m.won or m.killed)]
    thrown = [meeting for meeting in entered if meeting.travelled != 1]
    if 3 * len(thrown) <= len(entered) or kind in habits.restless:
        return
    twins = [m for m in thrown if m.kind_at(m.after.player) == kind and m.counts[kind] <= 8]
    if all(meeting.after.player == meeting.first.player for meeting in thrown) and not twins:
        habits.sends_home.add(kind)
    elif not twins and all(_slid(meeting, kind, habits) for meeting in entered):
        habits.slippery.add(kind)
    elif not twins and (leap := commonest(meeting.travelled for meeting in thrown)):
        habits.springs[kind] = leap
    elif all(meeting.counts[kind] < len(meeting.before.cells) / 4 for meeting in thrown):
        habits.portals.add(kind)
        for meeting in thrown:
            habits.exits.setdefault(meeting.stay.level, {})[meeting.ahead] = meeting.after.player


def _learn_lives(habits: Habits, meetings: list[Meeting]) -> None:
    """A kind that sends the player home, and in the end kills it, takes one of its lives each time."""
    for attempt in attempts_of(meetings) if habits.sends_home else ():
        if (last := attempt[-1]).killed and last.kind in habits.sends_home:
            habits.lives = sum(meeting.kind in habits.sends_home for meeting in attempt)
            habits.dies_at_home = last.after.player == last.first.player
            habits.deadly.pop(last.kind, None)


def _slid(meeting: Meeting, kind: int, habits: Habits) -> bool:
    if not (moves := meeting.travelled):
        return False
    crossed = {meeting.kind_at(meeting.along(n)) for n in range(1, moves)}
    stopped = (
        meeting.kind_at(meeting.along(moves)) != kind
        or meeting.kind_at(meeting.along(moves + 1)) not in habits.open
    )
    return crossed <= {kind} and stopped


def _learn_traces(habits: Habits, meetings: list[Meeting], sight: Sight) -> None:
    """The player hides the cell that it is on, so what it did to the cell shows only when it leaves."""
    traces: dict[int, list[int]] = defaultdict(list)
    starts: list[int] = []
    under: tuple[Meeting, int | None] | None = None
    for meeting in meetings:
        if not under or under[0].stay is not meeting.stay or under[0].position + 1 != meeting.position:
            under = meeting, None
        kind = under[1]
        if meeting.after.player not in (meeting.before.player, OFF_GRID):
            left = meeting.after.cells[meeting.before.player]
            (starts if kind is None else traces[kind]).append(left)
            kind = meeting.kind_at(meeting.after.player)
        under = meeting, kind
    for kind, lefts in sorted(traces.items()):
        if kind in habits.open and (left := commonest(lefts)) != kind and kind not in habits.restless:
            habits.becomes[kind] = left
    if starts and commonest(starts) != habits.becomes.get(sight.floor):
        habits.start = commonest(starts)


def _learn_recolourings(habits: Habits, meetings: list[Meeting], sight: Sight, movers: set[int]) -> None:
    """Every cell of a colour turning another, wherever it is, each time that something happens."""
    sightings = [(m, _wholesale(m, movers, sight)) for m in meetings if not (m.won or m.killed)]
    by_trigger: dict[Trigger, list[tuple[Meeting, dict[int, int]]]] = defaultdict(list)
    for meeting, turned in sightings:
        for trigger in _triggers(meeting):
            by_trigger[trigger].append((meeting, turned))
    explained: set[tuple[Meeting, int]] = set()
    for trigger, cases in sorted(by_trigger.items(), key=lambda item: -len(item[1])):
        votes = Counter(
            pair for m, turned in cases for pair in turned.items() if (m, pair[0]) not in explained
        )
        for (old, new), count in votes.most_common():
            chances = [m for m, _ in cases if _cells_turning(m, old, new, sight)]
            if count >= _MOSTLY * len(chances) and count >= (
                1 if trigger.event != "any" or len(cases) < 3 else min(2, len(chances))
            ):
                habits.recolourings.setdefault(trigger, {}).setdefault(old, new)
                explained |= {(meeting, old) for meeting in chances}


def _triggers(meeting: Meeting) -> Iterator[Trigger]:
    yield Trigger("any")
    if not meeting.heading:
        yield Trigger("key", meeting.trial.action.id)
    elif meeting.kind != OFF_GRID:
        yield Trigger("enter" if meeting.moved else "bump", meeting.kind)
        if meeting.moved and meeting.counts[meeting.kind] == 1:
            yield Trigger("last", meeting.kind)


def _wholesale(meeting: Meeting, movers: set[int], sight: Sight) -> dict[int, int]:
    pairs = {pair for pair in meeting.changes.values() if movers.isdisjoint(pair)}
    return {
        old: new
        for old, new in sorted(pairs)
        if (cells := _cells_turning(meeting, old, new, sight))
        and all(meeting.after.cells[n] == new for n in cells)
        and (new != sight.floor or meeting.after.cells.count(old) == 0)
    }


def _cells_turning(meeting: Meeting, old: int, new: int, sight: Sight) -> list[int]:
    """Floor turns only where the level opened with the new colour, as when a door shuts again."""
    if not meeting.counts[old]:
        return []
    own = (meeting.before.player, meeting.after.player)
    return [
        cell
        for cell, (kind, first) in enumerate(zip(meeting.before.cells, meeting.first.cells))
        if kind == old and cell not in own and (old != sight.floor or first == new)
    ]
