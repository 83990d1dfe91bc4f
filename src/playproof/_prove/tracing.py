"""Runs the model from the stored starts, to find the states and masks that the statements name."""

from playproof._check import VisitVerdict, check, check_visit
from playproof._language.model import Model
from playproof._prove.replay_text import Verdicts
from playproof._prove.values import encode, loaded_start, stored_start
from playproof._record.steps import Record, Visit
from playproof._store.claims import Claims
from playproof._verify.evidence import Trace, Witnesses
from playproof._verify.of_record import visits_to_state


def replayed(model: Model, record: Record, claims: Claims) -> Verdicts:
    """The archive stores no start for a later visit to an uncertified level, so that one is read."""
    visits = list(visits_to_state(record, claims))
    read = check(model, record).visits if any(start is None for _, _, start in visits) else ()
    starts = {(verdict.play, verdict.number): (verdict.level, verdict.start) for verdict in read}
    verdicts = {}
    for play, visit, stored in visits:
        level, state = loaded_start(model.program, stored) if stored else starts[play, visit.level]
        verdicts[play, visit.level] = check_visit(model, play, visit, level, state, reread=False)
    return verdicts


def witnesses_of(model: Model, record: Record, claims: Claims, verdicts: Verdicts) -> Witnesses:
    visits = {(play, visit.level): visit for play, visit in record.visits()}
    starts = (loaded_start(model.program, finding.start) for finding in claims.findings)
    return Witnesses(
        {key: _trace(model, visits[key], verdict) for key, verdict in verdicts.items()},
        tuple(model.draw(level.board, state)[0] for level, state in starts),
    )


def _trace(model: Model, visit: Visit, verdict: VisitVerdict) -> Trace:
    states = [verdict.start, *(step.state for step in verdict.steps)]
    masks: dict[int, int] = {}  # Equal masks share their memory.
    drawn = (model.draw(verdict.level.board, state)[0] for state in states)
    return Trace(
        start=stored_start(model.program, verdict.level, verdict.start),
        restart=encode(model.program.state, states[-1 - len(visit.last_attempt)]),
        finish=encode(model.program.state, states[-1]),
        drawn=tuple(masks.setdefault(mask, mask) for mask in drawn),
        fired=tuple(step.positions for step in verdict.steps),
    )
