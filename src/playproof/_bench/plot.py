"""Levels cleared against the actions allowed on each game, a line for each agent, as SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, count, cycle

from playproof._bench.results import BenchResult, PlayResult, grouped

_WIDTH, _HEIGHT = 760, 420
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 560, 50, 365
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MOST_TICKS = 8
_LONGEST_NAME = 18


def as_svg(result: BenchResult) -> str:
    most_actions = max(1, *(play.actions for play in result.plays))
    most_levels = max(1, *(totals.cleared for totals in result.totals)) * 1.05

    def place(actions: float, levels: float) -> tuple[float, float]:
        x = _LEFT + (_RIGHT - _LEFT) * actions / most_actions
        return round(x, 1), round(_BOTTOM - (_BOTTOM - _TOP) * levels / most_levels, 1)

    title = f"Levels cleared, of {max(totals.levels for totals in result.totals)} (mean over seeds)"
    parts = [
        f'<title>{title}</title><rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 28, title, "start", size=16),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 14, "Actions allowed on each game", "middle"),
    ]
    for levels in _ticks(most_levels):
        y = place(0, levels)[1]
        parts += [
            f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/>',
            _text(_LEFT - 8, y + 4, str(levels), "end"),
        ]
    parts += [_text(place(n, 0)[0], _BOTTOM + 20, f"{n:,}", "middle") for n in _ticks(most_actions)]
    agents = grouped(result.plays, lambda play: play.agent)
    for y, totals, colour in zip(count(_TOP + 10, 22), result.totals, cycle(_COLOURS)):
        steps = "".join("H{}V{}".format(*place(*point)) for point in _curve(agents[totals.agent]))
        line = f'fill="none" stroke="{colour}" stroke-width="2.5"'
        parts += [
            f'<path d="M{_LEFT} {_BOTTOM}{steps}H{_RIGHT}M{_RIGHT + 14} {y}h18" {line}/>',
            _text(_RIGHT + 38, y + 4, f"{totals.agent[-_LONGEST_NAME:]}: {totals.cleared:g}", "start"),
        ]
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif"'
    return "\n".join([f"<svg {frame}>", *parts, "</svg>\n"])


def _curve(plays: Sequence[PlayResult]) -> Iterator[tuple[int, float]]:
    seeds = len({play.seed for play in plays})
    moments = sorted(total for play in plays for total in accumulate(level.actions for level in play.cleared))
    return ((actions, number / seeds) for number, actions in enumerate(moments, 1))


def _ticks(most: float) -> range:
    gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return range(0, int(most) + 1, next(gap for gap in gaps if most / gap <= _MOST_TICKS))


def _text(x: float, y: float, words: str, anchor: str, size: int = 13) -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" fill="#222">{escape(words)}</text>'
    )
