"""Changes of the ground whose facts take every step into account, and not only those being fitted."""

from collections.abc import Iterator

from playproof._learn.rules.effects import Effect
from playproof._learn.rules.permuting import OnButton, Permute
from playproof._learn.rules.rings import buttons_of
from playproof._learn.rules.rulebook import Rule
from playproof._learn.rules.timetables import KeepTime, timetables
from playproof._learn.rules.tracing import StepTracer
from playproof._learn.seeing.cells import union

type Offer = tuple[Effect, float]

_PERMUTE, _TIMETABLE = 1.0, 5.0


def offers_of(tracer: StepTracer) -> Iterator[Offer]:
    buttons = {
        level: buttons_of(
            setting, tuple(step for log in tracer.history.on(level) for step in log.transitions)
        )
        for level, setting in tracer.parse.items()
        if setting.tiles
    }
    if any(button.rings for own in buttons.values() for button in own):
        yield Permute(OnButton(buttons)), _PERMUTE
    seen = [(one.after, one.seen) for one in tracer.steps() if not one.step.is_cut]
    for scene in map(tracer.opening, tracer.parse):
        covered = scene.setting.unread | union(scene.planes, tracer.words.roles.mobile)
        seen.append((scene, scene.tiling.every & ~covered))
    for effect in timetables(seen, [tally for tally, _ in tracer.words.tallies]):
        yield effect, _TIMETABLE


def with_latest_timetable(rule: Rule, offers: list[Offer]) -> Rule:
    old = rule.effect
    for new, _ in offers:
        if isinstance(old, KeepTime) and isinstance(new, KeepTime) and new.late.kind == old.late.kind:
            return rule._replace(effect=new)
    return rule
