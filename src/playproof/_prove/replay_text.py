"""The theorems about the record: `consistent`, `faithful`, `Winnable` and the guard hits."""

from collections import Counter
from functools import reduce
from itertools import batched, pairwise

from playproof._check import VisitVerdict
from playproof._language.model import Model
from playproof._lean.names import safe
from playproof._prove.document import DECIDE, Document, every, input_text, list_text
from playproof._record.steps import Visit

# The kernel keeps all that it computes until a theorem ends, so this bounds its memory.
_STEPS_PER_THEOREM = 20


def write_replay(document: Document, model: Model, visits: list[tuple[Visit, VisitVerdict]]) -> None:
    document.begin("replay")
    document.write("/-! ## The record -/")
    names = [_write_visit(document, model, *pair) for pair in visits]
    wins: dict[int, tuple[str, str]] = {}
    for (visit, _), pair in zip(visits, names):
        if visit.cleared:
            wins.setdefault(visit.level, pair)
    document.write(
        "/-! ## What is proved of the record -/",
        f"def record : List (Visit {document.types}) := {list_text(name for name, _ in names)}",
        f"def winningAttempts : List (Visit {document.types}) :=\n"
        f"  {list_text(last for _, last in wins.values())}",
    )
    document.theorem(
        "consistent",
        "game.Consistent record",
        f"⟨{every(f'{name}.accounted' for name, _ in names)}, {DECIDE}⟩",
        "On every recorded step of a certified level, failed attempts and resets included, the model draws "
        "the recorded screen, gives the recorded outcome and keeps its laws.",
    )
    document.theorem(
        "faithful",
        "game.Faithful winningAttempts",
        every(f"⟨{last}.accounted, {name}.won⟩" for name, last in wins.values()),
        "Each winning attempt, recomputed from its start, draws every recorded screen and ends in a win.",
    )
    for level, (name, _) in wins.items():
        document.theorem(
            f"level{level}_winnable",
            f"game.Winnable {name}.level {name}.start",
            f"{name}.accounted.2.2.winnable {name}.won",
            f"Level {level} can be won.",
        )
    hits = Counter(n for _, verdict in visits for step in verdict.steps for n in step.positions)
    for position, rule in enumerate(model.rules):
        name, count = f"hits.{safe(rule.name)}", hits[position]
        doc = f"The guard of {rule.name} held on {count} recorded steps."
        document.theorem(name, f"timesFired record {position} = {count}", DECIDE, doc)
        document.printed.append(f"#check {name}")


def _write_visit(document: Document, model: Model, visit: Visit, verdict: VisitVerdict) -> tuple[str, str]:
    """The names of the whole visit and of its last attempt. The two share the theorems about their parts."""
    name, level = f"play{verdict.play}.level{visit.level}", document.level(verdict.level)
    states = [verdict.start, *(step.state for step in verdict.steps)]
    screens = [visit.opening, *(step.settled for step in visit.steps)]
    covered = document.pixels(reduce(int.__and__, (model.draw(verdict.level.board, s)[0] for s in states)))
    last_start = len(visit.steps) - len(visit.last_attempt)
    parts: dict[int, str] = {}
    for begin, end in pairwise((0, last_start, len(visit.steps))):
        for batch in batched(range(begin, end), _STEPS_PER_THEOREM):
            part = parts[batch[0]] = f"{name}.part{len(parts) + 1}"
            rows = ",\n  ".join(
                f"⟨{input_text(visit.steps[index].action)}, {document.screen(screens[index + 1])}, "
                f".{visit.steps[index].outcome}, {list_text(verdict.steps[index].positions)}⟩"
                for index in batch
            )
            ends = f"{document.state(states[batch[0]])} {document.state(states[batch[-1] + 1])}"
            document.write(
                f"def {part} : List Seen := [\n  {rows}]\n"
                f"theorem {part}.explained : game.Explains {level} {covered} {part} {ends} :=\n"
                f"  Game.explains ({DECIDE})"
            )

    def write_stretch(label: str, begin: int) -> str:
        steps, proof = "[]", "rfl"
        for part in reversed([part for first, part in parts.items() if first >= begin]):
            steps, proof = f"Py.append {part} <| {steps}", f"{part}.explained.append <| {proof}"
        document.write(
            f"def {label} : Visit {document.types} :=\n"
            f"  {{ play := {verdict.play}, number := {visit.level}, level := {level}, covered := {covered}, "
            f"opening := {document.screen(screens[begin])},\n"
            f"    start := {document.state(states[begin])}, finish := {document.state(states[-1])}, "
            f"steps := {steps} }}\n"
            f"theorem {label}.accounted : game.Accounts {label} :=\n  Game.accounts ({DECIDE}) <| {proof}"
        )
        return label

    write_stretch(name, 0)
    if not visit.cleared:
        return name, name
    document.write(
        f"theorem {name}.won : game.wins {level}.board {document.state(states[-1])} = true := {DECIDE}"
    )
    return name, write_stretch(f"{name}.lastAttempt", last_start) if last_start else name
