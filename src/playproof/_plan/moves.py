"""The actions worth trying in a state: one for each way that the rules can see an action."""

from collections.abc import Iterable
from functools import lru_cache

from playproof._language import flow
from playproof._language.model import NO_TARGET, Aimed, Model
from playproof._language.program import Program
from playproof._language.types import Fields
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, Action

EVERY_ID = (*KEY_IDS, CLICK_ID)


def ignores_coordinates(program: Program) -> bool:
    """The rules tell clicks apart only by their target."""
    return all(
        flow.reads(function, 2) <= {"id", "target"}
        for rule in program.rules
        for function in (rule.guard, rule.body)
    )


def as_action(move: Aimed) -> Action:
    return Action(move.id, move.x, move.y)


class Moves:
    """The distinct moves on one board, among the action ids on offer."""

    def __init__(self, model: Model, board: Fields, offered: Iterable[int]) -> None:
        self._model, self._board = model, board
        ids = set(offered)
        self._keys = tuple(Aimed(key) for key in KEY_IDS if key in ids)
        self._clicks = CLICK_ID in ids
        self._by_target = ignores_coordinates(model.program)
        self._fixed: tuple[Aimed, ...] | None = None
        targets = model.program.targets
        self._targets_move = bool(self._clicks and targets and flow.reads(targets, 1))

    def __call__(self, state: Fields) -> tuple[Aimed, ...]:
        if self._fixed is None or self._targets_move:
            boxes = self._model.targets(self._board, state)
            self._fixed = self._keys + (_clicks(boxes, self._by_target) if self._clicks else ())
        return self._fixed


@lru_cache(maxsize=1024)
def _clicks(boxes: tuple[tuple[int, int, int, int], ...], by_target: bool) -> tuple[Aimed, ...]:
    owners = [[NO_TARGET] * SIDE for _ in range(SIDE)]
    for number, (x, y, width, height) in reversed(list(enumerate(boxes))):
        left, right = max(x, 0), min(x + width, SIDE)
        for row in owners[max(y, 0) : max(y + height, 0)] if left < right else ():
            row[left:right] = [number] * (right - left)
    chosen: dict[int, Aimed] = {}
    for number, (x, y, width, height) in enumerate(boxes):
        x, y = x + width // 2, y + height // 2
        if 0 <= x < SIDE and 0 <= y < SIDE and owners[y][x] == number:
            chosen[number] = Aimed(CLICK_ID, x, y, number)
    if not by_target:
        every = (Aimed(CLICK_ID, x, y, owner) for y, row in enumerate(owners) for x, owner in enumerate(row))
        return tuple(dict.fromkeys([*chosen.values(), *every]))
    for y, row in enumerate(owners):
        for owner in sorted(set(row) - chosen.keys()):
            chosen[owner] = Aimed(CLICK_ID, row.index(owner), y, owner)
    return tuple(chosen.values())
