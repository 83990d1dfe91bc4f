"""Small games of tiles with one twist each. They share no code with the learner."""

import numpy as np
from toys import INK, PITCH, WAYS, Toy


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


class Spreading(Board):
    """A click next to G turns the floor to G, and each level wants its own number of them."""

    levels = ("G...... ....... ....... .......", "...#... ...#..G ....... ...#...")
    quotas = (14, 18)

    def click(self, cell):
        if any(self.cells[near] == "G" for near in self.beside(cell)):
            self.cells[cell] = "G"

    def won(self):
        return len(self.find("G")) >= self.quotas[self._level]


class Hasty(Spreading):
    quotas = (3, 4)


class Sandpile(Board):
    """A cell holds up to three grains, and a fourth scatters them. Each level wants its own total."""

    levels = ("p...... ....... ...k... ....... .......", "....... ..k.... ....... .....p. .......")

    def click(self, cell):
        self.cells[cell] = ".pkx."[".pkx".index(self.cells[cell]) + 1]
        for near in self.beside(cell) if self.cells[cell] == "." else ():
            self.click(near)

    def won(self):
        return sum(map(".pkx".index, self.cells.values())) == (40, 25)[self._level]


class Guards(Board):
    """A click lights a post or puts it out. Each white line must end on a lit post."""

    levels = ("i...i.. ....... ..i....", "i..i..i ....... ....... .i...i.", "i.....i ....... i.....i")
    lines = (((0, 1), (1, 2), (0, 2)), ((0, 1), (1, 2), (2, 4), (0, 3)), ((0, 1), (1, 3), (2, 3)))

    def ends(self):
        posts = sorted(self.find("i") + self.find("G"), key=lambda cell: cell[::-1])
        return [(posts[one], posts[other]) for one, other in self.lines[self._level]]

    def click(self, cell):
        self.cells[cell] = {"i": "G", "G": "i"}.get(self.cells[cell], ".")

    def won(self):
        return all("G" in (self.cells[one], self.cells[other]) for one, other in self.ends())

    def pixels(self):
        screen = super().pixels()
        for ends in self.ends():
            x, y = np.linspace(*((np.add(end, 1) * PITCH + 1) for end in ends), 99).round().astype(int).T
            screen[y, x] = 0
        return screen


class Sliding(Board):
    """Keys move the gap. Nothing shows the order that wins."""

    levels = ("kpx s.G", "k.x spG", "pxG k.s", "sk. Gxp")
    keys = (1, 2, 3, 4)
    order = "kpxsG."

    def move(self, dx, dy):
        ((x, y),) = self.find(".")
        if (x + dx, y + dy) in self.cells:
            self.cells |= {(x, y): self.cells[x + dx, y + dy], (x + dx, y + dy): "."}

    def won(self):
        return "".join(self.cells.values()) == self.order

    def pixels(self):
        screen = super().pixels()
        screen[::PITCH], screen[:, ::PITCH] = INK["#"], INK["#"]
        return screen


class Swapping(Sliding):
    """One click chooses a tile, unseen, and the next exchanges it. A miniature shows the order that wins."""

    levels = ("kpx scG", "xsG kcp")
    keys = (6,)

    @property
    def order(self):
        return ("Gxkcsp", "ckpGxs")[self._level]

    def click(self, cell):
        if self.chosen:
            self.cells |= {cell: self.cells[self.chosen], self.chosen: self.cells[cell]}
        self.chosen = None if self.chosen else cell

    def pixels(self):
        screen = super().pixels()
        screen[50:52, 50:53] = np.reshape([INK[sign] for sign in self.order], (2, 3))
        return screen


class Slotting(Swapping):
    """Tokens go into the slots in the order of the frames above, and the fifth key has them judged."""

    levels = ("###### .#.#.# ###### k#p#x#", "###### .#.#.# ###### s#G#k#")
    keys = (5, 6)

    @property
    def order(self):
        return ("xkp", "Gks")[self._level]

    def click(self, cell):
        if self.chosen or self.cells[cell] != ".":
            super().click(cell)

    def won(self):
        return self.action.id == 5 and "".join(self.cells[x, 1] for x in (0, 2, 4)) == self.order

    def pixels(self):
        screen = np.full((64, 64), INK["#"], dtype=np.uint8)
        for (x, y), sign in self.cells.items():
            inset = 1 + 2 * (sign == ".")
            screen[(y + 1) * PITCH :, (x + 1) * PITCH :][inset : 8 - inset, inset : 8 - inset] = INK[sign]
        for n, sign in enumerate(self.order):
            screen[44:52, 10 + 12 * n :][:, :8], screen[45:51, 11 + 12 * n :][:, :6] = INK[sign], INK["."]
        return screen


class Printing(Board):
    """Keys slide a roller under a canvas, the fifth inks its part, and swatches choose the ink."""

    levels = ("kxx", "xik", "ikx")
    keys = (3, 4, 5, 6)
    inks = "xki"

    def _load(self):
        self.canvas, self.ink, self.place, self.lost = ["o"] * 3, "x", 0, False

    def move(self, dx, dy):
        self.place = min(max(self.place + dx, 0), 2)

    def press(self):
        number, x, y = self.action
        if number == 5:
            self.canvas[self.place] = self.ink
        elif 3 <= y < 8 and 30 <= x < 54 and (x - 30) % 8 < 5:
            self.ink = self.inks[(x - 30) // 8]

    def won(self):
        return "".join(self.canvas) == self.levels[self._level]

    def pixels(self):
        screen = np.full((64, 64), INK["."], dtype=np.uint8)
        for n, (wanted, shown, ink) in enumerate(zip(self.levels[self._level], self.canvas, self.inks)):
            screen[2:10, 2 + 4 * n :][:, :4], screen[24:32, 24 + 4 * n :][:, :4] = INK[wanted], INK[shown]
            screen[4:7, 31 + 8 * n :][:, :3] = INK[ink]
        screen[36:46, 24 + 4 * self.place :][:, :4] = INK[self.ink]
        return screen
