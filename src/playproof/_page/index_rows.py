"""One run's line in a site's index."""

from dataclasses import dataclass

from playproof._games.practice import PRACTICE_GAMES
from playproof._page.images import png_url
from playproof._page.levels import Comparison, against, level_rows
from playproof._page.preparing import PreparedRun


@dataclass(frozen=True)
class IndexRow:
    """`grades` has one for each of the game's levels. `cost` is Lean's CPU seconds and megabytes.

    `cleared` is of the first play. `minima` counts the levels with a proved one.
    """

    folder: str
    game: str
    is_practice: bool
    image: str
    levels: int
    cleared: int
    grades: tuple[str, ...]
    actions: int
    against_humans: Comparison | None
    against_minimum: Comparison | None
    minima: int
    score: float | None
    model_lines: int | None
    rules: int | None
    cost: tuple[float, int] | None
    archive_bytes: int
    has_gif: bool = False
    source: str = ""
    note: str = ""
    credit: str = ""


def index_row(prepared: PreparedRun, folder: str) -> IndexRow:
    run, summary, analysis = prepared.run, prepared.summary, prepared.analysis
    levels = level_rows(run, summary, {})
    check = run.proof.check.result if run.proof else None
    return IndexRow(
        folder=folder,
        game=summary.game,
        is_practice=summary.game in PRACTICE_GAMES,
        image=png_url(run.record.plays[0].opening.screen),
        levels=summary.levels,
        cleared=summary.levels_cleared,
        grades=tuple(grade.name for grade in summary.grades),
        actions=summary.actions,
        against_humans=against(levels, "human"),
        against_minimum=against(levels, "minimum"),
        minima=sum(level.minimum is not None for level in levels),
        score=summary.score,
        model_lines=None if run.model is None else len(run.model.splitlines()),
        rules=sum(part.role == "rule" for part in analysis.parts) if analysis else None,
        cost=(check.cpu_seconds, check.peak_megabytes) if check else None,
        archive_bytes=len(prepared.archive),
    )
