"""Altered screens of a recorded level, to state a few theorems about boards that were never played."""

import random
from collections.abc import Iterator

from playproof._language.model import Level, Model, picture_of
from playproof._language.types import PICTURE
from playproof._record.screens import Screen
from playproof.model import parts, stack, tint
from playproof.model._pictures import _unpack

_LARGEST_PART = 150


def altered(model: Model, screen: Screen, number: int, tries: int) -> Iterator[tuple[Screen, Level]]:
    """Screens with one small part recoloured like another, if the model's objects account for that."""
    picture, original = picture_of(screen), model.read(screen, number)
    small = [part for part in parts(picture) if part.size <= _LARGEST_PART]
    options = [
        (part, colour)
        for part in small
        for colour in sorted(
            {other.colour for other in small if other.box[2:] == part.box[2:]} - {part.colour}
        )
    ]
    scenery = [n for n, kind in enumerate(model.program.board.fields.values()) if kind == PICTURE]
    for part, colour in random.Random(number).sample(options, min(tries, len(options))):
        scene = _unpack(stack((picture, tint(part.picture, colour))).colours)
        level = model.read(scene, number)
        explained = level != original and all(level.board[n] == original.board[n] for n in scenery)
        alike = model.draw(*level)[0] == model.draw(*original)[0]
        if explained and alike and model.shows(*level, scene) and not model.wins(*level):
            yield scene, level
