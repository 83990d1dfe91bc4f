"""What the tools say of a model, in a few hundred tokens."""

from typing import TYPE_CHECKING

from playproof._grade_text import grade_lines
from playproof._store.summary import Summary
from playproof._workbench.assessing import Assessment, Fault, Mistakes, place_text
from playproof._workbench.reply import at_most, counted
from playproof._workbench.spelling import batch_text

if TYPE_CHECKING:
    from playproof._certify.proving import ProveResult

_MOST_STEPS = 12
_MOST_REFUTED = 3


def assessment_text(found: Assessment, *, gate: bool) -> str:
    lines = [
        f"{found.steps_right:,} of {counted(found.steps, 'step')} right, drawing "
        f"{found.pixels_drawn:.2%} of pixels and {found.changed_pixels_drawn:.2%} of those that changed."
    ]
    lines += [f"Untested: {', '.join(found.untested)}."] * bool(found.untested)
    if first := found.first:
        lines += [f"First wrong: {first.wrong}", *_blames_lines(first)]
        others = [place for place in found.reported.places if place != place_text(first.wrong)]
        if others:
            lines.append(f"Also wrong: {_places_text(Mistakes(tuple(others), found.reported.total - 1))}.")
    if found.doubtful.total:
        lines.append(f"Perhaps only as a result, so mend the above first: {_places_text(found.doubtful)}.")
    if found.refuted:
        names = ", ".join(f"{name} ({place_text(fault.wrong)})" for name, fault in found.refuted.items())
        lines.append(f"{'The gate is closed by' if gate else 'Refuted:'} {names}.")
    return "\n".join(lines)


def gate_text(found: Assessment) -> str:
    faults = [
        "\n".join([f"{_parts_text(fault)}: wrong at {fault.wrong}", *_blames_lines(fault)])
        for fault in dict.fromkeys(found.refuted.values())
    ]
    return "\n".join(
        [
            "the gate is closed, so nothing was sent. Revise or withdraw these, add a rule that is missing, "
            "or leave those pixels undrawn:",
            *at_most(_MOST_REFUTED, faults, ""),
        ]
    )


def surprise_text(found: Assessment, *, gate: bool) -> str:
    """With no fault on the latest step, what it revealed has made an earlier one wrong."""
    fault = found.latest_fault or next(iter(found.refuted.values()))
    lines = [f"Surprise at {fault.wrong}", *blames_lines(found, fault)]
    if found.refuted and gate:
        lines.append(f"The gate is now closed by {', '.join(found.refuted)}.")
    return "\n".join([*lines, "`look` with `model` shows where."])


def blames_lines(found: Assessment, fault: Fault) -> list[str]:
    """For the latest fault, which an earlier one may have caused."""
    if (cause := found.spoiled_by) and cause.wrong != fault.wrong:
        earlier = f"It may only follow from {place_text(cause.wrong)}, so mend that first."
        return [*_blames_lines(fault), earlier]
    return _blames_lines(fault)


def proof_text(result: "ProveResult", *, proved: bool) -> str:
    fewest = "" if result.minimum is None else f"; the fewest actions are {result.minimum}"
    scope = "" if result.verdict == "unknown" else f", {result.scope}"
    lines = [f"Level {result.level}: {result.verdict}{fewest}{scope}.", result.reason]
    if not proved and result.verdict != "unknown":
        lines.append("Not proved yet. The question is kept for the next `finish` with the proof.")
    lines += [f"A win: {batch_text(result.actions)}"] if result.actions else []
    lines += [f"To settle it: {result.experiment}"] if result.experiment else []
    lines += [f"Premise: {premise.name}, {premise.evidence}" for premise in result.premises]
    return "\n".join(lines)


def finish_lines(summary: Summary, open_minima: dict[int, str]) -> list[str]:
    proved = [
        f"level {level}: {fewest}" for level, fewest in enumerate(summary.minima, 1) if fewest is not None
    ]
    minima = [f"Fewest actions, proved under this model: {', '.join(proved)}."] * bool(proved)
    return [*grade_lines(summary.grades), *minima, *open_minima_lines(open_minima)]


def open_minima_lines(open_minima: dict[int, str]) -> list[str]:
    levels: dict[str, list[str]] = {}
    for level, reason in open_minima.items():
        levels.setdefault(reason, []).append(str(level))
    return [
        f"No proved minimum for level{'s' * (len(some) > 1)} {', '.join(some)}. {reason}"
        for reason, some in levels.items()
    ]


def _blames_lines(fault: Fault) -> list[str]:
    return [f"  `{part}` {why}." for part, why in fault.blames]


def _parts_text(fault: Fault) -> str:
    return ", ".join(blame.part for blame in fault.blames)


def _places_text(mistakes: Mistakes) -> str:
    shown = mistakes.places[:_MOST_STEPS]
    more = mistakes.total - len(shown)
    return ", ".join(shown) + f", and {more:,} more" * bool(more)
