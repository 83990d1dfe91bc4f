"""`check`: a model against a record."""

from dataclasses import dataclass

from playproof import _check
from playproof._check import Report, Truth, Wrong
from playproof._inputs import ModelFile, Place, model_source, open_record, warn
from playproof._language.model import load
from playproof._language.worker import in_worker
from playproof._record.blank_wins import blank_wins, blank_wins_note
from playproof._record.steps import Action, Record


@dataclass(frozen=True, kw_only=True)
class WrongStep:
    """`action` is None at a level's opening. A cell is x, y, the model's colour and the recorded one."""

    play: int
    step: int
    level: int
    action: Action | None
    rules: tuple[str, ...]
    cells: tuple[tuple[int, int, int, int], ...]
    message: str


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    """`verdicts` has, for each rule and law, one letter a step: true, false, not applicable (-) or error."""

    steps: int
    steps_right: int
    first_wrong: WrongStep | None
    rule_hits: dict[str, int]
    verdicts: dict[str, str]
    pixels_drawn: float
    changed_pixels_drawn: float
    blank_wins: tuple[int, ...] = ()


def check(
    record: Place, model: Place | ModelFile, *, game: Place | None = None, games: Place | None = None
) -> CheckResult:
    """Judge a model on every step of a run folder, an archive or a recording."""
    source = model_source(model)
    recorded = open_record(record, game, games).record
    if blank := blank_wins(recorded.plays):
        warn(blank_wins_note(blank))
    report = in_worker(report_of, source, recorded)
    wrong, steps = report.first_wrong, list(report.each_step())
    letters = {Truth.TRUE: "t", Truth.FALSE: "f", Truth.NOT_APPLICABLE: "-", Truth.ERROR: "e"}
    return CheckResult(
        steps=report.steps,
        steps_right=report.steps_right,
        first_wrong=_public(wrong) if wrong else None,
        rule_hits=report.rule_hits,
        verdicts={name: "".join(letters[step.of_rule(name)] for step in steps) for name in report.rules}
        | {name: "".join(letters[step.laws[name]] for step in steps) for name in report.laws},
        pixels_drawn=report.pixels_drawn,
        changed_pixels_drawn=report.changed_pixels_drawn,
        blank_wins=blank,
    )


def report_of(source: str, record: Record) -> Report:
    return _check.check(load(source), record)


def _public(wrong: Wrong) -> WrongStep:
    return WrongStep(
        play=wrong.play,
        step=wrong.step,
        level=wrong.level,
        action=wrong.action,
        rules=wrong.rules,
        cells=wrong.cells,
        message=str(wrong),
    )
