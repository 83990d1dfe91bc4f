"""One row for each level reached: its actions against the human baseline and the proved minimum."""

from collections.abc import Iterator
from dataclasses import dataclass

from playproof._check import Wrong
from playproof._games.score import usable_baselines
from playproof._record.screens import Screen
from playproof._store.run import Run
from playproof._store.summary import Summary


@dataclass(frozen=True)
class LevelRow:
    """`played` is None for a level that only a later play reached."""

    number: int
    screen: Screen
    cleared: bool
    cleared_later: bool
    certified: bool
    played: int | None
    human: int | None
    minimum: int | None
    wrong: Wrong | None

    @property
    def status(self) -> str:
        if self.certified:
            return "certified"
        return "cleared, not certified" if self.cleared or self.cleared_later else "not cleared"


def level_rows(run: Run, summary: Summary, first_wrong: dict[int, Wrong]) -> Iterator[LevelRow]:
    first = {visit.level: visit for visit in run.record.plays[0].visits}
    visits = [visit for _, visit in run.record.visits()]
    cleared = {visit.level for visit in visits if visit.cleared}
    baselines = usable_baselines(run.about.baselines) if summary.score is not None else None
    humans, minima = dict(enumerate(baselines or (), 1)), dict(enumerate(summary.minima, 1))
    for number, opening in sorted({visit.level: visit.opening for visit in reversed(visits)}.items()):
        scored = number in first and first[number].cleared
        yield LevelRow(
            number=number,
            screen=opening,
            cleared=scored,
            cleared_later=number in cleared and not scored,
            certified=number in summary.certified_levels,
            played=len(first[number].steps) if number in first else None,
            human=humans.get(number),
            minimum=minima.get(number),
            wrong=first_wrong.get(number),
        )
