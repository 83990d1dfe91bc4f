"""Random small games, each level a table of moves, and brute force over those tables.

A state is a place, which is drawn, and a secret, which is not. Each level hides the secret in its own way.
"""

import random
from collections import deque
from dataclasses import asdict, dataclass

HIDING_PLACES = (
    *("attribute", "list", "set", "array", "level data", "global", "class", "closure", "display"),
    *("sprite", "slots", "generator"),
)
PLACES, SECRETS, KEYS = 4, 3, (1, 2)

_SOURCE = """
import random
import numpy as np
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

TABLES = {tables!r}
secret = 0
DRAWS = [random.Random(number).random() for number in range(3)]

class Slots:
    __slots__ = ("secret",)

class Bar(RenderableUserDisplay):
    secret = shown = 0

    def render_interface(self, frame):
        frame[63, : self.shown] = 8
        return frame

def closure():
    value = 0
    def swap(new=None):
        nonlocal value
        value = value if new is None else new
        return value
    return swap

class Automata(ARCBaseGame):
    shared = 0

    def __init__(self):
        self.bar, self.swap, self.slots, self.chance = Bar(), closure(), Slots(), random.Random(0)
        levels = [
            Level([Sprite([[9]], "walker"), Sprite([[9]], "ghost", visible=False)], data={{"box": [0]}})
            for _ in TABLES
        ]
        super().__init__("automata", levels, Camera(interfaces=[self.bar]), available_actions=[1, 2, 6])

    def on_set_level(self, level):
        self.table = TABLES[self.level_index]
        self.walker, self.ghost = level.get_sprites()
        self.items, self.members, self.grid, self.used, self.bar.shown = [[0]], set(), np.zeros(2, int), 0, 0
        self.hide(0)

    def hide(self, value):
        global secret
        match self.table["hiding"]:
            case "attribute": self.secret = value
            case "list": self.items[0][0] = value
            case "set": self.members.clear(); self.members.add((value,))
            case "array": self.grid[1] = value
            case "level data": self.current_level.get_data("box")[0] = value
            case "global": secret = value
            case "class": Automata.shared = value
            case "closure": self.swap(value)
            case "display": self.bar.secret = value
            case "sprite": self.ghost.set_position(value, 0)
            case "slots": self.slots.secret = value
            case "generator": self.chance.seed(value)

    def hidden(self):
        match self.table["hiding"]:
            case "attribute": return self.secret
            case "list": return self.items[0][0]
            case "set": return min(self.members)[0]
            case "array": return int(self.grid[1])
            case "level data": return self.current_level.get_data("box")[0]
            case "global": return secret
            case "class": return Automata.shared
            case "closure": return self.swap()
            case "display": return self.bar.secret
            case "sprite": return self.ghost.x
            case "slots": return self.slots.secret
            case "generator": return DRAWS.index(self.chance.random())

    def step(self):
        table, move = self.table, self.action.id.value - 1
        if move == 5:
            move = 2 if (self.action.data["x"], self.action.data["y"]) == table["button"] else 3
        if move >= 0:
            if self.used == table["twist"]:
                move = 3 - move
            place, value = table["moves"][self.walker.x, self.hidden(), move]
            self.walker.set_position(place, 0)
            self.hide(value)
            self.used += 1
            self.bar.shown = self.used
            if (place, value) == table["goal"]:
                self.next_level()
            elif (place, value) == table["trap"] or self.used >= table["budget"]:
                self.lose()
        self.complete_action()
"""


@dataclass(frozen=True)
class Table:
    """Moves 0 and 1 are keys, 2 is a click on the one pixel `button`, and 3 any other click.

    After `twist` actions, the next has another meaning. So there the counter does more than end the level.
    """

    hiding: str
    moves: dict
    goal: tuple
    trap: tuple
    button: tuple
    budget: int
    twist: int

    def after(self, state, move, *, counting=True):
        *where, used = state
        where = self.moves[*where, 3 - move if used == self.twist else move]
        return *where, used + counting

    def is_lost(self, state):
        return state[:2] != self.goal and (state[:2] == self.trap or state[2] >= self.budget)

    def move_of(self, action):
        return action.id - 1 if action.id in KEYS else 2 if action[1:] == self.button else 3

    def follow(self, actions, *, counting=True):
        state = (0, 0, 0)
        for action in actions:
            assert state[:2] != self.goal and not self.is_lost(state)
            state = self.after(state, self.move_of(action), counting=counting)
        return state

    def depths(self, start=(0, 0, 0), moves=range(4), *, counting=True):
        """The fewest actions to each state that is not lost."""
        found, waiting = {start: 0}, deque([start])
        while waiting:
            state = waiting.popleft()
            for move in moves if state[:2] != self.goal else ():
                after = self.after(state, move, counting=counting)
                if after not in found and not self.is_lost(after):
                    found[after] = found[state] + 1
                    waiting.append(after)
        return found

    def fewest(self, start=(0, 0, 0), moves=range(4), *, counting=True):
        depths = self.depths(start, moves, counting=counting)
        return min((depth for state, depth in depths.items() if state[:2] == self.goal), default=None)


def random_tables(seed):
    chance, tables = random.Random(seed), []
    states = [(place, secret) for place in range(PLACES) for secret in range(SECRETS)]
    for hiding in HIDING_PLACES:
        moves = {
            (*state, move): chance.choice(states[max(0, index - 1) : index + 4])
            if chance.random() < 0.7
            else state
            for index, state in enumerate(states)
            for move in range(4)
        }
        goal, trap = chance.sample(states[5:], 2)
        button = chance.randrange(64), chance.randrange(64)
        budget, twist = chance.choice([(3, -1), (4, -1), (6, 1), (5, 2), (40, -1), (40, -1)])
        tables.append(Table(hiding, moves, goal, trap, button, budget, twist))
    return tables


def write_automata(folder, tables):
    path = folder / "automata.py"
    path.write_text(_SOURCE.format(tables=list(map(asdict, tables))))
    return path
