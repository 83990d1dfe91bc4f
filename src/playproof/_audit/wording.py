"""An audit in words, for the terminal and the page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from playproof._audit.findings import Audit, GameAudit, LevelAudit, Route
from playproof._record.steps import CLICK_ID

_MOST_RUNS = 40


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def named(ids: Iterable[int]) -> str:
    return " or ".join("clicks" if number == CLICK_ID else f"ACTION{number}" for number in ids)


def spelled(route: Route) -> str:
    """Such as `4x3 click(56,0) RESET`. A long play loses its middle."""
    runs = [
        (f"click({action.x},{action.y})" if action.id == CLICK_ID else str(action.id or "RESET"))
        + (f"x{times}" if (times := len(list(run))) > 1 else "")
        for action, run in groupby(route)
    ]
    if len(runs) > _MOST_RUNS:
        return f"{' '.join(runs[:20])} ... {' '.join(runs[-5:])} ({counted(len(route), 'action')})"
    return " ".join(runs) or "none, at the level's start"


def headline(level: LevelAudit) -> str:
    if level.actions is None:
        return level.verdict + " under this model" * level.under_model
    fewest = (", the fewest" + " under this model" * level.under_model) if level.minimum else ""
    return f"winnable in {counted(len(level.actions), 'action')}{fewest}"


def details(level: LevelAudit) -> Iterator[tuple[str, str]]:
    """Each finding, with a label."""
    if level.minimum is None:
        yield "Why", level.reason
    if level.actions:
        yield "Win", spelled(level.actions)
    for fault in level.faults:
        yield "FAULT", f"{fault.kind}: {fault.message}. Actions: {spelled(fault.actions)}"
    if model := level.model:
        counts = f"{counted(model.states, 'state')}, {counted(model.steps, 'step')}"
        if model.actions is not None:
            yield "MODEL DIFFERS", f"{model.reason}. Actions: {spelled(model.actions)}"
        else:
            yield "Model", f"{model.verdict.capitalize()}: {model.reason} ({counts})"
    if shortcut := level.shortcut:
        found = f" in {counted(len(win), 'action')}: {spelled(win)}" if (win := shortcut.actions) else ""
        yield f"Without {named(shortcut.without)}", shortcut.verdict + found
    if (ends := level.dead_ends) and level.verdict == "winnable":
        way = f" ({ends.share:.0%}). Shortest way in: {spelled(ends.actions)}" if ends.actions else ""
        yield "Dead ends", f"{ends.dead:,} of {counted(ends.states, 'state')}{way}"
    if (chance := level.random_play) and chance.plays and level.verdict != "unwinnable":
        yield "Random play", f"won {chance.wins} of {counted(chance.plays, 'play')}"
    for label, number in (("Human baseline", level.baseline), ("Move budget", level.budget)):
        if number:
            ratio = f", {number / level.minimum:.1f} times the fewest" if level.minimum else ""
            yield label, f"{number:,}{ratio}"
    for note in level.notes:
        yield "Note", note


def trouble(game: GameAudit) -> str | None:
    if game.fault:
        return f"FAULT at the start: {game.fault.kind}: {game.fault.message}"
    return game.error and f"Not audited: {game.error}"


def totals(result: Audit) -> str:
    verdicts = Counter(level.verdict for level in result.levels)
    parts = [f"{verdicts[name]} {name}" for name in ("winnable", "unwinnable", "unknown") if verdicts[name]]
    faults = sum(len(level.faults) for level in result.levels) + sum(
        bool(game.fault) for game in result.games
    )
    text = f"{counted(len(result.levels), 'level')}: {', '.join([*parts, counted(faults, 'fault')])}."
    if models := Counter(level.model.verdict for level in result.levels if level.model):
        text += f" The model is Exhaustive on {models['exhaustive']} and differs on {models['differs']}."
    if skipped := sum(bool(game.error) for game in result.games):
        text += f" {counted(skipped, 'game')} could not be audited."
    return text


def expectations(result: Audit) -> list[str]:
    return [
        *(f"Broken expectation: {text}" for text in result.broken),
        *(f"Unchecked expectation: {text}" for text in result.unchecked),
    ]


def as_text(result: Audit) -> str:
    lines = []
    for game in result.games:
        lines += [game.game, *(f"  {text}" for text in [trouble(game)] if text)]
        levels = [level for level in result.levels if level.game == game.game]
        assumed: dict[str, list[int]] = {}
        for level in levels:
            lines.append(f"  Level {level.level}: {headline(level)}")
            lines += (f"    {label}: {text}" for label, text in details(level))
            for assumption in level.assumptions:
                assumed.setdefault(assumption, []).append(level.level)
        lines += ["  Assumed:"] * bool(assumed)
        for text, where in assumed.items():
            some = "" if len(where) == len(levels) else f"Level {', '.join(map(str, where))}: "
            lines.append(f"    {some}{text}")
        lines.append("")
    return "\n".join([*lines, *expectations(result), totals(result)])
