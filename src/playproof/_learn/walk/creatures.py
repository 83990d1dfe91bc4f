"""Finds the kinds that move by themselves, and for each the gait that best retraces the record."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from enum import Enum
from itertools import product

from playproof._language.model import picture_of
from playproof._learn.values import Value
from playproof._learn.walk.beats import Beat, beat_of, trail_of
from playproof._learn.walk.gaits import BEAT, GAITS, Gait
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.meetings import Meeting, attempts_of
from playproof._learn.walk.sight import Sight, View
from playproof._learn.walk.steering import USUAL_HEADINGS, Heading
from playproof.model import cell_box, facing, steps_apart

_MOST_OF_A_KIND = 16
_MOVES_PER_ATTEMPT = 32
_RARE = 6
_NEAR = 2
_ATTEMPTS = 12
_GOOD_ENOUGH = 0.8


class Cue(Enum):
    """What gives creatures their turn."""

    MOVE = "the player moves"
    ARROW = "an arrow key is pressed"
    ANY = "any action is taken"

    def given(self, meeting: Meeting) -> bool:
        return self is Cue.ANY or (bool(meeting.heading) and (self is Cue.ARROW or meeting.moved))


class Contact(Enum):
    """What comes of walking into a creature."""

    BLOCKS = "blocks"
    DIES = "dies"
    KILLS = "kills"
    PASSES = "passes"
    SNATCHED = "is taken from the next cell"


@dataclass(frozen=True)
class Species:
    """`headings` gives, by level and cell, the first heading of each creature whose look does not show it.

    `beats` likewise gives the moves that each creature repeats, if that is its gait.
    """

    kind: int
    gait: Gait
    cue: Cue
    contact: Contact
    catches: bool
    headings: dict[int, dict[int, Heading]]
    beats: dict[int, dict[int, Beat]]


def free_kinds(habits: Habits, kinds: set[int]) -> set[int]:
    """Creatures are presumed to go wherever the player can."""
    return {*habits.open, *habits.passages, *kinds} - {-1}


def species_of(meetings: list[Meeting], sight: Sight, habits: Habits) -> list[Species]:
    arrivals = {
        new
        for meeting in meetings
        for cell, new in meeting.arrivals.items()
        if 0 < meeting.first.cells.count(new) <= _MOST_OF_A_KIND
        and (meeting.counts[new] >= meeting.after.cells.count(new) or cell == meeting.ahead)
    }
    kinds = arrivals - habits.pushed - {sight.floor, *(meeting.kind for meeting in meetings if meeting.won)}
    attempts = [attempt[:_MOVES_PER_ATTEMPT] for attempt in attempts_of(meetings)]
    free = free_kinds(habits, kinds)
    found = (_fitted(k, attempts, sight, free | entered({k}, meetings) - habits.met) for k in sorted(kinds))
    return [species for species in found if species]


def entered(kinds: set[int], meetings: list[Meeting]) -> set[int]:
    """The kinds that these were seen to take the place of."""
    return {m.before.cells[cell] for m in meetings for cell, new in m.arrivals.items() if new in kinds}


def _fitted(kind: int, attempts: list[list[Meeting]], sight: Sight, free: set[int]) -> Species | None:
    own = [attempt for attempt in attempts if kind in attempt[0].first.cells]
    own = own[: _ATTEMPTS // 2] + own[_ATTEMPTS // 2 :][-_ATTEMPTS // 2 :]
    met = [meeting for attempt in attempts for meeting in attempt if meeting.kind == kind]
    contact = Contact.SNATCHED if sight.stride == 1 and _is_snatched(kind, own) else _contact(kind, met)
    trace = _Retracing(kind, own, sight, free, contact)
    scores = {(gait, cue): trace.score(gait, cue) for gait, cue in product(GAITS, Cue)}
    (gait, cue), (right, headings) = max(scores.items(), key=lambda item: item[1][0])
    still = trace.score(None, Cue.ANY)[0]
    if right <= still or right < _GOOD_ENOUGH * trace.total:
        return None
    caught = [
        meeting.killed
        for attempt in own
        for meeting in attempt
        if meeting.kind != kind
        and meeting.moved
        and meeting.ahead >= 0
        and meeting.after.cells[meeting.ahead] == kind
    ]
    catches = (
        all(caught) and (bool(caught) or contact not in (Contact.BLOCKS, Contact.SNATCHED)) and gait.hostile
    )
    return Species(
        kind,
        gait,
        cue,
        contact,
        catches,
        headings,
        trace.beats(cue) if gait is BEAT else {},
    )


def _is_snatched(kind: int, attempts: list[list[Meeting]]) -> bool:
    """Some went for good on a move that ended near them, and no move ended with one beside the player."""
    moves = [m for attempt in attempts for m in attempt if m.moved and m.after.player >= 0 and not m.killed]
    if any(_nearest(kind, meeting, meeting.after) == 1 for meeting in moves):
        return False
    return any(
        _nearest(kind, meeting, meeting.before) <= _NEAR
        and all(later.after.cells.count(kind) < meeting.counts[kind] for later in attempt[done:])
        for attempt in attempts
        for done, meeting in enumerate(attempt[:-1])
        if meeting in moves
    )


def _nearest(kind: int, meeting: Meeting, view: View) -> float:
    """The steps from where the player ended up to the nearest other cell of a kind."""
    cells = (cell for cell, shown in enumerate(view.cells) if shown == kind and cell != meeting.after.player)
    return min(
        (steps_apart(meeting.grid, meeting.after.player, cell) for cell in cells), default=float("inf")
    )


def _contact(kind: int, met: list[Meeting]) -> Contact:
    """Until it is tried, walking into a creature is presumed to be the end of it."""
    survived = [meeting for meeting in met if meeting.moved and not meeting.killed]
    if survived:
        fewer = [m for m in survived if m.after.cells.count(kind) < m.counts[kind]]
        return Contact.DIES if 2 * len(fewer) > len(survived) else Contact.PASSES
    if any(not meeting.moved for meeting in met):
        return Contact.BLOCKS
    return Contact.KILLS if sum(meeting.killed for meeting in met) > 1 else Contact.DIES


class _Retracing:
    """Runs each creature of a kind alone beside the player's recorded moves, and counts where it shows up."""

    def __init__(
        self, kind: int, attempts: list[list[Meeting]], sight: Sight, free: set[int], contact: Contact
    ) -> None:
        self._kind, self._contact = kind, contact
        self._by_level: dict[int, list[list[Meeting]]] = defaultdict(list)
        for attempt in attempts:
            self._by_level[attempt[0].stay.level].append(attempt)
        self._starts = {level: list(self._read(found[0][0])) for level, found in self._by_level.items()}
        self._mazes = {
            level: (
                astuple(first.grid),
                sight.stride,
                tuple(k in free or n == first.first.player for n, k in enumerate(first.first.cells)),
            )
            for level, ((first, *_), *_) in self._by_level.items()
        }
        self.total = sum(len(self._starts[attempt[0].stay.level]) * len(attempt) for attempt in attempts)

    def score(self, gait: Gait | None, cue: Cue) -> tuple[int, dict[int, dict[int, Heading]]]:
        right, headings = 0, defaultdict[int, dict[int, Heading]](dict)
        beats = self.beats(cue) if gait is BEAT else {}
        for level, starts in self._starts.items():
            for cell, shown in starts:
                if beats and cell not in beats.get(level, {}):
                    # Its beat has not come round yet, which is no reason to doubt that it has one.
                    right += sum(map(len, self._by_level[level])) * 3 // 4
                    continue
                beat = beats[level][cell] if beats else ()
                hidden = shown == (0, 0) and gait and gait.has_heading
                ways = USUAL_HEADINGS.values() if hidden else [shown]
                scores = {way: self._follow(level, (cell, self._kind, *way, beat), gait, cue) for way in ways}
                right += max(scores.values())
                if hidden:
                    headings[level][cell] = max(scores, key=scores.__getitem__)
        return right, dict(headings)

    def beats(self, cue: Cue) -> dict[int, dict[int, Beat]]:
        found: dict[int, dict[int, Beat]] = defaultdict(dict)
        for level, starts in self._starts.items():
            turns = [
                [meeting for meeting in attempt if cue.given(meeting)] for attempt in self._by_level[level]
            ]
            for cell, _ in starts:
                if beat := beat_of(max((trail_of(self._kind, cell, each) for each in turns), key=len)):
                    found[level][cell] = beat
        return dict(found)

    def _read(self, meeting: Meeting) -> Iterator[tuple[int, Heading]]:
        for cell, kind in enumerate(meeting.first.cells):
            if kind == self._kind and cell != meeting.first.player:
                yield cell, facing(picture_of(meeting.stay.opening), cell_box(meeting.grid, cell))

    def _follow(self, level: int, first: Value, gait: Gait | None, cue: Cue) -> int:
        right, run, maze = 0, gait and gait.run, self._mazes[level]
        for attempt in self._by_level[level]:
            creature = first
            for done, meeting in enumerate(attempt):
                player = meeting.ahead if meeting.after.player < 0 else meeting.after.player
                if self._contact == Contact.DIES and creature[0] == player and meeting.moved:
                    right += len(attempt) - done
                    break
                if run and cue.given(meeting):
                    creature = run(maze, creature, player, *(meeting.heading or (0, 0)))
                shown = meeting.after.cells[creature[0]]
                beside = meeting.moved and steps_apart(meeting.grid, player, creature[0]) == 1
                if self._contact == Contact.SNATCHED and beside and creature != first:
                    right += len(attempt) - done
                    break
                # Anything rare may be hiding the creature.
                if shown != self._kind and meeting.counts[shown] > _RARE:
                    break
                right += 1
        return right
