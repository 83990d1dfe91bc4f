"""Boxes, guards and tuples. This module and its siblings are written in the model language."""

from playproof.model._core import Action, Box


def always[B, S](board: B, state: S, action: Action) -> bool:
    """Any action at all."""
    return True


def is_click[B, S](board: B, state: S, action: Action) -> bool:
    """The action is a click, anywhere."""
    return action.id == 6


def hits_target[B, S](board: B, state: S, action: Action) -> bool:
    """The action is a click on one of the model's targets."""
    return action.target >= 0


def contains(box: Box, x: int, y: int) -> bool:
    """The pixel lies in the box."""
    return box.x <= x < box.x + box.width and box.y <= y < box.y + box.height


def overlaps(first: Box, second: Box) -> bool:
    """The boxes share a pixel."""
    across = max(first.x, second.x) < min(first.x + first.width, second.x + second.width)
    return across and max(first.y, second.y) < min(first.y + first.height, second.y + second.height)


def moved(box: Box, dx: int, dy: int) -> Box:
    """The box, `dx` further right and `dy` further down."""
    return Box(box.x + dx, box.y + dy, box.width, box.height)


def grown(box: Box, margin: int) -> Box:
    """The box, with a margin all round."""
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def put[T](values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """The values with the one at `index` replaced. Unchanged unless 0 <= index < len(values)."""
    if 0 <= index < len(values):
        return values[:index] + (value,) + values[index + 1 :]
    return values


def without[T](values: tuple[T, ...], index: int) -> tuple[T, ...]:
    """The values less the one at `index`. Unchanged unless 0 <= index < len(values)."""
    if 0 <= index < len(values):
        return values[:index] + values[index + 1 :]
    return values
