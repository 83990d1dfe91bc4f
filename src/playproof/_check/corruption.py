"""Steps that did not happen. A model that accepts fewer of them says more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

from playproof._check.judge import check_visit
from playproof._check.report import Report, StepVerdict, Truth
from playproof._language.model import Model
from playproof._record.screens import COLOURS, PIXELS, Screen
from playproof._record.steps import RESET, Outcome, Record, Step, Visit

_STEPS_SAMPLED = 100


@dataclass(frozen=True)
class Corruption:
    """A false version of the step at `index` in the record's visit number `visit`, both counted from 0."""

    visit: int
    index: int
    how: str
    step: Step


class Rejection(NamedTuple):
    """The laws are counted apart from the rules, or a full set of rules would hide a weakened law."""

    corruption: int
    by: Literal["rules", "laws"]


def corruptions(record: Record, seed: int) -> list[Corruption]:
    """They depend on the record and the seed, never on a model."""
    chance, visits = Random(seed), [visit for _, visit in record.visits()]
    places = [(number, index) for number, visit in enumerate(visits) for index in range(len(visit.steps))]
    endings = {place for place in places if visits[place[0]].steps[place[1]].outcome != Outcome.PLAYING}
    sampled = chance.sample(places, min(len(places), _STEPS_SAMPLED)) + sorted(endings)[:_STEPS_SAMPLED]
    rounds = max(1, _STEPS_SAMPLED // max(1, len(places)))  # A short record is corrupted several times over.
    made = (
        Corruption(number, index, how, false)
        for number, index in sorted(set(sampled)) * rounds
        for how, false in _false_steps(visits[number].steps[index], visits[number], chance)
    )
    return list(dict.fromkeys(made))


def rejections(model: Model, report: Report, corrupted: list[Corruption]) -> set[Rejection]:
    """What the model rejects, where it accepts the true step. `report` is its check of the true record."""
    found: set[Rejection] = set()
    for number, corruption in enumerate(corrupted):
        visit, step = report.visits[corruption.visit], corruption.step
        true = visit.steps[corruption.index]
        before = visit.steps[corruption.index - 1] if corruption.index else None
        level, state = visit.level._replace(board=true.board), before.state if before else visit.start
        if before and not before.predicted:
            state = model.read(step.before.screen, step.level).fresh
        alone = Visit(step.level, step.before.screen, (step,))
        (false,) = check_visit(model, visit.play, alone, level, state, reread=bool(model.laws)).steps
        if true.predicted and not false.predicted:
            found.add(Rejection(number, "rules"))
        if _broken_laws(false) - _broken_laws(true):
            found.add(Rejection(number, "laws"))
    return found


def _broken_laws(verdict: StepVerdict) -> set[str]:
    return {name for name, truth in verdict.laws.items() if truth in (Truth.FALSE, Truth.ERROR)}


def _false_steps(step: Step, visit: Visit, chance: Random) -> Iterator[tuple[str, Step]]:
    before, screen = step.before.screen, step.settled

    def showing(shown: Screen) -> Step:
        return replace(step, after=replace(step.after, frames=(shown,)))

    def recoloured(pixel: int) -> Step:
        colour = (screen[pixel] + chance.randrange(1, COLOURS)) % COLOURS
        return showing(screen[:pixel] + bytes([colour]) + screen[pixel + 1 :])

    yield "one pixel recoloured", recoloured(chance.randrange(PIXELS))
    if changed := [pixel for pixel in range(PIXELS) if before[pixel] != screen[pixel]]:
        yield "one changed pixel recoloured", recoloured(chance.choice(changed))
        yield "its changes undone", showing(before)
    if screens := [other.settled for other in visit.steps if other.settled != screen]:
        yield "another step's screen", showing(chance.choice(screens))
    if actions := sorted({other.action for other in visit.steps} - {step.action, RESET}):
        yield "another action", replace(step, action=chance.choice(actions))
    outcome = chance.choice([other for other in Outcome if other != step.outcome])
    ended = replace(
        step.after,
        frames=(screen,),
        state="GAME_OVER" if outcome == Outcome.LOST else "NOT_FINISHED",
        levels_completed=step.before.levels_completed + (outcome == Outcome.WON),
    )
    yield f"the outcome {outcome}", replace(step, after=ended)
