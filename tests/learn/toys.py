"""Small key games with one twist each, drawn as plain cells. They share no code with the learner."""

import numpy as np

from playproof._games.game import Game
from playproof._record.steps import RESET, Observation

PITCH = 7
INK = {".": 5, "#": 3, "@": 9, "G": 14, "k": 11, "D": 12, "i": 10, "p": 7, "x": 8, "s": 15, "c": 13, "o": 2}
WAYS = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}


class Toy(Game):
    """Reach G. Subclasses change what is solid, where a move ends, and what follows it."""

    levels: tuple[str, ...] = ()
    keys = (1, 2, 3, 4)
    pitch, margin = PITCH, 1

    def __init__(self):
        self._level = 0
        self._load()
        self.opening = self._observe([])

    def solid(self, cell):
        return self.cells.get(cell, "#") in "#D"

    def move(self, dx, dy):
        if not self.solid(ahead := (self.player[0] + dx, self.player[1] + dy)):
            self.player = ahead
            self.arrive(dx, dy)

    def arrive(self, dx, dy):
        self.lost = self.cells[self.player] == "x"

    def press(self):
        self.presses += 1

    def won(self):
        return self.cells[self.player] == "G"

    def shown(self):
        return self.cells | {self.player: "@"}

    def find(self, sign):
        return [cell for cell, shown in self.cells.items() if shown == sign]

    def act(self, action):
        if action == RESET:
            self._load()
        elif action.id in WAYS:
            self.move(*WAYS[action.id])
        else:
            self.press()
        if self.lost or not self.won():
            return self._observe([])
        board = self._draw()
        self._level += 1
        if self._level == len(self.levels):
            return Observation((board,), "WIN", self._level, self._level, self.keys)
        self._load()
        return self._observe([board])

    def close(self):
        pass

    def _load(self):
        rows = self.levels[self._level].split()
        self.cells = {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
        (self.player,) = self.find("@")
        self.cells[self.player] = "."
        self.lost, self.presses = False, 0

    def _draw(self):
        screen = np.full((64, 64), INK["#"], dtype=np.uint8)
        for (x, y), sign in self.shown().items():
            left, top = ((at + self.margin) * self.pitch for at in (x, y))
            screen[top : top + self.pitch, left : left + self.pitch] = INK[sign]
        return screen.tobytes()

    def _observe(self, earlier):
        state = "GAME_OVER" if self.lost else "NOT_FINISHED"
        return Observation((*earlier, self._draw()), state, self._level, len(self.levels), self.keys)


class Hazards(Toy):
    levels = ("@.x.G ..x.. .....", "@x..G .x.x. ...x.")


class Keys(Toy):
    """The door opens for good once every key is taken."""

    levels = ("..@D.G ...#.. k..#..", "k.#.G ..D.. @.#.. ..#.. k.#..", "G.#..k ..#... ..D.@.")

    def arrive(self, dx, dy):
        if self.cells[self.player] == "k":
            self.cells[self.player] = "."
            self.cells |= dict.fromkeys([] if self.find("k") else self.find("D"), ".")


class Gate(Keys):
    """The door never changes its look."""

    def solid(self, cell):
        return super().solid(cell) and (self.cells.get(cell) != "D" or bool(self.find("k")))

    def arrive(self, dx, dy):
        if self.cells[self.player] == "k":
            self.cells[self.player] = "."


class Coins(Gate):
    levels = ("@..k ....  k...", "k...k ..@.. k.#.k")

    def won(self):
        return not self.find("k")


class Ice(Toy):
    levels = ("..@iii. .####i. .####.. G......", "@.iii.. ..i#i.. ..iiG..")

    def arrive(self, dx, dy):
        if self.cells[self.player] == "i":
            self.move(dx, dy)


class Portals(Toy):
    levels = ("@..#..G ..p#... ...#p..", "G.#...@ ..#.... p.#.p..")

    def arrive(self, dx, dy):
        if self.cells[self.player] == "p":
            (self.player,) = set(self.find("p")) - {self.player}


class Switch(Toy):
    """Each step onto the switch opens the shut doors and shuts the open ones."""

    levels = ("..@D.G ...#.. s..#..", "@.D..o.G ..#..#.. s.#.s#..")

    def arrive(self, dx, dy):
        if self.cells[self.player] == "s":
            self.cells |= dict.fromkeys(self.find("D"), "o") | dict.fromkeys(self.find("o"), "D")


class Phasing(Toy):
    """The fifth key makes doors passable or solid again, and nothing shows it."""

    levels = ("..@D.G ...D.. ...D..", "G.D... ..D..@", "@... DDDD ...G")
    keys = (1, 2, 3, 4, 5)

    def solid(self, cell):
        return super().solid(cell) and (self.cells.get(cell) != "D" or self.presses % 2 == 0)


class Crumbling(Toy):
    levels = ("@.oo..G ..oo...", "@o..# .o.o. #..oG")

    def move(self, dx, dy):
        left = self.player
        super().move(dx, dy)
        if left != self.player and self.cells[left] == "o":
            self.cells[left] = "#"


class Pits(Toy):
    """A crate pushed into a pit fills it."""

    levels = ("....#.. @.c.D.G ....#..", ".....#. .c...DG ..@..#.")

    def move(self, dx, dy):
        x, y = self.player
        ahead, beyond = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
        if self.cells.get(ahead) == "c" and self.cells.get(beyond) in (".", "D"):
            self.cells |= {ahead: ".", beyond: "c" if self.cells[beyond] == "." else "."}
        if self.cells.get(ahead) != "c":
            super().move(dx, dy)


class Chaser(Toy):
    """After each move, x steps towards the player: sideways if it can."""

    levels = ("@.....G ....... .###### x......", "G.....@ ....... ######. ......x")

    def arrive(self, dx, dy):
        ((x, y),) = self.find("x")
        right, down = np.sign(np.subtract(self.player, (x, y))).tolist()
        steps = [cell for cell in ((x + right, y), (x, y + down)) if cell != (x, y) and not self.solid(cell)]
        end = steps[0] if steps else (x, y)
        self.cells |= {(x, y): "."} | {end: "x"}
        self.lost = self.player in (end, (x, y))


class Mirrored(Toy):
    """In the right half of the room, left and right are exchanged."""

    levels = ("@...... ....... ......G", "......@ ..#.... G.#....", "@..#..G ....... .......")

    def move(self, dx, dy):
        super().move(-dx if self.player[0] >= 4 else dx, dy)


class Sentry(Toy):
    """After every key, x takes the next step of a square round."""

    levels = ("@....#G .....#. .x...#. .....#. .......", "G#....@ .#..... .#.x... .#..... .......")
    round = ((1, 0), (1, 0), (0, 1), (-1, 0), (-1, 0), (0, -1))

    def move(self, dx, dy):
        super().move(dx, dy)
        ((x, y),), (right, down) = self.find("x"), self.round[self.presses % len(self.round)]
        self.cells |= {(x, y): ".", (x + right, y + down): "x"}
        self.lost, self.presses = self.player == (x + right, y + down), self.presses + 1

    def arrive(self, dx, dy):
        pass


class Twin(Toy):
    """p copies each key, and must be on k while the player is on G."""

    levels = ("@..#p.. ...#... ..G#..k", "..@#..p ...#... G..#k..", "@..#p.. .#.#... ..G#.k.")

    def _load(self):
        super()._load()
        (self.twin,) = self.find("p")
        self.cells[self.twin] = "."

    def move(self, dx, dy):
        super().move(dx, dy)
        if not self.solid(ahead := (self.twin[0] + dx, self.twin[1] + dy)):
            self.twin = ahead

    def won(self):
        return super().won() and self.cells[self.twin] == "k"

    def shown(self):
        return super().shown() | {self.twin: "p"}


class Strides(Toy):
    """A move is two cells long, and only the cell between can bar it."""

    levels = ("@.....G .#.#.#. .......", "@#..... .#.###. ...#G..", "....... .#####. @#G....")

    def move(self, dx, dy):
        x, y = self.player
        if not self.solid((x + dx, y + dy)):
            self.player = x + 2 * dx, y + 2 * dy


class Flicker(Toy):
    """After every key, x takes the next place of a round that follows no rule."""

    levels = ("@.....G ....... ....... #.#.#.#", "G.....@ ....... ....... ##...##")
    rounds = (((3, 1), (6, 2), (1, 2), (5, 1), (2, 1)), ((1, 1), (4, 2), (6, 1), (0, 2)))

    def move(self, dx, dy):
        super().move(dx, dy)
        self.presses += 1

    def shown(self):
        places = self.rounds[self._level]
        return self.cells | {places[self.presses % len(places)]: "x", self.player: "@"}


class Bomb(Toy):
    """x changes colour with each key. At the fourth it clears doors and kills, one cell round."""

    levels = ("@...#.. ...xD.G ....#..", "G.#.... ..Dx... ..#...@")

    def _load(self):
        super()._load()
        (self.bomb,) = self.find("x")
        self.cells[self.bomb] = "."

    def solid(self, cell):
        return super().solid(cell) or (cell == self.bomb and self.presses < 4)

    def move(self, dx, dy):
        self.presses += 1
        blast = [
            cell
            for cell in self.cells
            if self.presses == 4 and np.abs(np.subtract(cell, self.bomb)).sum() <= 1
        ]
        self.cells |= {cell: "." for cell in blast if self.cells[cell] == "D"}
        super().move(dx, dy)
        self.lost = self.player in blast

    def shown(self):
        return super().shown() | ({self.bomb: "xkps"[self.presses]} if self.presses < 4 else {})


class Facing(Toy):
    """A white nose shows the way of the player's last move. Bumping into a wall does not turn it."""

    levels = ("@...... ....... ......G",)
    nose = (1, 0)

    def arrive(self, dx, dy):
        self.nose = (dx, dy)

    def _draw(self):
        screen = bytearray(super()._draw())
        x, y = ((at + 1) * PITCH + 3 + 2 * way for at, way in zip(self.player, self.nose))
        screen[64 * y + x] = 0
        return bytes(screen)


class Pilgrimage(Toy):
    """G wins on the fifth visit, and nothing shows the count."""

    levels = ("@.....G ....... .......",)

    def arrive(self, dx, dy):
        self.presses += self.cells[self.player] == "G"

    def won(self):
        return self.presses == 5


class Fickle(Toy):
    """On the last level, k wins and G does not."""

    levels = ("@...G .....", "G.... ....@", "@.G.. ....k")

    def won(self):
        return self.cells[self.player] == "GGk"[self._level]


class Tallied(Toy):
    """A row of dots at the top shows which column the player is in."""

    levels = ("@..G... .......", "@.G.... .......")

    def _draw(self):
        screen = bytearray(super()._draw())
        for column in range(self.player[0]):
            screen[64 + 1 + 2 * column] = INK["x"]
        return bytes(screen)


class Avalanche(Toy):
    """Crates are pushed and then fall, and the player slides on ice: three twists at once."""

    levels = (
        "@.c.... ###.... ....... G.iii..",
        "@c..c.. ##.##.. ..iii.. ....#.G",
        "....c.@ ..#.### .iii... G..#...",
    )

    def _load(self):
        super()._load()
        self.crates = set(self.find("c"))
        self.cells |= dict.fromkeys(self.crates, ".")

    def solid(self, cell):
        return super().solid(cell) or cell in self.crates

    def move(self, dx, dy):
        x, y = self.player
        if (ahead := (x + dx, y + dy)) in self.crates and not self.solid(beyond := (x + 2 * dx, y + 2 * dy)):
            self.crates ^= {ahead, beyond}
        while not self.solid(ahead := (self.player[0] + dx, self.player[1] + dy)):
            self.player = ahead
            if self.cells[ahead] != "i":
                break
        while falling := [
            (x, y) for x, y in self.crates if not self.solid((x, y + 1)) and (x, y + 1) != self.player
        ]:
            self.crates = self.crates - set(falling) | {(x, y + 1) for x, y in falling}

    def shown(self):
        return super().shown() | dict.fromkeys(self.crates, "c")
