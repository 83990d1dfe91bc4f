"""Proofs of the claims about the record: the kernel runs the model on each part of each visit."""

from collections.abc import Mapping, Sequence

from playproof._check import VisitVerdict
from playproof._prove.proof_text import DECIDE, ProofText, every
from playproof._verify.of_record import OWNER, StatedVisit, first_wins

type Verdicts = Mapping[tuple[int, int], VisitVerdict]
"""By play and level."""


def write_replay(
    text: ProofText, visits: Sequence[StatedVisit], certified: Sequence[StatedVisit], verdicts: Verdicts
) -> None:
    names, wins = text.begin(OWNER), first_wins(certified)
    for stated in visits:
        _write_visit(text, stated, verdicts[stated.play, stated.visit.level])
    proofs = {
        "consistent": _consistent(certified),
        "consistent_beyond": _consistent(visits),
        "faithful": every(f"⟨{won.last_attempt}.accounted, {won.name}.won⟩" for won in wins.values()),
    }
    for level, won in wins.items():
        proofs[f"level{level}_winnable"] = f"{won.name}.accounted.2.2.winnable {won.name}.won"
    for name in names:
        text.prove(name, proofs.get(name, DECIDE))


def _consistent(visits: Sequence[StatedVisit]) -> str:
    return f"⟨{every(f'{stated.name}.accounted' for stated in visits)}, {DECIDE}⟩"


def _write_visit(text: ProofText, stated: StatedVisit, verdict: VisitVerdict) -> None:
    """The whole visit and its last attempt share the theorems about their parts."""
    visit, level = stated.visit, text.statements.level(stated.trace.start)
    states = [verdict.start, *(step.state for step in verdict.steps)]
    for span, part in stated.parts.items():
        ends = f"{text.state(states[span.start])} {text.state(states[span.stop])}"
        text.write(
            f"theorem {part}.explained : game.Explains {level} {part} {ends} :=\n  Game.explains ({DECIDE})"
        )
    restart = len(visit.steps) - len(visit.last_attempt)
    for label, begin in {stated.last_attempt: restart, stated.name: 0}.items():
        parts = "".join(
            f"{part}.explained.append <| " for span, part in stated.parts.items() if span.start >= begin
        )
        text.write(
            f"theorem {label}.accounted : game.Accounts {label} :=\n  Game.accounts ({DECIDE}) <| {parts}rfl"
        )
    if visit.cleared:
        text.write(
            f"theorem {stated.name}.won : game.wins {level}.board {text.state(states[-1])} = true := {DECIDE}"
        )
