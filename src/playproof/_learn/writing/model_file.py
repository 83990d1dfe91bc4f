"""Puts a theory's parts together as one model file."""

from playproof._learn.rules.checks import Quota
from playproof._learn.rules.rulebook import registers_in
from playproof._learn.rules.terms import parts_of
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.writing import spelling
from playproof._learn.writing.algebra import algebraic_goal, algebraic_naming, is_algebraic
from playproof._learn.writing.budgets import add_bar
from playproof._learn.writing.cells_text import add_drawing, add_reading, naming_of
from playproof._learn.writing.click_marks import add_click_marks
from playproof._learn.writing.looks import add_looks
from playproof._learn.writing.naming import Naming
from playproof._learn.writing.rules_text import (
    add_losses,
    add_registers,
    add_rules,
    add_rules_on_reset,
    add_snapshots,
    check_text,
    losing,
    winning,
)
from playproof._learn.writing.undrawn import add_undrawn

_MOST_RIVAL_GOALS = 2

BLANK = '''"""Nothing is understood yet: every screen is drawn as its level opened."""

from playproof.model import Picture, board, state


@board
class Board:
    scenery: Picture


@state
class State:
    """Nothing is known to change."""


def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(screen), State()


def draw(board: Board, state: State) -> Picture:
    return board.scenery
'''


def mechanics(theory: LearnedTheory) -> str:
    """The rules and goals, with every cell drawn as a plain square."""
    return _written(theory, is_finished=False).draft.source()


def finished(theory: LearnedTheory) -> str:
    if not theory.rulebook.rules and not theory.goals:
        return BLANK
    names = _written(theory, is_finished=True)
    add_click_marks(names, theory)
    add_undrawn(names, theory)
    if wrong := sorted(theory.wrong):
        levels = f"level{'s' * (len(wrong) > 1)} {spelling.listed([str(level) for level in wrong])}"
        names.draft.about.append(f"The rules are partial: they get some recorded steps of {levels} wrong.")
    names.draft.about += ["No goal is known."] * (not theory.goals)
    return names.draft.source()


def _written(theory: LearnedTheory, *, is_finished: bool) -> Naming:
    rulebook, goals = theory.rulebook, theory.goals[: 1 + _MOST_RIVAL_GOALS]
    by_algebra = is_algebraic(theory, goals[0] if goals else ())
    if by_algebra:
        goals = [goal for goal in goals if is_algebraic(theory, goal)]
        names = algebraic_naming(theory, goals)
    else:
        # A rival that needs a register of its own would make every search of the model larger.
        known = set(registers_in((rulebook.essence, tuple(goals[:1]))))
        goals = [goal for goal in goals if known.issuperset(registers_in(goal))]
        names = _plain_naming(theory)
    draft = names.draft
    draft.about.append("A game on a grid of cells. A set of cells is a picture with one pixel a cell.")
    facings = add_looks(names, theory) if is_finished else ()
    before_bar = len(draft.rules)
    bar_loss = add_bar(names, theory, bool(goals), by_algebra) if is_finished else None
    spending, draft.rules[before_bar:] = draft.rules[before_bar:], []
    losses = [
        one for one in rulebook.losses if not (bar_loss and any(isinstance(p, Quota) for p in parts_of(one)))
    ]
    losses += theory.limit_behind_bar() if is_finished and not bar_loss and not by_algebra else []
    add_registers(names, (rulebook.essence[:-1], tuple(losses), tuple(goals), facings))
    draft.rules += spending
    ways = add_losses(names, losses)
    add_snapshots(names)
    for number, goal in enumerate(goals):
        draft.rules.append(
            algebraic_goal(names, number, goal, is_confirmed=True)
            if by_algebra
            else winning(number, goal, names, check_text(goal, names))
        )
    if bar_loss or ways:
        draft.rules.append(
            losing(
                "level_is_lost",
                [*ways, *[("the budget has run out", bar_loss.test)]] if bar_loss else ways,
                "@loses",
            )
        )
    if bar_loss and not bar_loss.was_seen:
        draft.rules.append(
            losing("budget_never_loses" if ways else "never_lost", ways, "@rival(of=level_is_lost)")
        )
    return names


def _plain_naming(theory: LearnedTheory) -> Naming:
    """With the reading, the drawing and the rules."""
    roles, rules = theory.words.roles, theory.rulebook.rules
    is_fixed = all(rule.subject.layer != roles.ground for rule in rules)
    names = naming_of(theory, theory.goals, "board.ground" if is_fixed else "state.ground")
    add_reading(names)
    add_drawing(names, theory, names.ground)
    for layer in (*roles.things, *[roles.ground] * (not is_fixed)):
        names.draft.state[names.layer(layer)] = "Picture", names.layer(layer)
    add_rules(names, theory.with_live_rivals())
    if theory.rules_act_on_reset and rules:
        add_rules_on_reset(names)
    return names
