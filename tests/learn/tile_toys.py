"""Small games of tiles with one twist each. They share no code with the learner."""

import numpy as np
from toys import PITCH, WAYS, Toy


class Board(Toy):
    """There is no player. Subclasses say what a click on a cell does."""

    keys = (6,)

    def _load(self):
        rows = self.levels[self._level].split()
        self.cells = {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
        self.lost, self.presses, self.clicked, self.chosen = False, 0, None, None

    def act(self, action):
        self.action = action
        return super().act(action)

    def press(self):
        _, x, y = self.action
        self.clicked = (x // self.pitch - self.margin, y // self.pitch - self.margin)
        if self.action.id == 6 and self.cells.get(self.clicked, "#") != "#":
            self.click(self.clicked)

    def beside(self, cell):
        return [near for dx, dy in WAYS.values() if (near := (cell[0] + dx, cell[1] + dy)) in self.cells]

    def shown(self):
        return self.cells

    def pixels(self):
        return np.frombuffer(super()._draw(), dtype=np.uint8).reshape(64, 64).copy()

    def _draw(self):
        return self.pixels().tobytes()


class Rippling(Board):
    """A click turns k to G. It leaves a white dot on the cell until the next click."""

    levels = ("k..k... ....... .k..... ....k..", "..k.... k....k. ....... ...k..k", "k.k.k.. ....... .k.k...")

    def click(self, cell):
        self.cells |= {cell: "G"} if self.cells[cell] == "k" else {}

    def won(self):
        return not self.find("k")

    def pixels(self):
        screen = super().pixels()
        if self.clicked and max(self.clicked) < 8:
            x, y = ((at + 1) * PITCH + PITCH // 2 for at in self.clicked)
            screen[y, x] = 0
        return screen


class Lights(Board):
    """A click switches a cell and the four beside it. All must be off."""

    levels = (
        ".k..... kkk.... .k..... .......",
        "kk...k. k...kkk .....k. .......",
        "...k... ..kk.k. ...k.kk .....k.",
    )

    def click(self, cell):
        for near in (cell, *self.beside(cell)):
            self.cells[near] = "k" if self.cells[near] == "." else "."

    def won(self):
        return not self.find("k")


class Speckled(Rippling):
    """Specks come and go at random, at one spot of the cells."""

    def pixels(self):
        screen, self.presses = Board.pixels(self), self.presses + 1
        chance = np.random.default_rng(self.presses)
        for x, y in (chance.integers(1, (8, 5)) * PITCH + 1 for _ in range(4)):
            screen[y, x] = 0
        return screen
