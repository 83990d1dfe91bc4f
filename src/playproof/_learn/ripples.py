"""Explains the mark that some games leave on a clicked cell, and which changes as it ages."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from playproof._language.model import load, picture_of
from playproof._learn import spelling
from playproof._learn.draft import SITUATION, Draft, Field, function, record, rule
from playproof._learn.theory import Theory
from playproof._learn.walk.sprites import Sprite, spelt
from playproof._record.steps import Action
from playproof.model import Grid, Picture, pixel

_RADIUS = 4
_OLDEST = 16
_LEAST_CLICKS = 3
_MOSTLY = 0.8

type _Case = tuple[int, int]
"""The colour under the mark, and the actions since the click."""


def with_ripples(theory: Theory, draft: Draft) -> Draft:
    """The draft, with marks added if nearly every click leaves one."""
    evidence = theory.evidence
    grids = [grid for level in evidence.levels if (grid := evidence.grid(level))]
    if len(grids) < len(evidence.levels) or not draft.rules:
        return draft
    seen: dict[_Case, Counter[Sprite]] = defaultdict(Counter)
    for case, sprite in _sightings(theory, draft, grids):
        seen[case][sprite] += 1
    fresh = [sprite for (_, age), counts in seen.items() if age == 0 for sprite in counts.elements()]
    if sum(map(any, fresh)) < max(_LEAST_CLICKS, _MOSTLY * len(fresh)):
        return draft
    return draft + _ripples(
        grids, {case: counts.most_common(1)[0][0] for case, counts in sorted(seen.items())}
    )


def _sightings(theory: Theory, draft: Draft, grids: list[Grid]) -> Iterator[tuple[_Case, Sprite]]:
    model = load(draft.source())
    for stay in theory.evidence.stays:
        level, click, age = model.read(stay.opening, stay.level), None, 0
        for trial, state in theory.on_track(model, stay):
            click, age = (trial.action, 0) if trial.is_click else (click, age + 1)
            if click and not trial.is_reset and age < _OLDEST:
                x, y = _centre(grids[stay.level - 1], click)
                drawn = model.draw(level.board, state)
                yield (pixel(drawn, x, y), age), _difference(picture_of(trial.after), drawn, x, y)
            click = None if trial.is_reset else click


def _centre(grid: Grid, click: Action) -> tuple[int, int]:
    x, y = (at - (at - start) % grid.pitch for at, start in ((click.x, grid.x), (click.y, grid.y)))
    return x + grid.pitch // 2, y + grid.pitch // 2


def _difference(screen: Picture, drawn: Picture, x: int, y: int) -> Sprite:
    span = range(-_RADIUS, _RADIUS + 1)
    pairs = [[(pixel(screen, x + dx, y + dy), pixel(drawn, x + dx, y + dy)) for dx in span] for dy in span]
    return tuple("".join("." if a == b else f"{a:x}" for a, b in row).rstrip(".") for row in pairs)


def _ripples(grids: list[Grid], looks: dict[_Case, Sprite]) -> Draft:
    constant, grid = spelling.level_fact("CLICK_GRID", "Grid", [spelling.grid(grid) for grid in grids])
    entries = (
        spelling.call("Ripple", [spelling.colour(under), str(age), spelt("", sprite)])
        for (under, age), sprite in looks.items()
        if under >= 0
    )
    draw = f"""
        x, y = state.clicked
        under = pixel(picture, x, y)
        for ripple in RIPPLES:
            if ripple.under == under and ripple.age == state.age:
                return stack((picture, shift(ripple.look, x - {_RADIUS}, y - {_RADIUS})))
        unknown = Box(x - {_RADIUS}, y - {_RADIUS}, {2 * _RADIUS + 1}, {2 * _RADIUS + 1})
        return picture if state.age >= {_OLDEST} else erase(picture, fill(unknown, 0))"""
    mark = f"""
        if action.id != 6:
            return replace(state, age=min(state.age + 1, {_OLDEST}))
        grid = board.click_grid
        x = action.x - (action.x - grid.x) % grid.pitch + grid.pitch // 2
        y = action.y - (action.y - grid.y) % grid.pitch + grid.pitch // 2
        return replace(state, clicked=(x, y), age=0)"""
    doc = "How a click's mark looks on a colour, so many actions after the click."
    return Draft(
        constants=(constant,),
        kinds=(
            record("kind", "Ripple", doc, "under: Colour", "age: int", "look: Picture"),
            spelling.block("RIPPLES: tuple[Ripple, ...] = ", entries),
        ),
        board=(Field("click_grid", "Grid", grid),),
        state=(Field("clicked", "tuple[int, int]", "(0, 0)"), Field("age", "int", str(_OLDEST))),
        helpers=(
            function(
                f"with_ripple({SITUATION}, picture: Picture) -> Picture",
                "The picture with the last click's mark, whose place is undrawn if that look was never seen.",
                draw,
            ),
        ),
        finishes=("with_ripple(board, state, picture)",),
        rules=(rule("click_leaves_mark", "always", "A click marks its cell, and the mark ages.", mark),),
    )
