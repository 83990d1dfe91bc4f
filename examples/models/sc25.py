"""Model-written, from screens and recordings of sc25.

A wizard must reach a door. Keys turn and move the wizard. Clicks light the nine runes of a slate, and when
the lit runes match one of the level's cards, that card's spell is cast: resize, teleport or fire. Fire
shatters a crystal, which opens the gate of its colour. Keys, runes and spells all drain the bar on the right.
Clicking a card traces its pattern on the slate, and potions give energy back.

Hidden state: the aim of fire, which is the last key pressed even if that was before a reset; the exact
energy, which the bar rounds; and whether level 1 has played its demonstration.
"""

from enum import Enum, auto

from playproof.model import (
    Action,
    Box,
    Picture,
    board,
    contains,
    crop,
    erase,
    fill,
    find,
    kind,
    law,
    loses,
    moved,
    only,
    overlaps,
    parts,
    pixel,
    put,
    replace,
    rule,
    shift,
    sprite,
    stack,
    state,
    tint,
    wins,
)

# Facts that no level's first screen shows.
BUDGETS = (50, 25, 50, 35, 65, 60)
POTIONS_IN_CRYSTALS = (False, False, False, False, False, True)

WHITE = 0
FLOOR = 2
FRAME = 3
GRATE = 4
WALL = 5
YELLOW = 11
GREEN = 14
PURPLE = 15
BIG = 4
SMALL = 2
UP = 1
DOWN = 2
LEFT = 3
RIGHT = 4
HEADINGS: tuple[tuple[int, int], ...] = ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0))
POTION_ENERGY = 10

NOTHING = sprite(".")
BAR = Box(62, 0, 2, 64)
RUNES = tuple(Box(24 + 5 * (n % 3), 49 + 5 * (n // 3), 3, 3) for n in range(9))
RUNE_ZONES = tuple(
    Box(x, y, w, h) for y, h in ((47, 6), (53, 5), (58, 6)) for x, w in ((22, 6), (28, 5), (33, 6))
)
UNLIT = tuple(False for _ in RUNES)
BIG_WIZARDS = (
    sprite("9999", "9999", "aaaa", "aaaa"),
    sprite("aaaa", "aaaa", "9999", "9999"),
    sprite("99aa", "99aa", "99aa", "99aa"),
    sprite("aa99", "aa99", "aa99", "aa99"),
)
SMALL_WIZARDS = (sprite("99", "aa"), sprite("aa", "99"), sprite("9a", "9a"), sprite("a9", "a9"))
DOORS = (
    sprite("999999", "9aaaa9", "9aaaa9", "9aaaa9", "9aaaa9"),
    sprite("99999", "9aaaa", "9aaaa", "9aaaa", "9aaaa", "99999"),
    sprite("99999", "aaaa9", "aaaa9", "aaaa9", "aaaa9", "99999"),
)
CRYSTAL = sprite("6666", "6..6", "6..6", "6666")
BIG_PAD = sprite("b22b", "2222", "2222", "b22b")
SMALL_PAD = sprite("ff", "ff")
POTION = sprite("ee", "ee")
HALO = sprite("b....b", "......", "......", "......", "......", "b....b")


class Spell(Enum):
    NONE = auto()
    RESIZE = auto()
    TELEPORT = auto()
    FIRE = auto()


@kind
class Card:
    """A spell that the level allows, and the runes that cast it."""

    box: Box
    spell: Spell
    ink: int
    runes: tuple[bool, ...]
    trace: Picture


@kind
class Crystal:
    """A target for fire, which holds shut the gate of its own colour."""

    box: Box
    gate: Box
    picture: Picture


@board
class Board:
    scenery: Picture
    walls: Picture
    grates: Picture
    door: Box
    door_picture: Picture
    cards: tuple[Card, ...]
    crystals: tuple[Crystal, ...]
    big_pads: tuple[Box, ...]
    small_pads: tuple[Box, ...]
    budget: int


@state
class State:
    """`facing` is how the wizard is drawn and `aim` is where fire goes. They differ until the first key."""

    wizard: Box
    facing: int
    aim: int
    lit: tuple[bool, ...]
    traced: Spell
    intact: tuple[bool, ...]
    potions: tuple[Box, ...]
    next_pad: int
    spent: int
    tutorial: bool
    arrived: bool


def read_card(screen: Picture, box: Box) -> Card:
    dots = tuple(pixel(screen, box.x + 1 + 3 * (n % 3), box.y + 1 + 3 * (n // 3)) for n in range(9))
    ink = max(dots)
    spell = Spell.RESIZE if ink == PURPLE else Spell.TELEPORT if ink == YELLOW else Spell.FIRE
    trace = stack(tuple(fill(rune, WHITE) for rune, dot in zip(RUNES, dots) if dot == ink))
    return Card(box, spell, ink, tuple(dot == ink for dot in dots), trace)


def read_crystal(cave: Picture, box: Box) -> Crystal:
    colour = pixel(cave, box.x + 1, box.y + 1)
    gate = next((p.box for p in parts(only(cave, colour)) if not overlaps(p.box, box)), box)
    return Crystal(box, gate, stack((crop(cave, box), crop(cave, gate))))


def read_wizard(cave: Picture) -> tuple[Box, int]:
    poses = (*BIG_WIZARDS, *SMALL_WIZARDS)
    sightings = tuple((box, n % 4 + 1) for n, pose in enumerate(poses) for box in find(cave, pose))
    return sightings[0]


def halo_round(pad: Box) -> Picture:
    margin = (6 - pad.width) // 2
    return shift(HALO, pad.x - margin, pad.y - margin)


def under_halo(screen: Picture, pad: Box) -> Picture:
    """Each dot of the halo is taken to cover the colour that lies just outside it."""
    dots = tuple(
        (x, y, side) for x, side in ((pad.x - 1, -1), (pad.x + BIG, 1)) for y in (pad.y - 1, pad.y + BIG)
    )
    return stack(tuple(fill(Box(x, y, 1, 1), pixel(screen, x + side, y)) for x, y, side in dots))


def read(screen: Picture, level: int) -> tuple[Board, State]:
    frames = tuple(part.box for part in parts(only(screen, FRAME)))
    cards = tuple(read_card(screen, box) for box in frames if box.width == 10)
    cave = erase(screen, stack(tuple(fill(box, WALL) for box in (*frames, BAR))))
    door = next((box for shape in DOORS for box in find(cave, shape)), Box(0, 0, 0, 0))
    wizard, facing = read_wizard(erase(cave, fill(door, WALL)))
    crystals = tuple(read_crystal(cave, box) for box in find(cave, CRYSTAL))
    hidden = tuple(Box(c.box.x, c.box.y, 2, 2) for c in crystals if POTIONS_IN_CRYSTALS[level - 1])
    potions = (*find(cave, POTION), *hidden)
    pads = find(cave, BIG_PAD)
    big_pads = tuple(sorted(pads, key=lambda pad: -pad.x))
    halo = under_halo(screen, big_pads[0]) if len(pads) > 0 else NOTHING
    loose = (wizard, *potions, *RUNES, *(c.box for c in crystals), *(c.gate for c in crystals))
    scenery = stack((screen, halo, fill(BAR, GREEN), *(fill(box, FLOOR) for box in loose)))
    walls = only(scenery, WALL)
    small_pads = find(cave, SMALL_PAD)
    fixed = Board(
        scenery,
        walls,
        only(scenery, GRATE),
        door,
        crop(screen, door),
        cards,
        crystals,
        big_pads,
        small_pads,
        BUDGETS[level - 1],
    )
    lit = tuple(pixel(screen, rune.x, rune.y) == GREEN for rune in RUNES)
    traced = cards[0].spell if len(cards) == 1 else Spell.NONE
    intact = tuple(True for _ in crystals)
    return fixed, State(wizard, facing, UP, lit, traced, intact, potions, 0, 0, level == 1, False)


def enter(board: Board, fresh: State, previous: State) -> State:
    """The aim outlasts resets and levels, and so does a tracing where there is a choice of cards."""
    traced = fresh.traced if len(board.cards) == 1 else previous.traced
    return replace(fresh, aim=previous.aim, traced=traced)


def targets(board: Board, state: State) -> tuple[Box, ...]:
    return (*RUNE_ZONES, *(card.box for card in board.cards))


def standing(board: Board, state: State) -> tuple[Crystal, ...]:
    return tuple(crystal for crystal, intact in zip(board.crystals, state.intact) if intact)


def draw_wizard(state: State) -> Picture:
    poses = BIG_WIZARDS if state.wizard.width == BIG else SMALL_WIZARDS
    return shift(poses[state.facing - 1], state.wizard.x, state.wizard.y)


def pads_for(board: Board, state: State) -> tuple[Box, ...]:
    return board.big_pads if state.wizard.width == BIG else board.small_pads


def destination(board: Board, state: State) -> Box:
    pads = pads_for(board, state)
    return pads[state.next_pad % len(pads)] if state.wizard.width == BIG else pads[0]


def draw_halo(board: Board, state: State) -> Picture:
    if len(pads_for(board, state)) == 0:
        return NOTHING
    return tint(halo_round(destination(board, state)), YELLOW if state.wizard.width == BIG else PURPLE)


def draw(board: Board, state: State) -> Picture:
    glow = next((card.ink for card in board.cards if card.runes == state.lit), GREEN)
    drained = 2 * (32 * state.spent // board.budget)
    return stack(
        (
            board.scenery,
            *(card.trace for card in board.cards if card.spell == state.traced),
            *(fill(rune, glow) for rune, lit in zip(RUNES, state.lit) if lit),
            *(fill(potion, GREEN) for potion in state.potions),
            draw_halo(board, state),
            draw_wizard(state),
            *(crystal.picture for crystal in standing(board, state)),
            board.door_picture,
            fill(Box(BAR.x, 0, BAR.width, drained), WHITE),
        )
    )


def has_room(board: Board, state: State, box: Box) -> bool:
    return (
        crop(board.walls, box) == NOTHING
        and crop(board.grates, box) == NOTHING
        and not overlaps(board.door, box)
        and not any(overlaps(c.box, box) or overlaps(c.gate, box) for c in standing(board, state))
    )


def ahead(state: State, distance: int) -> Box:
    dx, dy = HEADINGS[state.aim]
    return moved(state.wizard, dx * distance, dy * distance)


def presses_key(board: Board, state: State, action: Action) -> bool:
    return UP <= action.id <= RIGHT and not state.tutorial


@rule(when=presses_key)
def turn(board: Board, state: State, action: Action) -> State:
    """A key turns the wizard that way, even against a wall."""
    return replace(state, facing=action.id, aim=action.id)


def step_ahead(board: Board, state: State) -> Box:
    steps = (ahead(state, state.wizard.width), ahead(state, SMALL))
    return next((box for box in steps if has_room(board, state, box)), state.wizard)


def bumps_door(board: Board, state: State, action: Action) -> bool:
    return (
        presses_key(board, state, action)
        and overlaps(ahead(state, SMALL), board.door)
        and step_ahead(board, state) == state.wizard
    )


@rule(when=bumps_door)
def enter_door(board: Board, state: State, action: Action) -> State:
    """A wizard who bumps into the door goes through it, first sliding into line if need be."""
    box, door = state.wizard, board.door
    beyond = ahead(state, box.width)
    if contains(door, beyond.x, beyond.y) and contains(
        door, beyond.x + box.width - 1, beyond.y + box.width - 1
    ):
        return replace(state, wizard=beyond, arrived=True)
    in_line = replace(box, x=door.x + 1) if state.aim <= DOWN else replace(box, y=door.y + 1)
    return replace(state, wizard=in_line, arrived=True)


def walks(board: Board, state: State, action: Action) -> bool:
    return presses_key(board, state, action) and not state.arrived


@rule(when=walks)
def walk(board: Board, state: State, action: Action) -> State:
    """A key moves the wizard by its own width, or by a small step if only that fits."""
    return replace(state, wizard=step_ahead(board, state))


def potions_left(state: State) -> tuple[Box, ...]:
    return tuple(potion for potion in state.potions if not overlaps(potion, state.wizard))


def steps_on_potion(board: Board, state: State, action: Action) -> bool:
    corner = replace(state.wizard, width=SMALL, height=SMALL)
    return walks(board, state, action) and any(overlaps(potion, corner) for potion in state.potions)


@rule(when=steps_on_potion)
def drink(board: Board, state: State, action: Action) -> State:
    """A potion under the wizard's top left quarter is used up, and gives ten units of energy back."""
    return replace(state, potions=potions_left(state), spent=max(0, state.spent - POTION_ENERGY))


def clicks_rune(board: Board, state: State, action: Action) -> bool:
    return 0 <= action.target < len(RUNES) and not state.tutorial


@rule(when=clicks_rune)
def toggle_rune(board: Board, state: State, action: Action) -> State:
    """Clicking a rune lights it, or puts it out."""
    return replace(state, lit=put(state.lit, action.target, not state.lit[action.target]))


def clicks_card(board: Board, state: State, action: Action) -> bool:
    return action.target >= len(RUNES) and not state.tutorial


@rule(when=clicks_card)
def trace_card(board: Board, state: State, action: Action) -> State:
    """Clicking a card traces its pattern on the slate."""
    return replace(state, traced=board.cards[action.target - len(RUNES)].spell)


def takes_effort(board: Board, state: State, action: Action) -> bool:
    return (presses_key(board, state, action) or clicks_rune(board, state, action)) and not state.arrived


@rule(when=takes_effort)
def spend(board: Board, state: State, action: Action) -> State:
    """A key or a rune costs one unit of energy, but for the step into the door."""
    return replace(state, spent=state.spent + 1)


def casting(board: Board, state: State) -> Spell:
    if exhausted(board, state):
        return Spell.NONE
    return next((card.spell for card in board.cards if card.runes == state.lit), Spell.NONE)


def casts_resize(board: Board, state: State, action: Action) -> bool:
    return casting(board, state) == Spell.RESIZE


def can_grow_into(board: Board, state: State, box: Box) -> bool:
    """Only walls and gates are in the way, and a gate counts as the full square that it is set in."""
    squares = tuple(Box(c.gate.x, c.gate.y + c.gate.height - BIG, BIG, BIG) for c in standing(board, state))
    return crop(board.walls, box) == NOTHING and not any(overlaps(square, box) for square in squares)


@rule(when=casts_resize)
def resize(board: Board, state: State, action: Action) -> State:
    """The purple spell shrinks a big wizard, and grows a small one where there is room."""
    x, y = state.wizard.x, state.wizard.y
    if state.wizard.width == BIG:
        return replace(state, wizard=Box(x, y, SMALL, SMALL))
    for left in (x - 2, x - 1, x):
        for top in (y - 2, y - 1, y):
            if can_grow_into(board, state, Box(left, top, BIG, BIG)):
                return replace(state, wizard=Box(left, top, BIG, BIG))
    return state


def grows_onto_potion(board: Board, state: State, action: Action) -> bool:
    return casts_resize(board, state, action) and potions_left(state) != state.potions


@rule(when=grows_onto_potion)
def grow_onto_potion(board: Board, state: State, action: Action) -> State:
    """A wizard who grows to touch any part of a potion drinks it too."""
    return replace(state, potions=potions_left(state), spent=max(0, state.spent - POTION_ENERGY))


def casts_teleport(board: Board, state: State, action: Action) -> bool:
    return casting(board, state) == Spell.TELEPORT


@rule(when=casts_teleport)
def teleport(board: Board, state: State, action: Action) -> State:
    """The yellow spell carries the wizard to the haloed pad, and the halo to the next pad of that size."""
    turn = 1 if state.wizard.width == BIG else 0
    return replace(
        state, wizard=destination(board, state), next_pad=(state.next_pad + turn) % len(board.big_pads)
    )


def casts_fire(board: Board, state: State, action: Action) -> bool:
    return casting(board, state) == Spell.FIRE


def in_line_of_fire(board: Board, state: State, box: Box) -> bool:
    dx, dy = HEADINGS[state.aim]
    x = state.wizard.x + (state.wizard.width if dx > 0 else dx)
    y = state.wizard.y + (state.wizard.height if dy > 0 else dy)
    reach = max(0, dx * (box.x - x), dy * (box.y - y))
    lane = Box(min(x, x + dx * reach), min(y, y + dy * reach), abs(dx) * reach + 1, abs(dy) * reach + 1)
    return (
        overlaps(lane, box)
        and crop(board.walls, lane) == NOTHING
        and not any(overlaps(crystal.gate, lane) for crystal in standing(board, state))
    )


@rule(when=casts_fire)
def fire(board: Board, state: State, action: Action) -> State:
    """The magenta spell shatters a crystal straight ahead, and its gate with it."""
    pairs = zip(board.crystals, state.intact)
    return replace(
        state, intact=tuple(intact and not in_line_of_fire(board, state, c.box) for c, intact in pairs)
    )


def casts(board: Board, state: State, action: Action) -> bool:
    return casting(board, state) != Spell.NONE


@rule(when=casts)
def wipe_slate(board: Board, state: State, action: Action) -> State:
    """Casting wipes the slate and costs one more unit of energy."""
    return replace(state, lit=UNLIT, traced=Spell.NONE, spent=state.spent + 1)


def in_tutorial(board: Board, state: State, action: Action) -> bool:
    return state.tutorial


@rule(when=in_tutorial)
def watch_tutorial(board: Board, state: State, action: Action) -> State:
    """The first action on level 1 only plays a demonstration."""
    return replace(state, tutorial=False)


@wins
def at_door(board: Board, state: State) -> bool:
    """The wizard has gone through the door."""
    return state.arrived


@loses
def exhausted(board: Board, state: State) -> bool:
    """More energy is spent than the level allows."""
    return state.spent > board.budget


@law(when=presses_key)
def keys_cast_nothing(board: Board, before: State, action: Action, after: State) -> bool:
    """A key changes neither the slate, the crystals nor the wizard's size."""
    return (
        after.lit == before.lit
        and after.intact == before.intact
        and after.wizard.width == before.wizard.width
    )
