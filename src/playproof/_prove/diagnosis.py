"""The prover's part in `verify`. Lean would reject a false claim too, but Python can say where and why."""

from playproof._check import check
from playproof._child import watchdog
from playproof._errors import FalseClaim
from playproof._language.model import Level, Model, load
from playproof._language.types import Fields
from playproof._prove.game_file import generate
from playproof._prove.replay_text import Verdicts
from playproof._prove.tracing import replayed
from playproof._prove.values import loaded_start
from playproof._record.steps import Record
from playproof._store.claims import Claims
from playproof._verify.evidence import Evidence
from playproof._verify.of_runs import screen_asked


def evidence_for(source: str, record: Record, claims: Claims) -> Evidence:
    """Runs in the model's worker."""
    model = load(source)
    verdicts = replayed(model, record, claims)
    _refuse_wrong_steps(claims, verdicts)
    _refuse_other_starts(model, record, claims, verdicts)
    return generate(source, record, claims, verdicts).evidence


def _refuse_wrong_steps(claims: Claims, verdicts: Verdicts) -> None:
    for (_, level), verdict in verdicts.items():
        if wrong := verdict.first_wrong:
            raise FalseClaim(f"{_claim_on(claims, level)}, but the model and the record disagree at {wrong}")


def _refuse_other_starts(model: Model, record: Record, claims: Claims, verdicts: Verdicts) -> None:
    """A board may hold facts that no pixel shows. They must be those that the model itself gives."""

    def differs(level: Level, state: Fields, read: Level) -> bool:
        return level != read or (model.program.enter is None and state != level.fresh)

    for read in check(model, record).visits:
        if (stored := verdicts.get((read.play, read.number))) and differs(
            stored.level, stored.start, read.level
        ):
            raise FalseClaim(f"{_claim_on(claims, read.number)}, but from another start than the model reads")
    for finding in (finding for finding in claims.findings if finding.question.screen):
        with watchdog():
            scene = model.read(screen_asked(record, finding.question), finding.question.level)
        if loaded_start(model.program, finding.start) != (scene, scene.fresh):
            raise FalseClaim(f'it claims "{finding.statement}", but from another start than the model reads')


def _claim_on(claims: Claims, level: int) -> str:
    if level in claims.levels:
        return f"level {level} is called certified"
    about = (f for f in claims.findings if f.question.level == level and f.question.screen is None)
    return f'it claims "{next(about).statement}"'
