"""Goals on a grid: short conjunctions of reaching, clearing and covering."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from playproof._learn import spelling
from playproof._learn.draft import Condition, Draft, Field
from playproof._learn.spelling import colour, word
from playproof._learn.walk.creatures import Contact
from playproof._learn.walk.findings import Findings

_LONGEST = 3
_STRICT = ("clear", "escort", "rid")


class Atom(NamedTuple):
    """One thing that a goal may ask about the cells of one colour."""

    form: Literal["reach", "clear", "cover", "stow", "escort", "deliver", "rid", "tally"]
    kind: int

    def condition(self, found: Findings) -> Condition:
        name, what, cells = colour(self.kind), word(self.kind), found.cells
        ground = cells if found.turning else "board.first"
        match self.form:
            case "reach":
                return Condition(
                    f"on_{what}", f"the player is on {what}", f"{ground}[state.player] == {name}"
                )
            case "clear":
                return Condition(f"no_{what}_left", f"no {what} cell is left", f"{name} not in {cells}")
            case "cover":
                test = f"all(thing_at(state.things, cell) >= 0 for cell in board.{what}_cells)"
                return Condition(f"{what}_covered", f"a thing stands on every {what} cell", test)
            case "stow":
                test = f"all({cells}[thing.cell] == {name} for thing in state.things)"
                return Condition(f"things_on_{what}", f"every thing stands on {what}", test)
            case "deliver":
                test = f"not state.holding and all(board.first[it.cell] != {name} for it in state.things)"
                return Condition(f"things_off_{what}", f"every thing is put down off the {what} floor", test)
            case "escort":
                test = f"any(board.first[me.cell] == {name} for me in state.creatures)"
                return Condition(f"creature_on_{what}", f"a creature is on {what}", test)
            case "rid":
                test = f"all(me.colour != {name} for me in state.creatures)"
                return Condition(f"no_{what}_creature", f"no {what} creature is left", test)
            case "tally":
                return Condition("tally_full", "the hidden tally is full", "state.tally >= QUOTA")

    @property
    def needs(self) -> Draft:
        cells = f"tuple(cell for cell, shade in enumerate(cells) if shade == {colour(self.kind)})"
        return Draft(
            board=(Field(f"{word(self.kind)}_cells", "tuple[int, ...]", cells),) * (self.form == "cover")
        )


type Goal = tuple[Atom, ...]


def atoms_of(kinds: Sequence[int], found: Findings) -> list[Atom]:
    """`kinds` are the cells' colours on opening screens, the rarest first."""
    floor, habits = found.sight.floor, found.habits
    companions = any(not each.gait.hostile for each in found.species)
    walkable = [kind for kind in kinds if kind in habits.open and habits.deadly.get(kind, True)]
    vanishing = {
        *habits.becomes,
        *habits.swallows,
        *(old for turns in habits.recolourings.values() for old in turns),
    }
    atoms = [Atom("deliver", floor)] * habits.carries
    atoms += [Atom("cover", kind) for kind in walkable if habits.pushed]
    atoms += [Atom("reach", kind) for kind in walkable]
    atoms += [Atom("clear", kind) for kind in kinds if kind in vanishing]
    atoms += [Atom("rid", each.kind) for each in found.species if each.contact == Contact.SNATCHED]
    atoms += [Atom("tally", floor)] * bool(found.tally)
    atoms += [Atom("escort", kind) for kind in walkable if companions]
    return atoms + [Atom("stow", kind) for kind in walkable if habits.pushed]


def fitting(atoms: Sequence[Atom], won: list[set[Atom]], playing: set[frozenset[Atom]]) -> list[Goal]:
    """The least conjunctions that hold on every won board and on no other, given what holds on each.

    Where they disagree about what must be cleared or escorted, a stricter one that does it all comes first.
    """
    possible = [atom for atom in atoms if all(atom in true for true in won)]
    goals: list[Goal] = []
    for goal in conjunctions(possible):
        if not any(set(shorter) <= set(goal) for shorter in goals) and not any(
            true >= set(goal) for true in playing
        ):
            goals.append(goal)
    if not (won and goals):
        return goals
    cleared = [atom for atom in possible if atom.form in _STRICT and any(atom in goal for goal in goals)]
    return list(dict.fromkeys([tuple(dict.fromkeys([*goals[0], *cleared])), *goals]))


def stated(goal: Goal, found: Findings) -> Draft:
    parts = [atom.condition(found) for atom in goal]
    name, clause = "_and_".join(part.name for part in parts), spelling.listed([part.clause for part in parts])
    whole = Condition(name, clause, spelling.joined("and", [part.test for part in parts]))
    return sum((atom.needs for atom in goal), Draft(goals=(whole,)))


def conjunctions(atoms: list[Atom]) -> Iterator[Goal]:
    for size in range(1, _LONGEST + 1):
        yield from (
            goal for goal in combinations(atoms, size) if sum(atom.form == "reach" for atom in goal) <= 1
        )
