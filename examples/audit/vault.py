"""A small game with faulty levels, to try `playproof audit` on. The arrows walk, and ACTION5 takes a key."""

from arcengine import ARCBaseGame, Camera, Level, Sprite

# P is the player, k a key, D a door that needs it, o a pit with no way out and G the goal.
MAPS = [
    ["######", "#P.k.#", "#o##D#", "####.#", "#G...#", "######"],
    ["######", "#P.D.#", "#k##.#", "#.#G.#", "#....#", "######"],
    ["######", "#P.Dk#", "#.##.#", "#.#G.#", "#..#.#", "######"],
]
COLOURS = {"#": 3, "k": 11, "D": 8, "o": 13, "G": 14, "P": 9}
STEPS = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}


def level_of(rows):
    sprites = [
        Sprite([[COLOURS[kind]]], kind, x, y, layer=int(kind == "P"))
        for y, row in enumerate(rows)
        for x, kind in enumerate(row)
        if kind != "."
    ]
    return Level(sprites, grid_size=(6, 6))


class Vault(ARCBaseGame):
    def __init__(self):
        levels = [level_of(rows) for rows in MAPS]
        super().__init__("vault", levels, Camera(background=5), available_actions=[1, 2, 3, 4, 5])

    def on_set_level(self, level):
        self.rows, self.player = MAPS[self.level_index], level.get_sprites_by_name("P")[0]
        self.has_key = False

    def step(self):
        x, y = self.player.x, self.player.y
        if self.action.id.value == 5 and self.rows[y][x] == "k" and not self.has_key:
            self.has_key = True
            self.current_level.remove_sprite(self.current_level.get_sprites_by_name("k")[0])
        elif self.action.id.value in STEPS and self.rows[y][x] != "o":
            dx, dy = STEPS[self.action.id.value]
            ahead = self.rows[y + dy][x + dx]
            if ahead != "#" and (ahead != "D" or self.has_key):
                self.player.move(dx, dy)
            if ahead == "G":
                self.next_level()
        self.complete_action()
