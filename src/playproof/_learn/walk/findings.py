"""All that induction has found out about a player on a grid, before any of it is written down."""

from dataclasses import dataclass, replace
from functools import cached_property

from playproof._learn.evidence import Evidence
from playproof._learn.walk.carrying import Load, load_of, unladen
from playproof._learn.walk.creatures import Species, entered, species_of
from playproof._learn.walk.fuses import Fuse, fuse_of, seeing_stages, stages_of
from playproof._learn.walk.habits import Habits, habits_of
from playproof._learn.walk.meetings import ACTION_KEY, OFF_GRID, Meeting, meetings_of
from playproof._learn.walk.sight import Sight
from playproof._learn.walk.steering import USUAL_HEADINGS
from playproof._learn.walk.tallies import Tally
from playproof._learn.walk.turning import Turning, turning_of
from playproof._record.steps import CLICK_ID
from playproof.model import cell_towards


@dataclass(frozen=True)
class Findings:
    evidence: Evidence
    sight: Sight
    meetings: list[Meeting]
    habits: Habits
    species: list[Species]
    load: Load | None
    fuse: Fuse | None
    turning: Turning | None
    tally: Tally | None = None

    @cached_property
    def creatures(self) -> set[int]:
        return {each.kind for each in self.species}

    @cached_property
    def cells_change(self) -> bool:
        """Whether a rule says why or not."""
        movers = self.habits.pushed | self.creatures
        changes = (pair for meeting in self.meetings for pair in meeting.changes.values())
        return self.habits.writes_cells or any(movers.isdisjoint(pair) for pair in changes)

    @property
    def keys(self) -> list[int]:
        """The actions other than arrows that do something."""
        keys = {key for event, key in self.habits.recolourings if event == "key"}
        keys |= {*self.turning.counted, *[ACTION_KEY] * self.turning.braced} if self.turning else set()
        tallied = self.tally and not any(self.tally.event.happened(m) for m in self.meetings if m.heading)
        if self.habits.has_toggle or self.load or tallied:
            keys.add(ACTION_KEY)
        return sorted(keys - {CLICK_ID, *self.sight.headings})

    @property
    def cells(self) -> str:
        """Where the model keeps the cells."""
        return "state.cells" if self.cells_change else "board.first"


def findings_of(evidence: Evidence, sight: Sight) -> Findings:
    """What creatures do is mistaken for habits of the cells at first, so those are learned again after."""
    meetings, known, fuse = meetings_of(evidence, sight), Habits(start=sight.floor), None
    at_edge = [meeting.wrapped for meeting in meetings if meeting.heading and meeting.ahead == OFF_GRID]
    if 2 * sum(at_edge) > len(at_edge):
        sight = replace(sight, wraps=True)
        meetings = meetings_of(evidence, sight)
    if load := load_of(meetings, sight):
        sight = replace(sight, aliases=((load.faced, load.calm), (load.held, load.calm)))
        meetings = unladen(meetings_of(evidence, sight), load)
        known.pushed, known.carries = {load.calm}, True
    elif stages := stages_of(meetings, sight):
        sight = seeing_stages(evidence, sight, stages)
        fuse, meetings = fuse_of(meetings_of(evidence, sight), sight, stages)
        known.pushed, known.blasted = {stages[0]}, set(fuse.clears)
    turning, meetings = turning_of(evidence, meetings, sight) or (None, meetings)
    known.turns = turning is not None
    habits = habits_of(meetings, sight, set(), known)
    if species := species_of(meetings, sight, habits):
        kinds = {each.kind for each in species}
        habits = habits_of(meetings, sight, kinds, known)
        trodden = entered(kinds, meetings) - kinds - set(sight.player)
        habits.open |= dict.fromkeys((_shelters(meetings, kinds) | trodden) - habits.met)
    return Findings(evidence, sight, meetings, habits, species, load, fuse, turning)


def _shelters(meetings: list[Meeting], creatures: set[int]) -> set[int]:
    """The rare kinds that a creature went out of sight beside. The player can presumably enter them too."""
    return {
        kind
        for meeting in meetings
        for cell, (old, _) in meeting.changes.items()
        if old in creatures and meeting.after.cells.count(old) < meeting.counts[old] and not meeting.killed
        for way in USUAL_HEADINGS.values()
        if meeting.counts[kind := meeting.kind_at(cell_towards(meeting.grid, cell, *way))] == 1
        and meeting.first.cells.count(kind) == 1
        and kind not in (*creatures, meeting.before.cells[meeting.before.player])
    }
