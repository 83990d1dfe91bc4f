"""Threads a model's state through a record and compares each step with what happened."""

from playproof._check.levels import levels_of
from playproof._check.report import Report, StepVerdict, Truth, VisitVerdict, Wrong
from playproof._child import watchdog
from playproof._language.model import Aimed, Level, Model, RunningLaw, picture_of
from playproof._language.types import Drawing, Fields
from playproof._record.screens import SIDE, Screen
from playproof._record.steps import RESET, Outcome, Record, Step, Visit
from playproof.model._pictures import _nonzero_digits, _unpack


def check(model: Model, record: Record) -> Report:
    verdicts: list[VisitVerdict] = []
    for (play, visit), level in zip(record.visits(), levels_of(model, record)):
        with watchdog():
            follows = verdicts and verdicts[-1].play == play
            start = model.enter(*level, verdicts[-1].end) if follows else level.fresh
        verdicts.append(check_visit(model, play, visit, level, start, reread=True))
    rules = tuple(rule.name for rule in model.program.written_rules)
    return Report(rules, tuple(law.name for law in model.laws), tuple(verdicts))


def check_visit(
    model: Model, play: int, visit: Visit, level: Level, start: Fields, *, reread: bool
) -> VisitVerdict:
    """With `reread`, the state is read from the screen after a wrong step, so one slip costs one step."""
    with watchdog():
        picture, outcome = model.draw(level.board, start), model.outcome(level.board, start)
    opening_wrong = None
    if cause := mismatch(picture, visit.opening, outcome, Outcome.PLAYING):
        before = visit.steps[0].number - 1 if visit.steps else 0
        opening_wrong = Wrong(play, before, visit.level, None, (), cause, _cells(picture, visit.opening))
    current, state, verdicts = level, start, []
    for step in visit.steps:
        current = level if step.action == RESET else current
        with watchdog():
            verdict = check_step(model, play, step, current, state, reread)
        current, state = verdict.now
        verdicts.append(verdict)
    drawn = picture[0].bit_count() // 4
    return VisitVerdict(
        play, visit.level, level, start, opening_wrong, drawn, tuple(verdicts), (current, state)
    )


def check_step(
    model: Model, play: int, step: Step, level: Level, before: Fields, reread: bool
) -> StepVerdict:
    board = level.board
    predicted, positions = model.step(level, before, step.action)
    firings = model.firings(board, before, step.action, positions)
    fired = tuple(dict.fromkeys(firings))
    picture, outcome = model.draw(board, predicted), model.outcome(board, predicted)
    cause = mismatch(picture, step.settled, outcome, step.outcome)
    after = predicted
    if cause and reread and not model.program.reveal:  # `read` cannot place a scrolled screen.
        seen = model.read(step.settled, step.level)
        level, after = level if model.shows(board, seen.fresh, step.settled) else seen, seen.fresh
    aimed = model.aim(board, before, step.action)
    laws = {law.name: _judge_law(law, board, before, aimed, after) for law in model.laws}
    broken = [name for name, truth in laws.items() if truth in (Truth.FALSE, Truth.ERROR)]
    causes = [f"the law {name} {'is false' if laws[name] == Truth.FALSE else 'fails'}" for name in broken]
    wrong = None
    if whole := "; ".join(filter(None, [cause, *causes])):
        cells, outcomes = _cells(picture, step.settled), (outcome, step.outcome)
        wrong = Wrong(play, step.number, step.level, step.action, fired, whole, cells, outcomes)
    changed = _nonzero_digits(picture_of(step.before.screen).colours ^ picture_of(step.settled).colours)
    counts = picture[0].bit_count() // 4, changed.bit_count(), (changed & picture[0]).bit_count()
    return StepVerdict(
        step.number,
        board,
        predicted,
        outcome,
        fired,
        laws,
        not cause,
        wrong,
        *counts,
        (level, after),
        positions,
        firings,
    )


def _judge_law(law: RunningLaw, board: Fields, before: Fields, action: Aimed, after: Fields) -> Truth:
    try:
        if not law.guard(board, before, action):
            return Truth.NOT_APPLICABLE
        return Truth.TRUE if law.body(board, before, action, after) else Truth.FALSE
    except (MemoryError, OverflowError):  # The language is total, but its tuples can outgrow the machine.
        return Truth.ERROR


def mismatch(picture: Drawing, screen: Screen, predicted: Outcome, recorded: Outcome) -> str:
    causes = []
    if count := differing(picture, screen).bit_count():
        causes.append(f"{count} drawn pixel{'s differ' if count > 1 else ' differs'} from the screen")
    if predicted != recorded:
        causes.append(f"the model says {predicted}, the game says {recorded}")
    return "; ".join(causes)


def differing(picture: Drawing, screen: Screen) -> int:
    return _nonzero_digits(picture_of(screen).colours & picture[0] ^ picture[1])


def _cells(picture: Drawing, screen: Screen) -> tuple[tuple[int, int, int, int], ...]:
    drawn = _unpack(picture[1])
    return tuple(
        (index % SIDE, index // SIDE, drawn[index], screen[index])
        for index, differs in enumerate(_unpack(differing(picture, screen)))
        if differs
    )
