"""One row for each level reached: its grade, and its actions against the human baseline and the minimum."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from playproof._check import Wrong
from playproof._games.score import usable_baselines
from playproof._record.blank_wins import is_blank_win
from playproof._record.screens import Screen
from playproof._store.claims import Finding
from playproof._store.grades import Grade
from playproof._store.run import Run
from playproof._store.summary import Summary


@dataclass(frozen=True)
class LevelRow:
    """`played` is None for a level that only a later play reached. `cleared` is of the first play.

    `searched` is the length of a win that is shortest by search, where no minimum is proved.
    """

    number: int
    screen: Screen
    grade: Grade
    cleared: bool
    cleared_later: bool
    certified: bool
    won_on_blank_screen: bool
    played: int | None
    human: int | None
    minimum: int | None
    searched: int | None
    wrong: Wrong | None


@dataclass(frozen=True)
class Comparison:
    """The actions `played` on some `levels`, and another count of actions for just those."""

    levels: int
    played: int
    other: int


def level_rows(run: Run, summary: Summary, first_wrong: dict[int, Wrong]) -> list[LevelRow]:
    first = {visit.level: visit for visit in run.record.plays[0].visits}
    visits = [visit for _, visit in run.record.visits()]
    wins = {visit.level: visit.steps[-1] for visit in reversed(visits) if visit.cleared}
    baselines = usable_baselines(run.about.baselines) if summary.score is not None else None
    humans, minima = dict(enumerate(baselines or (), 1)), dict(enumerate(summary.minima, 1))
    grades = {grade.level: grade for grade in summary.grades}
    findings = run.proof.claims.findings if run.proof else ()
    searched = {
        f.question.level: length for f in findings if not f.question.screen and (length := searched_length(f))
    }
    rows = []
    for number, opening in sorted({visit.level: visit.opening for visit in reversed(visits)}.items()):
        scored = number in first and first[number].cleared
        row = LevelRow(
            number=number,
            screen=opening,
            grade=grades.get(number, Grade(number, "not cleared")),
            cleared=scored,
            cleared_later=number in wins and not scored,
            certified=number in summary.certified_levels,
            won_on_blank_screen=number in wins and is_blank_win(wins[number]),
            played=len(first[number].steps) if number in first else None,
            human=humans.get(number),
            minimum=minima.get(number),
            searched=None if minima.get(number) else searched.get(number),
            wrong=first_wrong.get(number),
        )
        rows.append(row)
    return rows


def searched_length(finding: Finding) -> int | None:
    return len(finding.win) if finding.win and finding.shortest_by_search and not finding.minimum else None


def against(levels: Iterable[LevelRow], measure: Literal["human", "minimum"]) -> Comparison | None:
    """Over the levels that the first play cleared and that have this measure."""
    pairs = [(row.played or 0, other) for row in levels if row.cleared and (other := getattr(row, measure))]
    return Comparison(len(pairs), *map(sum, zip(*pairs))) if pairs else None
