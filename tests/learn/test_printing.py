"""Whatever rules the vocabulary can state, the printed model steps as the learner's own evaluator does."""

import ast
import random

import pytest
import toys
from learning import scripted

from playproof._language.model import load
from playproof._learn.history import History
from playproof._learn.rules.effects import Cycle, OnPalette, Travel
from playproof._learn.rules.rulebook import Rule, Rulebook, Stage, Subject
from playproof._learn.rules.terms import Condition, Secret, parts_of
from playproof._learn.rules.theories import Theories
from playproof._learn.rules.timetables import KeepTime, OffSchedule
from playproof._learn.writing import draft
from playproof._learn.writing.folding import WIDTH, folded
from playproof._learn.writing.model_file import mechanics
from playproof._record.steps import Action
from playproof.model import pixel


class Room(toys.Avalanche):
    levels = ("@c..k.. .i#.c.. k.iix.. ..p.#.G",)
    keys = (1, 2, 3, 4, 5, 6)


def theory_of_room():
    play, history = scripted(Room(), 4, 2, 3, 1, 4, 4, 2), History()
    history.turn_to(1, play.opening)
    for step in play.steps:
        history.add(step)
    theories = Theories(history)
    theories.revise(lambda: True)
    assert len(theories.best.words.roles.things) == 2
    return theories.best


def guard(chance, atoms, most):
    """Each sort of term is as likely as any other, however many atoms it has."""
    sorts = {}
    for atom in atoms:
        sorts.setdefault(tuple(type(part) for part in parts_of(atom.term)), []).append(atom.term)
    terms = (chance.choice(chance.choice(list(sorts.values()))) for _ in range(chance.randint(1, most)))
    return tuple(Condition(term, chance.random() < 0.5) for term in terms)


def random_rules(chance, words):
    player, crates = words.roles.things
    subjects = [(Stage.PUSH, crates), (Stage.WALK, player), (Stage.SLIDE, player), (Stage.DRIFT, player)]
    subjects += [(Stage.SETTLE, crates), (Stage.FOLLOW, crates), (Stage.CHANGE, crates)]
    subjects += [(Stage.CHANGE, words.roles.ground)] * 3
    rules = []
    for stage, layer in sorted(chance.choices(subjects, k=8)):
        effects = [effect for effect, _ in (words.changes if stage == Stage.CHANGE else words.motions)(layer)]
        if stage != Stage.CHANGE:
            effects += [Travel(((1, ((1 << 10, 1 << 21), (1 << 11, 1 << 30))),))]
        elif layer == words.roles.ground:
            effects += [Cycle(OnPalette(((1, (5, 10, 11)),)))] * 4
            clock = chance.choice([tally for tally, _ in words.tallies if tally.is_clock])
            effects += [KeepTime(OffSchedule(11, clock, ((1, (1 << 10, 0b101 << 20, 1 << 14)),)))] * 4
        secret = (Condition(Secret(((1, 0b111 << 10),)), False),) * (chance.random() < 0.1)
        rules.append(
            Rule(Subject(stage, layer), chance.choice(effects), guard(chance, words.atoms, 2) + secret)
        )
    return tuple(rules)


def cells_shown(picture, tiling):
    grid = tiling.grid
    places = ((x, y) for y in range(grid.rows) for x in range(grid.columns))
    return [pixel(picture, grid.x + x * grid.pitch + 3, grid.y + y * grid.pitch + 3) for x, y in places]


def disagreement(theory, source, chance):
    """The first step of a random play on which the model and the evaluator differ."""
    model, scene = load(source), theory.opening(1)
    level = model.read(theory.history.log.opening, 1)
    state = level.fresh
    for number in range(12):
        key = chance.choice(Room.keys)
        action = Action(key, *chance.choices(range(64), k=2 * (key == 6)))
        scene = theory.rulebook.changed(scene, action)
        scene.memory = {register.key: register.after(scene) for register in theory.words.registers}
        # The rules alone, so that an early win or loss does not end the comparison.
        state = model.apply(level.board, state, model.aim(level.board, state, action))
        planes = theory.covers.shown(scene.setting, scene.planes)
        expected = [
            next(k for k in range(16) if planes[k] >> n & 1) for n in range(scene.tiling.every.bit_length())
        ]
        outcome = theory.outcome(scene)
        if (cells_shown(model.draw(level.board, state), scene.tiling), model.outcome(level.board, state)) != (
            expected,
            outcome,
        ):
            return number
        if theory.rulebook.loses(scene):
            break
    return None


@pytest.mark.parametrize("seed", range(4))
def test_the_printed_model_is_the_evaluator(seed):
    theory, chance = theory_of_room(), random.Random(seed)
    words = theory.words
    for _ in range(15):
        theory.rulebook = Rulebook(
            random_rules(chance, words),
            (guard(chance, words.loss_atoms, 1) + guard(chance, words.loss_atoms, 3),),
        )
        theory.goals[:] = [guard(chance, words.goal_atoms, 1)]
        assert disagreement(theory, source := mechanics(theory), chance) is None, source


def test_long_lines_are_broken_and_the_program_stays_the_same(monkeypatch):
    theory, chance, longest = theory_of_room(), random.Random(0), 0
    monkeypatch.setattr(draft, "folded", lambda source: source)
    for _ in range(30):
        theory.rulebook = Rulebook(
            random_rules(chance, theory.words), (guard(chance, theory.words.loss_atoms, 4),)
        )
        source = mechanics(theory)
        longest = max(longest, *map(len, source.splitlines()))
        assert ast.dump(ast.parse(folded(source))) == ast.dump(ast.parse(source))
        assert [line for line in folded(source).splitlines() if len(line) > WIDTH] == []
    assert longest > 3 * WIDTH


def test_a_misprint_is_noticed():
    theory = theory_of_room()
    source = mechanics(theory)
    assert disagreement(theory, source, random.Random(0)) is None
    assert (
        disagreement(theory, source.replace("(-1, 0), (1, 0))", "(1, 0), (-1, 0))"), random.Random(0))
        is not None
    )
