"""The cycle of colours that a level's tiles step through: from a legend, an earlier level, or watching."""

from collections import Counter
from typing import NamedTuple

from playproof._language.model import picture_of
from playproof._learn import spelling
from playproof._learn.draft import Draft, Field
from playproof._learn.tiles.census import Census, Sheet
from playproof._learn.tiles.shades import Lights
from playproof.model import centre_colour, swatches

type Palette = tuple[int, ...]


class Palettes(NamedTuple):
    by_level: dict[int, Palette]
    draft: Draft


def palettes_of(census: Census) -> Palettes:
    legends = {level: _legend(sheet) for level, sheet in census.sheets.items()}
    successors = {level: successors_on(sheet) for level, sheet in census.sheets.items()}
    ways = [
        way
        for way in (1, -1)
        if any(legends.values())
        and all(_fits(legends[n][::way], successors[n]) for n in legends if legends[n])
    ]
    way = max(ways, key=lambda way: _leads(census, legends, way), default=0)
    chosen: dict[int, Palette] = {}
    for level, sheet in census.sheets.items():
        shown = legends[level][::way] if way else ()
        chosen[level] = shown or _watched(census, sheet, successors[level], list(chosen.values()))
    hidden = {level: palette for level, palette in chosen.items() if not (way and legends[level])}
    return Palettes(chosen, _draft(way, hidden, max(chosen)))


def lights_of(census: Census) -> Lights | None:
    """One colour that clicks make out of several others."""
    pairs = {pair for sheet in census.sheets.values() for pair in _turns(sheet)}
    lit = max(range(16), key=[new for _, new in pairs].count)
    unlit = {old for old, new in pairs if new == lit}
    if len(unlit) < 2 or any(lit not in pair for pair in pairs):
        return None
    shown = Counter(colour for sheet in census.sheets.values() for colour in sheet.colours(sheet.opening))
    return Lights(lit, tuple(sorted(unlit, key=lambda colour: (shown[colour], colour))))


def _turns(sheet: Sheet) -> Counter[tuple[int, int]]:
    return Counter(
        (change.before[cell], change.after[cell])
        for change in sheet.changes
        if change.hit is not None and change.before != change.after
        for cell in change.changed
    )


def successors_on(sheet: Sheet) -> dict[int, int]:
    """What each colour most often became, when a click on a cell changed it."""
    return dict(pair for pair, _ in reversed(_turns(sheet).most_common()))


def _legend(sheet: Sheet) -> Palette:
    if sheet.packed:
        return ()
    picture = picture_of(sheet.opening)
    return tuple(centre_colour(picture, box) for box in swatches(picture, sheet.lattice.cells))


def _fits(palette: Palette, successors: dict[int, int]) -> bool:
    return successors.items() <= dict(zip(palette, palette[1:] + palette[:1])).items()


def _leads(census: Census, legends: dict[int, Palette], way: int) -> int:
    """Until a third colour settles which way a legend reads, it starts with the tiles' usual colour."""
    return sum(
        sheet.colours(sheet.opening).count(legends[n][::way][0])
        for n, sheet in census.sheets.items()
        if legends[n]
    )


def _watched(census: Census, sheet: Sheet, successors: dict[int, int], earlier: list[Palette]) -> Palette:
    opening = sheet.colours(sheet.opening)
    shown = [colour for colour, _ in Counter(opening[cell] for cell in census.movable(sheet)).most_common()]
    for palette in reversed(earlier):
        # Among packed cells, the commonest colour may be only the ground.
        if _fits(palette, successors) and set(shown[: None if sheet.packed else 1]) & set(palette):
            return palette
    starts = [colour for colour in successors if colour not in successors.values()]
    chain = (starts or [colour for colour in shown if colour in successors] or list(successors) or shown)[:1]
    while chain and chain[-1] in successors and successors[chain[-1]] not in chain:
        chain.append(successors[chain[-1]])
    if chain and chain[-1] in successors:
        return tuple(chain)
    return tuple(dict.fromkeys([*chain, *successors, *successors.values(), *census.clue_colours(sheet)]))


def _draft(way: int, hidden: dict[int, Palette], levels: int) -> Draft:
    draft, fallback = Draft(board=(Field("palette", "tuple[Colour, ...]", "palette"),)), ""
    if hidden:
        texts = [spelling.colours(hidden.get(n, hidden[min(hidden)])) for n in range(1, levels + 1)]
        constant, fallback = spelling.level_fact("PALETTE", "tuple[Colour, ...]", texts)
        draft += Draft(constants=(constant,))
    if not way:
        return draft + Draft(reading=(f"palette = {fallback}",))
    shown = "tuple(centre_colour(screen, swatch) for swatch in legend)"
    return draft + Draft(
        about=("A legend of swatches shows the order of the colours.",),
        reading=(
            f"legend = swatches(screen, lattice.cells){'[::-1]' * (way < 0)}",
            f"palette = {shown} if legend else {fallback}" if fallback else f"palette = {shown}",
        ),
        board=(Field("legend", "tuple[Box, ...]", "legend"),),
        layers=("stack(tuple(fill(swatch, colour) for swatch, colour in zip(board.legend, board.palette)))",),
    )
