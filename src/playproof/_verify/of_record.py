"""The claims about the record: `consistent`, `faithful`, `Winnable` and the guard hits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise

from playproof._errors import FalseClaim
from playproof._lean.names import safe
from playproof._record.steps import Record, Visit
from playproof._store.claims import Claims, Start
from playproof._store.grades import Coverage
from playproof._verify.evidence import Trace
from playproof._verify.statements import Statements, input_text, list_text
from playproof.model._pictures import _nonzero_digits, _pack

OWNER = ("replay", 0)

# The kernel keeps all that it computes until a theorem ends, so a proof takes one part at a time.
_STEPS_PER_PART = 20


@dataclass(frozen=True)
class StatedVisit:
    """A visit by its names in Lean. `parts` names each run of steps."""

    play: int
    visit: Visit
    trace: Trace
    name: str
    last_attempt: str
    parts: dict[range, str]

    @property
    def coverage(self) -> Coverage:
        steps, masks = self.visit.steps, self.trace.drawn
        changed = [_nonzero_digits(_pack(step.before.screen) ^ _pack(step.settled)) for step in steps]
        return Coverage(
            screens=len(masks),
            drawn=sum(_nonzero_digits(mask).bit_count() for mask in masks),
            changed=sum(pixels.bit_count() for pixels in changed),
            changed_drawn=sum((pixels & mask).bit_count() for pixels, mask in zip(changed, masks[1:])),
        )


def visits_to_state(record: Record, claims: Claims) -> Iterator[tuple[int, Visit, Start | None]]:
    """Every visit to a level that is certified or has a verdict, so that no awkward one can be left out.

    Each comes with its play, and its start if the archive gives that.
    """
    starts = {(stored.play, stored.level): stored.start for stored in claims.visits}
    certified = [(play, visit.level) for play, visit in record.visits() if visit.level in claims.levels]
    if certified != [(stored.play, stored.level) for stored in claims.visits]:
        raise FalseClaim(
            "the stored start states are not those of the record's visits to the certified levels"
        )
    first_plays = {visit.level: play for play, visit in reversed(list(record.visits()))}
    verdicts = [finding for finding in claims.findings if finding.question.screen is None]
    for finding in verdicts:
        level = finding.question.level
        if level not in first_plays:
            raise FalseClaim(f"the record never reaches the level of this claim: {finding.statement}")
        if starts.setdefault((first_plays[level], level), finding.start) != finding.start:
            raise FalseClaim(f"this claim does not begin at its level's recorded start: {finding.statement}")
    levels = {level for _, level in starts}
    for play, visit in record.visits():
        if visit.level in levels:
            yield play, visit, starts.get((play, visit.level))


def state_visit(statements: Statements, play: int, visit: Visit, trace: Trace) -> StatedVisit:
    """Defines the visit and its last attempt, which share their steps."""
    name, steps = f"play{play}.level{visit.level}", visit.steps
    if not len(trace.drawn) - 1 == len(trace.fired) == len(steps):
        raise FalseClaim(f"the prover's trace of {name} has the wrong length")
    screens = [statements.screen(screen) for screen in (visit.opening, *(step.settled for step in steps))]
    drawn = [statements.pixels(mask) for mask in trace.drawn]
    restart = len(steps) - len(visit.last_attempt)
    parts: dict[range, str] = {}
    for begin, end in pairwise((0, restart, len(steps))):
        for batch in batched(range(begin, end), _STEPS_PER_PART):
            part = parts[range(batch[0], batch[-1] + 1)] = f"{name}.part{len(parts) + 1}"
            rows = ",\n  ".join(
                f"⟨{input_text(steps[n].action)}, {screens[n + 1]}, .{steps[n].outcome}, {drawn[n + 1]}, "
                f"{list_text(map(int, trace.fired[n]))}⟩"
                for n in batch
            )
            statements.definitions.append(f"def {part} : List Seen := [\n  {rows}]")
    level, finish = statements.level(trace.start), statements.state(trace.finish)
    last_attempt = f"{name}.lastAttempt" if restart and visit.cleared else name
    for label, (begin, start) in {
        last_attempt: (restart, trace.restart),
        name: (0, trace.start.state),
    }.items():
        joined = "".join(f"Py.append {part} <| " for span, part in parts.items() if span.start >= begin)
        statements.definitions.append(
            f"def {label} : Visit {statements.types} :=\n"
            f"  {{ play := {play}, number := {visit.level}, level := {level}, opening := {screens[begin]}, "
            f"drawn := {drawn[begin]},\n"
            f"    start := {statements.state(start)}, finish := {finish}, steps := {joined}[] }}"
        )
    return StatedVisit(play, visit, trace, name, last_attempt, parts)


def claim_certified(statements: Statements, visits: Sequence[StatedVisit]) -> None:
    wins = first_wins(visits)
    if uncleared := {stated.visit.level for stated in visits} - wins.keys():
        raise FalseClaim(f"level {min(uncleared)} is called certified, but the record never clears it")
    attempts = list_text(stated.last_attempt for stated in wins.values())
    statements.definitions += [
        f"def record : List (Visit {statements.types}) := {list_text(stated.name for stated in visits)}",
        f"def winningAttempts : List (Visit {statements.types}) := {attempts}",
    ]
    doc = (
        "On every recorded step of a certified level, failed attempts and resets included, the model draws "
        "the recorded screen, gives the recorded outcome and keeps its laws."
    )
    statements.claim(OWNER, "consistent", "game.Consistent record", doc)
    doc = "Each winning attempt, recomputed from its start, draws every recorded screen and ends in a win."
    statements.claim(OWNER, "faithful", "game.Faithful winningAttempts", doc)
    for level, stated in wins.items():
        statement = f"game.Winnable {stated.name}.level {stated.name}.start"
        statements.claim(OWNER, f"level{level}_winnable", statement, f"Level {level} can be won.")
    hits = Counter(position for stated in visits for fired in stated.trace.fired for position in set(fired))
    for position, rule in enumerate(statements.program.rules):
        statement = f"timesFired record {position} = {hits[position]}"
        doc = f"The guard of {rule.name} held on {hits[position]} recorded steps."
        statements.claim(OWNER, f"hits.{safe(rule.name)}", statement, doc)


def claim_uncertified(statements: Statements, visits: Sequence[StatedVisit]) -> None:
    """The certified visits are among these, so that a level begins where the one before it ended."""
    statement = f"game.Consistent {list_text(stated.name for stated in visits)}"
    doc = "The model is also right on every recorded step of each uncertified level that has a verdict."
    statements.claim(OWNER, "consistent_beyond", statement, doc)


def first_wins(visits: Sequence[StatedVisit]) -> dict[int, StatedVisit]:
    wins: dict[int, StatedVisit] = {}
    for stated in visits:
        if stated.visit.cleared:
            wins.setdefault(stated.visit.level, stated)
    return wins
