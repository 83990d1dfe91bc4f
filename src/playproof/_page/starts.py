"""The places from which a visitor can play the model: each level's start, and each proved scene."""

from collections.abc import Iterator
from dataclasses import dataclass

from playproof._check import Report
from playproof._language.model import Level
from playproof._language.program import Program
from playproof._language.types import Fields
from playproof._page.behaviour import offered_actions
from playproof._page.levels import searched_length
from playproof._page.values import ValueTable
from playproof._prove.values import loaded_start
from playproof._record.steps import Record
from playproof._store.claims import Claims, Finding

type StateRows = tuple[int, int, int]
"""The rows of a `ValueTable` that hold a board, the state that a reset goes to, and the present state."""


@dataclass(frozen=True)
class KnownWin:
    state: int
    actions: tuple[tuple[int, int, int], ...]


@dataclass(frozen=True)
class PlayableStart:
    """`scene` is 0 for a level as it was recorded. `wins` steer the search for hints."""

    level: int
    scene: int
    state: StateRows
    offered: tuple[int, ...]
    minimum: int | None
    searched: int | None
    unwinnable: bool
    wins: tuple[KnownWin, ...]


def state_rows(values: ValueTable, program: Program, level: Level, state: Fields) -> StateRows:
    board = values.add(program.board, level.board)
    return board, values.add(program.state, level.fresh), values.add(program.state, state)


def scene_numbers(claims: Claims) -> dict[int, int]:
    """Scenes are the findings about a screen that was not recorded. By each one's index, its number."""
    scenes = (index for index, finding in enumerate(claims.findings) if finding.question.screen)
    return {index: number for number, index in enumerate(scenes, 1)}


def playable_starts(
    values: ValueTable, program: Program, record: Record, report: Report, claims: Claims
) -> Iterator[PlayableStart]:
    recorded = list(_recorded_wins(values, program, record, report))

    def start(number: int, scene: int, rows: StateRows, findings: list[Finding]) -> PlayableStart:
        proved = [KnownWin(rows[2], finding.win) for finding in findings if finding.win]
        return PlayableStart(
            level=number,
            scene=scene,
            state=rows,
            offered=offered_actions(record, number),
            minimum=next((finding.minimum for finding in findings if finding.minimum is not None), None),
            searched=next(filter(None, map(searched_length, findings)), None),
            unwinnable=any(finding.verdict == "unwinnable" for finding in findings),
            wins=(*proved, *(win for level, win in recorded if level == number)),
        )

    for number, visit in sorted({visit.number: visit for visit in reversed(report.visits)}.items()):
        about = [f for f in claims.findings if f.question.level == number and not f.question.screen]
        yield start(number, 0, state_rows(values, program, visit.level, visit.start), about)
    for index, scene in scene_numbers(claims).items():
        finding = claims.findings[index]
        rows = state_rows(values, program, *loaded_start(program, finding.start))
        yield start(finding.question.level, scene, rows, [finding])


def _recorded_wins(
    values: ValueTable, program: Program, record: Record, report: Report
) -> Iterator[tuple[int, KnownWin]]:
    for (_, visit), verdict in zip(record.visits(), report.visits):
        if visit.cleared:
            states = [verdict.start, *(step.now[1] for step in verdict.steps)]
            state = values.add(program.state, states[len(visit.steps) - len(visit.last_attempt)])
            yield visit.level, KnownWin(state, tuple(step.action for step in visit.last_attempt))
