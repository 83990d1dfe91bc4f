"""Sorts a model's rules for a reader, by what they did on the record: controls, consequences and guesses."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from playproof._check import Report, check_visit
from playproof._child import watchdog
from playproof._language import flow
from playproof._language.model import Model
from playproof._language.types import Fields
from playproof._prove.premises import arms_of
from playproof._record.steps import CLICK_ID, RESET_ID, Action, Outcome, Record
from playproof._store.claims import Premise

_STATES_SAMPLED = 200

type _Move = tuple[Fields, Fields, Action]


@dataclass(frozen=True)
class Control:
    """Actions that the same rules answer. `tried` is false if the record has none of them."""

    actions: tuple[int, ...]
    rules: tuple[str, ...]
    tried: bool


@dataclass(frozen=True)
class SortedRules:
    """A rule that only passes a message to others within a step is left out, unless a control has no other.

    `consequences` never look at the action. `unseen` never changed the state on a recorded step.
    `arms` has each arm of an `or` in the goal and in the loss, by their names.
    """

    controls: tuple[Control, ...]
    consequences: tuple[str, ...]
    unseen: tuple[str, ...]
    arms: dict[str, tuple[Premise, ...]]


def offered_actions(record: Record, level: int | None = None) -> tuple[int, ...]:
    """The ids that the game offered or that were played, on one level or on any."""
    ids = set(record.plays[0].opening.available_actions if level is None else ())
    for play in record.plays:
        seen = [play.opening, *(step.after for step in play.steps)]
        ids.update(*(o.available_actions for o in seen if level in (None, o.levels_completed + 1)))
        ids.update(step.action.id for step in play.steps if level in (None, step.level))
    return tuple(sorted(ids - {RESET_ID}))


def behaviour_of(model: Model, record: Record, report: Report) -> SortedRules:
    moves, rules = list(_recorded_moves(model, record, report)), model.program.written_rules
    written, lasting, answers = defaultdict[str, set[int]](set), set[int](), defaultdict[int, set[str]](set)
    for board, state, action in moves:
        after = state
        for name, before, after in _changes(model, board, state, action):
            written[name] |= _differing(before, after)
            answers[action.id].add(name)
        lasting |= _differing(state, after)
    played, offered = {action.id for _, _, action in moves}, offered_actions(record)
    # The record may show a rule for one key alone, though the model has it for all four.
    for board, state, _ in moves[:: 1 + len(moves) // _STATES_SAMPLED]:
        for key in set(offered) - {CLICK_ID}:
            answers[key].update(name for name, _, _ in _changes(model, board, state, Action(key)))
    shown = [rule.name for rule in rules if written.get(rule.name, set()) & lasting]
    direct = [rule.name for rule in rules if flow.reads(rule.guard, 2) or flow.reads(rule.body, 2)]
    groups = defaultdict[tuple[tuple[str, ...], bool], list[int]](list)
    for key in offered:
        own = tuple(name for name in direct if name in answers[key] and name in written)
        groups[tuple(name for name in own if name in shown) or own, key in played].append(key)
    right, endings = [s for s in report.each_step() if s.predicted], (model.program.wins, model.program.loses)
    return SortedRules(
        controls=tuple(Control(tuple(keys), *group) for group, keys in groups.items()),
        consequences=tuple(name for name in shown if name not in direct),
        unseen=tuple(rule.name for rule in rules if rule.name not in written),
        arms={each.name: tuple(arms_of(model.program, each, right)) for each in endings if each},
    )


def refutations(model: Model, record: Record, report: Report) -> dict[str, tuple[int, int]]:
    """For each rival that the record rules out, the play and step where it fails and the model does not."""
    found: dict[str, tuple[int, int]] = {}
    for rival in model.program.rivals:
        other = model.under(rival)
        for (play, visit), ours in zip(record.visits(), report.visits):
            theirs = check_visit(other, play, visit, ours.level, ours.start, reread=bool(ours.first_wrong))
            steps = [(step.wrong, mine.wrong) for step, mine in zip(theirs.steps, ours.steps)]
            pairs = [(theirs.opening_wrong, ours.opening_wrong), *steps]
            if wrong := next((wrong for wrong, also in pairs if wrong and not also), None):
                found[rival.name] = wrong.play, wrong.step
                break
    return found


def _recorded_moves(model: Model, record: Record, report: Report) -> Iterator[_Move]:
    """The board, the state and the action of each step on which the rules ran."""
    for (_, visit), verdict in zip(record.visits(), report.visits):
        state = verdict.start
        for step, checked in zip(visit.steps, verdict.steps):
            if step.action.id != RESET_ID and model.outcome(checked.board, state) == Outcome.PLAYING:
                yield checked.board, state, step.action
            _, state = checked.now


def _changes(model: Model, board: Fields, state: Fields, action: Action) -> list[tuple[str, Fields, Fields]]:
    """Each written rule that changes the state in this step, with the states before and after it."""
    changes = []
    with watchdog():
        aimed = model.aim(board, state, action)
        for position, (rule, running) in enumerate(zip(model.program.rules, model.rules)):
            if running.guard(board, state, aimed):
                ticking = {each.name: model.runner.function(each.body) for each in rule.written if each.ticks}
                before = state
                for name in model.firings(board, state, action, [position]):
                    after = ticking.get(name, running.body)(board, before, aimed)
                    changes.append((name, model.without_history(before), model.without_history(after)))
                    before = after
                state = running.body(board, state, aimed)
    return [(name, before, after) for name, before, after in changes if before != after]


def _differing(before: Fields, after: Fields) -> set[int]:
    return {position for position, (old, new) in enumerate(zip(before, after)) if old != new}
