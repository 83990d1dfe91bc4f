"""Things that change colour with each action, and then go off: a timer that the screen shows."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import DYING, Draft, Field, guard, rule
from playproof._learn.evidence import Evidence
from playproof._learn.walk.meetings import Meeting, attempts_of
from playproof._learn.walk.sight import Sight
from playproof.model import steps_apart

_FEWEST_STAGES = 3
_MOST_OF_A_KIND = 8
_FURTHEST = 3
_ATTEMPTS = 4


class Fuse(NamedTuple):
    """`stages` are its colours in turn. Within `reach` steps its blast may kill, and `clears` some kinds."""

    stages: tuple[int, ...]
    reach: int
    kills: bool
    clears: tuple[int, ...]


def stages_of(meetings: list[Meeting], sight: Sight) -> tuple[int, ...]:
    """The colours of a kind that is another colour after every action, until it is gone."""
    for attempt in attempts_of(meetings)[:_ATTEMPTS]:
        for kind, count in attempt[0].counts.items():
            stages = [kind]
            for meeting in attempt if count <= _MOST_OF_A_KIND and kind not in sight.player else ():
                gains = Counter(meeting.after.cells)
                gains.subtract(meeting.counts)
                later = [k for k, gain in gains.items() if gain == count and k not in (sight.floor, *stages)]
                if gains[stages[-1]] != -count:
                    break
                if (
                    not later
                    and count not in (gains[stage] for stage in stages)
                    and len(stages) >= _FEWEST_STAGES
                ):
                    return tuple(stages)
                stages += later[:1]
    return ()


def seeing_stages(evidence: Evidence, sight: Sight, stages: tuple[int, ...]) -> Sight:
    """Later stages are seen as the first, but for cells that had such a colour all along."""
    fixtures = {
        level: frozenset(n for n, kind in enumerate(sight.view(level, screen).cells) if kind in stages[1:])
        for level, screen in evidence.openings.items()
    }
    return replace(sight, aliases=tuple((stage, stages[0]) for stage in stages[1:]), fixtures=fixtures)


def fuse_of(meetings: list[Meeting], sight: Sight, stages: tuple[int, ...]) -> tuple[Fuse, list[Meeting]]:
    """What the blasts did, and the meetings without them."""
    blasts = [
        m for attempt in attempts_of(meetings) for m in attempt[len(stages) - 1 :][:1] if m.counts[stages[0]]
    ]

    def apart(blast: Meeting, cell: int) -> int:
        return min(
            steps_apart(blast.grid, cell, n) for n, kind in enumerate(blast.before.cells) if kind == stages[0]
        )

    cleared = [
        (old, apart(blast, cell))
        for blast in blasts
        for cell, (old, new) in blast.changes.items()
        if new == sight.floor and old != stages[0]
    ]
    ends = [(apart(blast, max(blast.after.player, 0)), blast.killed) for blast in blasts]
    reaches = [steps for _, steps in cleared] + [steps for steps, killed in ends if killed]
    reach = max((steps for steps in reaches if steps <= _FURTHEST), default=1)
    # A blast is presumed to kill until it is seen not to, and to go as far as the cells beside it.
    reach = max(reach, int(not any(steps == 1 and not killed for steps, killed in ends)))
    kills = all(killed for steps, killed in ends if steps <= reach)
    fuse = Fuse(stages, reach, kills, tuple(sorted({kind for kind, _ in cleared})))
    return fuse, [meeting for meeting in meetings if meeting not in blasts]


def fuse_rules(fuse: Fuse, floor: int) -> tuple[Draft, Draft]:
    """The rules that come before the player's move, and those that come after it."""
    within = f"within {fuse.reach} step{'s' * (fuse.reach != 1)}"
    body = "blast = tuple(thing.cell for thing in state.things)\n"
    changes, doc = "things=(), blast=blast", "After their last colour, the things go off"
    if fuse.clears:
        body += f"""cells = tuple(
    {spelling.colour(floor)}
    if shade in {spelling.colours(fuse.clears)}
    and any(steps_apart(board.grid, cell, at) <= REACH for at in blast)
    else shade
    for cell, shade in enumerate(state.cells)
)
"""
        changes, doc = (
            f"{changes}, cells=cells",
            f"{doc}, and clear {spelling.words(fuse.clears, 'and')} {within}",
        )
    before = Draft(
        constants=(f"STAGES = {spelling.colours(fuse.stages)}", f"REACH = {fuse.reach}"),
        state=(Field("burnt", "int", "0"), Field("blast", "tuple[int, ...]", "()")),
        rules=(
            guard(
                "is_burning",
                "Some things have yet to go off, or have just done so.",
                "len(state.things) + len(state.blast) > 0",
            ),
            rule(
                "fuses_burn",
                "is_burning",
                f"Each action takes the things to their next colour: {spelling.words(fuse.stages, 'and')}.",
                "return replace(state, burnt=state.burnt + 1, blast=())",
            ),
            guard("is_burnt_out", "The things have had their last colour.", "state.burnt == len(STAGES)"),
            rule("things_go_off", "is_burnt_out", f"{doc}.", f"{body}return replace(state, {changes})"),
        ),
    )
    near = "any(steps_apart(board.grid, state.player, at) <= REACH for at in state.blast)"
    killing = Draft(
        rules=(
            guard("is_in_blast", f"The player is {within} of a thing that has just gone off.", near),
            rule(
                "blast_kills",
                "is_in_blast",
                f"A blast kills the player {within}.",
                "return replace(state, dead=True)",
            ),
        )
    )
    return before, DYING + killing if fuse.kills else Draft()
