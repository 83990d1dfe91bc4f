"""Small games of shapes that keys move."""

import numpy as np
from toys import INK, Toy


class Pieces(Toy):
    """Keys move the chosen shape three pixels, and the fifth chooses the next. Yellow is to be covered."""

    keys = (1, 2, 3, 4, 5)
    shapes = ((9, ("##", "#.", "#.")), (8, ("###", ".#.")))
    levels = ((((3, 3), (12, 4)), ((5, 12), (14, 14))), (((14, 3), (4, 13)), ((3, 5), (11, 10))))

    def _load(self):
        self.places, self.homes = map(list, self.levels[self._level])
        self.lost, self.presses = False, 0

    @property
    def chosen(self):
        return self.presses % len(self.shapes)

    def move(self, dx, dy):
        x, y = self.places[self.chosen]
        if 0 <= x + dx < 19 and 0 <= y + dy < 19:
            self.places[self.chosen] = (x + dx, y + dy)

    def blocks(self, places):
        return {
            (left + x, top + y): ink
            for (ink, rows), (left, top) in zip(self.shapes, places)
            for y, row in enumerate(rows)
            for x, sign in enumerate(row)
            if sign == "#"
        }

    def covering(self):
        return self.blocks(self.places)

    def won(self):
        return self.blocks(self.homes).keys() <= self.covering().keys()

    def _draw(self):
        screen = np.full((64, 64), INK["."], dtype=np.uint8)
        for (x, y), ink in (dict.fromkeys(self.blocks(self.homes), INK["k"]) | self.covering()).items():
            if x >= 0:
                screen[3 * y : 3 * y + 3, 3 * x : 3 * x + 3] = ink
        x, y = self.places[self.chosen]
        screen[3 * y + 1, 3 * x + 1] = 0
        return screen.tobytes()


class Reflected(Pieces):
    """One shape, whose image in an upright strip must cover the yellow beyond it."""

    keys = (1, 2, 3, 4)
    shapes = ((9, ("#", "#", "#")),)
    levels = ((((3, 3),), ((14, 9),)), (((6, 14),), ((18, 5),)))

    def move(self, dx, dy):
        if self.places[0][0] + dx < 10:
            super().move(dx, dy)

    def covering(self):
        blocks = super().covering()
        return blocks | {(20 - x, y): 4 for x, y in blocks} | {(10, y): 10 for y in range(22)}


class Undoable(Pieces):
    """The seventh key takes back the latest move, and a click on a shape chooses it."""

    keys = (1, 2, 3, 4, 5, 6, 7)

    def _load(self):
        super()._load()
        self.past = []

    def move(self, dx, dy):
        before = list(self.places)
        super().move(dx, dy)
        self.past += [before] * (before != self.places)

    def act(self, action):
        self.action = action
        return super().act(action)

    def press(self):
        number, x, y = self.action
        if number == 5:
            super().press()
        elif number == 7 and self.past:
            self.places = self.past.pop()
        elif number == 6 and (ink := self.covering().get((x // 3, y // 3))):
            self.presses = [shape[0] for shape in self.shapes].index(ink)
