"""What the tools say of a model, in a few hundred tokens."""

from playproof._certify.proving import ProveResult
from playproof._check import Wrong
from playproof._workbench.jobs import Assessment
from playproof._workbench.reply import at_most, counted
from playproof._workbench.spelling import batch_text

_MOST_STEPS = 12
_MOST_REFUTED = 3


def assessment_text(found: Assessment, *, gate: bool) -> str:
    lines = [
        f"{found.steps_right:,} of {counted(found.steps, 'step')} right, drawing "
        f"{found.pixels_drawn:.2%} of pixels and {found.changed_pixels_drawn:.2%} of those that changed."
    ]
    lines += [f"Untested: {', '.join(found.untested)}."] * bool(found.untested)
    if found.first_wrong:
        lines.append(f"First wrong: {found.first_wrong}")
        if others := [_place(wrong) for wrong in found.wrong_steps[1:]]:
            lines.append(f"Also wrong: {', '.join(at_most(_MOST_STEPS, others, ''))}.")
    if found.refuted:
        names = ", ".join(f"{name} ({_place(wrong)})" for name, wrong in found.refuted.items())
        lines.append(f"{'The gate is closed by' if gate else 'Refuted:'} {names}.")
    return "\n".join(lines)


def gate_text(found: Assessment) -> str:
    names: dict[Wrong, list[str]] = {}
    for name, wrong in found.refuted.items():
        names.setdefault(wrong, []).append(name)
    lines = [f"{', '.join(refuted)}: wrong at {wrong}" for wrong, refuted in names.items()]
    return "\n".join(
        [
            "the gate is closed, so nothing was sent. Revise or withdraw these, add a rule that is missing, "
            "or leave those pixels undrawn:",
            *at_most(_MOST_REFUTED, lines, ""),
        ]
    )


def proof_text(result: ProveResult) -> str:
    fewest = "" if result.minimum is None else f"; the fewest actions are {result.minimum}"
    scope = "" if result.verdict == "unknown" else f", {result.scope}"
    lines = [f"Level {result.level}: {result.verdict}{fewest}{scope}.", result.reason]
    lines += [f"A win: {batch_text(result.actions)}"] if result.actions else []
    lines += [f"To settle it: {result.experiment}"] if result.experiment else []
    lines += [f"Premise: {premise.name}, {premise.evidence}" for premise in result.premises]
    return "\n".join(lines)


def _place(wrong: Wrong) -> str:
    play = f"play {wrong.play} " if wrong.play > 1 else ""
    return play + (f"step {wrong.step}" if wrong.action else f"the opening of level {wrong.level}")
