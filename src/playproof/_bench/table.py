"""A benchmark as text: Markdown tables that also line up in a terminal."""

from collections import Counter
from collections.abc import Sequence

from playproof._bench.results import BenchResult, PlayResult, Settings, Totals, grouped, totals_of
from playproof._store.facts import StopCause

_FIGURES = ("Levels", "Cleared", "Explained", "Certified", "Strict", "Actions", "Median", "Score", "Foreseen")
_COSTS = ("CPU s", "MB")
_LIMITS = {StopCause.ACTIONS: "out of actions", StopCause.TIME: "out of time"}


def as_text(result: BenchResult) -> str:
    settings, plays = result.settings, result.plays
    games = [
        (game, agent, *_figures(totals_of(group), settings.proof), _stops(group, settings))
        for (game, agent), group in grouped(plays, lambda play: (play.game, play.agent)).items()
    ]
    agents = [(total.agent, *_figures(total, settings.proof), str(total.errors)) for total in result.totals]
    seeds = ", ".join(map(str, sorted({play.seed for play in plays})))
    parts = [
        _table(("Game", "Agent", *_FIGURES, *_COSTS, "Stopped by"), games, names=2),
        _table(("Agent", *_FIGURES, *_COSTS, "Errors"), agents, names=1),
        f"Seeds: {seeds}. Each play had {settings.max_actions:,} actions and {settings.max_seconds:g} s "
        f"of CPU{', in disguise' * settings.disguise}. Median is of the actions on a cleared level.",
        "\n".join(f"- {play.run}: {' '.join(play.error.split())}" for play in plays if play.error),
    ]
    return "\n\n".join(filter(None, parts))


def _figures(totals: Totals, proof: bool) -> list[str]:
    def shown(value: float | None, form: str = ",.1f") -> str:
        return "-" if value is None else format(value, form).removesuffix(".0")

    return [
        *map(shown, (totals.levels, totals.cleared, totals.explained, totals.certified if proof else None)),
        shown(totals.strict),
        shown(totals.actions, ",.0f"),
        shown(totals.median_actions_per_cleared_level),
        shown(totals.score, ".2f"),
        shown(totals.predicted, ".0%"),
        shown(totals.cpu_seconds),
        shown(totals.peak_megabytes),
    ]


def _stops(plays: Sequence[PlayResult], settings: Settings) -> str:
    counts = Counter(_stop(play, settings) for play in plays)
    return "; ".join(f"{why} ({count})" if len(counts) > 1 else why for why, count in counts.items())


def _stop(play: PlayResult, settings: Settings) -> str:
    if play.error or len(play.cleared) >= play.levels:
        return "error" if play.error else "won"
    limit = _LIMITS.get(play.stop_cause or _cause_from_figures(play, settings), "gave up")
    return f"{play.obstacle}, {limit}" if play.obstacle else limit


def _cause_from_figures(play: PlayResult, settings: Settings) -> StopCause:
    """A resumed benchmark may hold plays from before causes were stored."""
    if play.actions >= settings.max_actions:
        return StopCause.ACTIONS
    return StopCause.TIME if (play.cpu_seconds or 0) > settings.max_seconds else StopCause.GAVE_UP


def _table(head: Sequence[str], rows: Sequence[Sequence[str]], *, names: int) -> str:
    """The first `names` columns and the last are set to the left, and the figures between to the right."""
    cells = [[cell.replace("|", "\\|") for cell in row] for row in (head, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    right = range(names, len(head) - 1)
    cells.insert(1, ["-" * (width - 1) + "-:"[index in right] for index, width in enumerate(widths)])
    padded = (
        (
            cell.rjust(width) if n in right else cell.ljust(width)
            for n, (cell, width) in enumerate(zip(row, widths))
        )
        for row in cells
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
