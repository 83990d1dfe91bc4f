"""The author's model at the start of a level, and what it says where the engine is too large to search."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from playproof._audit.entering import Entrance, enter
from playproof._audit.findings import Route
from playproof._audit.sandbox import GameFault, guarded
from playproof._check.judge import check
from playproof._errors import BadInput
from playproof._language.model import Level, Model, load
from playproof._language.types import Fields
from playproof._plan import Exhausted, Found, Limits, plan
from playproof._plan.cyclic import puzzle_of
from playproof._plan.linear import cheapest
from playproof._plan.moves import Moves, as_action
from playproof._plan.structure import cyclic_of
from playproof._prove.decide import Decider
from playproof._prove.effort import ASKED, Effort
from playproof._prove.rivals import Theory
from playproof._record.screens import PIXELS, SIDE
from playproof._record.steps import Action, Observation, Play, Record
from playproof._store.claims import Question

_MODEL_SECONDS = 10


@dataclass(frozen=True)
class Ruling:
    """If `is_settled`, then under the model `win` is a shortest win or there is none, for `reason`."""

    win: Route | None = None
    is_settled: bool = False
    reason: str = ""
    marked: bytes | None = None


def trusted[R](function: Callable[..., R], *arguments: object) -> R:
    """Call into the model. What goes wrong there is not the game's fault."""
    try:
        return guarded(b"", function, *arguments, seconds=_MODEL_SECONDS)
    except GameFault as error:
        raise BadInput(f"the model failed: {error}") from None


def model_at(source: str, entry: Entrance, approach: Sequence[Observation]) -> tuple[Model, Level, Fields]:
    """The model, and the level and state that it makes of what the game showed on the way in."""
    model, play = trusted(load, source), Play(approach[0])
    for action, seen in zip(entry.lead_in, approach[1:]):
        play = play.then(action, seen)
    visit = trusted(check, model, Record("", (play,))).visits[-1]
    return model, visit.level, visit.start


def rule_on(entry: Entrance, source: str, seconds: float) -> Ruling:
    approach = enter(entry)[1]
    model, level, start = model_at(source, entry, approach)
    offered, limits, ruling = approach[-1].available_actions, Limits(1 << 62, seconds / 2), Ruling()
    if model.program.reveal:  # It has seen only part of the board.
        return ruling
    with suppress(GameFault):  # It ran out of time.
        if cyclic_of(model.program):
            ruling = guarded(
                b"", _by_algebra, model, level, start, offered, limits, seconds=ceil(seconds / 2)
            )
        if not ruling.is_settled or any(action.id not in offered for action in ruling.win or ()):
            ruling = Ruling()
            result = guarded(b"", plan, model, level, start, offered, limits, seconds=ceil(seconds))
            if isinstance(result, Found):
                ruling = Ruling(result.actions, result.shortest and not model.program.undo)
            elif isinstance(result, Exhausted) and not model.program.undo:
                ruling = Ruling(None, True, "None of the model's states that can be reached is a win.")
    return ruling


def _by_algebra(model: Model, level: Level, start: Fields, offered: Iterable[int], limits: Limits) -> Ruling:
    """The prover's minima take long, since they come with an argument for Lean, so elimination goes first."""
    shape, moves = cyclic_of(model.program), Moves(model, level.board, offered)(start)
    puzzle = puzzle_of(model, shape, level.board, start, moves) if shape else None
    if puzzle and (ways := cheapest(puzzle)):
        route = tuple(as_action(move) for move, count in zip(moves, ways[0]) for _ in range(count))
        if model.wins(level.board, model.run(level, start, route)):
            return Ruling(route, is_settled=True)
    effort = Effort(0, ASKED.reason_nodes, limits)
    finding = Decider([Theory((), model)], level, start, effort).decide(Question(1))
    marked = bytes(
        any(
            x <= index % SIDE < x + width and y <= index // SIDE < y + height
            for x, y, width, height in finding.marks
        )
        for index in range(PIXELS)
    )
    win = None if finding.win is None else tuple(Action(*action) for action in finding.win)
    is_settled = finding.verdict == "unwinnable" or finding.minimum is not None
    return Ruling(win, is_settled, finding.reason, marked if finding.marks else None)
