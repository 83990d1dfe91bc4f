"""Goals that count tiles. Each level has its own quota, so they fit easily and are tried last."""

from collections.abc import Callable, Iterator
from functools import partial

from playproof._learn import spelling
from playproof._learn.draft import Condition, Draft, Field
from playproof._learn.evidence import Evidence
from playproof._learn.tiles.shades import Phases
from playproof._learn.tiles.tiling import Guess, Tiling, Values
from playproof._record.steps import Outcome

_LEAST_CLIMB = 8
_GREED = 2

type _Count = Callable[[int, Values], int]


def counting_guesses(evidence: Evidence, tiling: Tiling) -> list[Guess]:
    found = []
    for name, subject, text, count in _counts(tiling) if evidence.has_won and not tiling.permutes else ():
        if quotas := _quotas(evidence, tiling, count):
            constant, quota = spelling.level_fact(name.upper(), "int", list(map(str, quotas.values())))
            needs = Draft(constants=(constant,), board=(Field(name, "int", quota),))
            distance = partial(_shortfall, quotas, count)
            for suffix, how, sign in (("met", "exactly", "=="), ("reached", "at least", ">=")):
                clause = f"{subject} is {how} the level's quota"
                found.append(
                    Guess(
                        Condition(f"{name}_{suffix}", clause, f"{text} {sign} board.{name}"), needs, distance
                    )
                )
    return found


def _counts(tiling: Tiling) -> Iterator[tuple[str, str, str, _Count]]:
    """Each count's name, its words, its text in a model, and the same as a function."""
    shades = tiling.shades
    if isinstance(shades, Phases) and any(len(palette) > 2 for palette in shades.palettes.values()):
        yield (
            "total_quota",
            "the sum of the tiles' places in the palette",
            "sum(state.phases)",
            lambda _, values: sum(values),
        )
    for colour in shades.colours:
        what = spelling.word(colour)
        text = f"{tiling.field}.count({shades.value_of(spelling.colour(colour))})"
        yield f"{what}_quota", f"the number of {what} tiles", text, partial(_of_colour, tiling, colour)


def _of_colour(tiling: Tiling, colour: int, level: int, values: Values) -> int:
    return sum(map(values.count, tiling.shades.values(level, [colour]) or ()))


def _quotas(evidence: Evidence, tiling: Tiling, count: _Count) -> dict[int, int]:
    """The count at each win, if it climbed far to get there. A level not yet won is given room to climb."""
    quotas = {}
    for level in evidence.levels:
        counts: dict[bool, list[int]] = {True: [], False: []}
        for stay in evidence.on(level):
            for screen, won in [
                (stay.opening, False),
                *((t.after, t.outcome == Outcome.WON) for t in stay.trials),
            ]:
                if (values := tiling.values(level, screen)) is not None:
                    counts[won].append(count(level, values))
        if (
            not counts[False]
            or min(counts[True], default=counts[False][0] + _LEAST_CLIMB) < counts[False][0] + _LEAST_CLIMB
        ):
            return {}
        room = max(counts[False]) + 1
        quotas[level] = min(
            counts[True], default=max(room, min(2 * room + _LEAST_CLIMB, len(tiling.tiles[level])))
        )
    return quotas


def _shortfall(quotas: dict[int, int], count: _Count, level: int, values: Values) -> float:
    return _GREED * abs(quotas[level] - count(level, values))
