"""Clicks written as `{snippet}` in a batch, which the model turns into pixels."""

import re
from collections.abc import Iterator

from playproof._child import watchdog
from playproof._errors import BadInput
from playproof._language.model import load
from playproof._language.program import library_type
from playproof._language.snippets import evaluate
from playproof._language.types import INT, Fixed, Many, Maybe, Type, Value, as_ints, as_tuple
from playproof._language.worker import in_worker
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, RESET, Action
from playproof._workbench.assessing import Position
from playproof._workbench.moments import JOB_SECONDS
from playproof._workbench.spelling import MAX_BATCH, read_batch

SNIPPET = re.compile(r"\{([^{}]*)\}")


def read_aimed_batch(text: str, source: str, position: Position) -> tuple[Action, ...]:
    """Each snippet sees the state that the model predicts after the actions before it."""
    words: list[Action | str] = []
    for index, piece in enumerate(SNIPPET.split(text)):
        if index % 2:
            words.append(piece.strip())
        elif piece.strip():
            words += read_batch(piece)
    if not (batch := in_worker(_aimed, source, position, words, seconds=JOB_SECONDS)):
        raise BadInput("the batch has no action, since its snippets give nothing to click")
    return batch


def _aimed(source: str, position: Position, words: list[Action | str]) -> tuple[Action, ...]:
    model, (level, state) = load(source), position.now
    batch: list[Action] = []
    for word in words:
        if isinstance(word, str):
            board = (model.program.board.name, level.board)
            with watchdog():
                found = evaluate(word, source, {"board": board, "state": (model.program.state.name, state)})
            actions = [_click(word, x, y) for x, y in _points(word, *found)]
        else:
            actions = [word]
        batch += actions
        if len(batch) > MAX_BATCH:
            raise BadInput(f"a batch has from 1 to {MAX_BATCH:,} actions")
        for action in actions:
            level = position.level if action == RESET else level
            with watchdog():
                state, _ = model.step(level, state, action)
    return tuple(batch)


def _points(snippet: str, kind: Type, value: Value) -> Iterator[tuple[int, int]]:
    if kind == library_type("Box"):
        x, y, width, height = as_ints(value)
        yield x + width // 2, y + height // 2
        return
    match kind:
        case Maybe(item) if value is not None:
            yield from _points(snippet, item, value)
        case Fixed() | Many() if kind in (Fixed((INT, INT)), Many(INT)) and len(as_tuple(value)) == 2:
            x, y = as_ints(value)
            yield x, y
        case Fixed(items):
            for item, each in zip(items, as_tuple(value)):
                yield from _points(snippet, item, each)
        case Many(item):
            for each in as_tuple(value):
                yield from _points(snippet, item, each)
        case _:
            given = "None" if value is None else kind
            raise BadInput(f"{snippet!r:.60} gives {given}, not a Box, a pixel (x, y) or a tuple of those")


def _click(snippet: str, x: int, y: int) -> Action:
    if not (0 <= x < SIDE and 0 <= y < SIDE):
        raise BadInput(f"{snippet!r:.60} aims at ({x}, {y}), which is off the screen, so nothing was sent")
    return Action(CLICK_ID, x, y)
