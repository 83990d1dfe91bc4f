"""The file that `--expect` reads. It is a part of the audit's JSON, so the whole of that will do too."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import PositiveInt

from playproof._audit.findings import Audit, LevelAudit, Winnability
from playproof._audit.wording import named
from playproof._errors import BadInput
from playproof._record.lines import read_file
from playproof._store.run import from_json, to_json


@dataclass(frozen=True)
class ExpectedShortcut:
    without: tuple[int, ...]
    verdict: Winnability
    minimum: PositiveInt | None = None


@dataclass(frozen=True, kw_only=True)
class ExpectedLevel:
    """An `unknown` verdict or a null minimum expects nothing. `game` may be left out for a lone game."""

    game: str | None = None
    level: PositiveInt
    verdict: Winnability
    minimum: PositiveInt | None = None
    shortcut: ExpectedShortcut | None = None


@dataclass(frozen=True)
class Expectations:
    levels: tuple[ExpectedLevel, ...]


def read_expectations(path: Path) -> Expectations:
    found = from_json(Expectations, read_file(path), str(path))
    if not found.levels:
        raise BadInput(f"{path} expects nothing: it has no levels")
    return found


def expectations_file(result: Audit) -> bytes:
    def expected(level: LevelAudit) -> ExpectedLevel:
        cut = level.shortcut
        shortcut = ExpectedShortcut(cut.without, cut.verdict, cut.minimum) if cut else None
        return ExpectedLevel(
            game=level.game,
            level=level.level,
            verdict=level.verdict,
            minimum=level.minimum,
            shortcut=shortcut,
        )

    return to_json(Expectations(tuple(map(expected, result.levels))))


def held_to(result: Audit, expectations: Expectations, only_level: int | None) -> Audit:
    """An id often ends in a version, so one game is held to a file of one game whatever each is called."""
    is_lone = len(result.games) == len({level.game for level in expectations.levels}) == 1
    found = {(level.game, level.level): level for level in result.levels}
    ids = {game.game for game in result.games}
    lapses: list[tuple[bool, str]] = []
    for wanted in expectations.levels:
        game = result.games[0].game if is_lone else wanted.game
        is_left_out = len(ids) == 1 and game not in ids and ids & {one.game for one in expectations.levels}
        if only_level not in (None, wanted.level) or is_left_out:
            continue
        level = found.get((game or "", wanted.level))
        place = f"{game or 'a game with no id'} level {wanted.level}"
        lapses += _lapses(place, wanted, level) if level else [(True, f"{place} is missing")]
    return replace(
        result,
        broken=tuple(text for is_false, text in lapses if is_false),
        unchecked=tuple(text for is_false, text in lapses if not is_false),
    )


def _lapses(place: str, wanted: ExpectedLevel, level: LevelAudit) -> Iterator[tuple[bool, str]]:
    """Each with whether it is shown false, and not merely left open."""
    pairs = [(place, wanted.verdict, wanted.minimum, level.verdict, level.minimum, level.actions)]
    if hoped := wanted.shortcut:
        place += f" without {named(hoped.without)}"
        if (cut := level.shortcut) and cut.without == hoped.without:
            pairs.append((place, hoped.verdict, hoped.minimum, cut.verdict, cut.minimum, cut.actions))
        else:
            yield False, f"{place} was not tried: give the same --without"
    for place, verdict, minimum, found, fewest, win in pairs:
        if verdict not in ("unknown", found):
            yield found != "unknown", f"{place} should be {verdict}, and is {found}"
        elif minimum and win and minimum != fewest:
            seen = f"takes {fewest}" if fewest else f"was won in {len(win)}, with no minimum established"
            yield bool(fewest) or len(win) < minimum, f"{place} should take {minimum} actions, and {seen}"
