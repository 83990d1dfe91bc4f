"""What the tools ask of a model at one moment. These functions run in the worker."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from playproof._check.fields import field_paths
from playproof._child import watchdog
from playproof._language.model import Aimed, Model, load, picture_of
from playproof._language.program import library_type
from playproof._language.snippets import evaluate
from playproof._language.types import INT, PICTURE, Drawing, Fields, Many, Type, Value
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Action, Outcome
from playproof._workbench.assessing import Assessment, Position
from playproof._workbench.spelling import fields_text, value_data, value_text

_LONGEST_FIELD, _LONGEST_CHANGE = 1500, 60


@dataclass(frozen=True)
class Inside:
    """The model at one moment, in words, and its picture."""

    lines: tuple[str, ...]
    picture: Drawing


@dataclass(frozen=True)
class Prediction:
    """Where a dry run ends. `steps` has a line for each action that was played."""

    steps: tuple[str, ...]
    fired: tuple[tuple[str, ...], ...]
    outcome: Outcome
    state: object
    state_lines: tuple[str, ...]
    picture: Drawing


class Shown(NamedTuple):
    """What a snippet can know of a moment without a model. At an opening, the action is a reset."""

    level: int
    screen: Screen
    previous: Screen
    frames: tuple[Screen, ...]
    action: Action


@dataclass(frozen=True)
class Evaluated:
    type: str
    text: str
    data: object
    value: Value


def inside(source: str, found: Assessment) -> Inside:
    model, (board, state) = load(source), _judged(found)
    if verdict := found.latest:
        lines = [f"Rules fired: {_firings_text(verdict.firings)}. The model says {verdict.outcome}."]
    else:
        lines = ["The model's board:", *fields_text(model.program.board, board, _LONGEST_FIELD)]
    lines += ["The model's state:", *fields_text(model.program.state, state, _LONGEST_FIELD)]
    with watchdog():
        return Inside(tuple(lines), model.draw(board, state))


def predict(source: str, position: Position, actions: tuple[Action, ...]) -> Prediction:
    """As far as a win, or a loss that no reset follows."""
    model, (level, state) = load(source), position.now
    lines: list[str] = []
    fired: list[tuple[str, ...]] = []
    for action in actions:
        with watchdog():
            outcome = model.outcome(level.board, state)
            if outcome == Outcome.WON or (outcome == Outcome.LOST and action != RESET):
                break
            level = position.level if action == RESET else level
            before, (state, positions) = state, model.step(level, state, action)
            fired.append(model.firings(level.board, before, action, positions))
            changes = "; ".join(_changes(model, before, state)) or "no change"
            lines.append(f"{len(fired)}. {action}, fires {_firings_text(fired[-1])}: {changes}")
    kind = model.program.state
    with watchdog():
        outcome, picture = model.outcome(level.board, state), model.draw(level.board, state)
    described = value_data(kind, state), tuple(fields_text(kind, state, _LONGEST_FIELD))
    return Prediction(tuple(lines), tuple(fired), outcome, *described, picture)


def evaluated(snippet: str, shown: Shown, source: str | None, found: Assessment | None) -> Evaluated:
    action = Aimed(*shown.action)
    names: dict[str, tuple[Type | str, Value]] = {
        "level": (INT, shown.level),
        "screen": (PICTURE, picture_of(shown.screen)),
        "previous": (PICTURE, picture_of(shown.previous)),
        "frames": (Many(PICTURE), tuple(map(picture_of, shown.frames))),
    }
    with watchdog():
        if source and found:
            model, (board, state) = load(source), _judged(found)
            before, program = found.before if found.latest else state, model.program
            action = model.aim(board, before, shown.action)
            names["board"] = (program.board.name, board)
            names |= {"state": (program.state.name, state), "before": (program.state.name, before)}
    with watchdog():
        kind, value = evaluate(snippet, source or "", names | {"action": (library_type("Action"), action)})
        return Evaluated(str(kind), value_text(kind, value), value_data(kind, value), value)


def _judged(found: Assessment) -> tuple[Fields, Fields]:
    """The board and the state that were compared with the latest screen, be they right or wrong."""
    if found.latest:
        return found.latest.board, found.latest.state
    return found.position.level.board, found.position.now[1]


def _firings_text(names: tuple[str, ...]) -> str:
    counts = {name: names.count(name) for name in names}
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in counts.items()) or "none"


def _changes(model: Model, before: Fields, after: Fields) -> Iterator[str]:
    for path in field_paths(model.program.state):
        if path.of(before) != path.of(after):
            text = value_text(path.type, path.of(after))
            is_short = len(text) <= _LONGEST_CHANGE and path.type != PICTURE
            yield f"{path} = {text}" if is_short else f"{path} changes"
