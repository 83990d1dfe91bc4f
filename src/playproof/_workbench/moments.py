"""A recorded moment, as a step, a level or a frame names it, and the model as it stands there."""

from dataclasses import dataclass, replace

from playproof._errors import BadInput
from playproof._language.worker import in_worker
from playproof._record.screens import Screen
from playproof._record.steps import Observation, Play, Record, Step
from playproof._workbench.assessing import Assessment, assess
from playproof._workbench.reply import counted

JOB_SECONDS = 300


@dataclass(frozen=True)
class RecordedMoment:
    """`play` ends at the moment, and `whole` goes on. `step` is None if an opening was asked for."""

    whole: Play
    play: Play
    step: Step | None
    screen: Screen
    frame: int | None = None

    @property
    def is_opening(self) -> bool:
        """The present moment after a win is the next level's opening too."""
        return self.step is None or (self.frame is None and self.screen != self.step.settled)

    @property
    def is_latest(self) -> bool:
        return len(self.play.steps) == len(self.whole.steps)

    @property
    def level(self) -> int:
        return self.step.level if self.step and not self.is_opening else self.play.latest.levels_completed + 1

    def assessed(self, source: str, present: Assessment | None) -> Assessment:
        """`present` is the same model's at the end of the play, if that is at hand."""
        if present and self.is_latest and self.is_opening == (present.latest is None):
            return present
        arguments = (source, Record("", (self.whole,)), len(self.play.steps), self.is_opening)
        return in_worker(assess, *arguments, seconds=JOB_SECONDS)


def find_moment(
    record: Record, step: int | None = None, level: int | None = None, frame: int | None = None, play: int = 1
) -> RecordedMoment:
    """With no step or level, the end of the play."""
    if not 1 <= play <= len(record.plays):
        raise BadInput(f"there is no play {play}: the record has {len(record.plays)}")
    whole = record.plays[play - 1]
    number = len(whole.steps) if step is None else step
    if level is not None:
        if step is not None:
            raise BadInput("give a step or a level, not both")
        if not 1 <= level <= len(whole.visits):
            raise BadInput(f"there is no level {level} yet: the play reaches level {len(whole.visits)}")
        number = sum(len(visit.steps) for visit in whole.visits[: level - 1])
    if not 0 <= number <= len(whole.steps):
        raise BadInput(f"there is no step {number}: the play has steps 0 (its opening) to {len(whole.steps)}")
    part = replace(whole, steps=whole.steps[:number])
    last = part.steps[-1] if number and level is None else None
    if frame is not None:
        if not 1 <= frame <= len(part.latest.frames):
            raise BadInput(f"there is no frame {frame}: step {number} has {len(part.latest.frames)}")
        return RecordedMoment(whole, part, last, part.latest.frames[frame - 1], frame)
    return RecordedMoment(
        whole, part, last, last.settled if last and step is not None else part.latest.screen
    )


def status_data(play: Play) -> dict[str, object]:
    latest = play.latest
    return {
        "step": len(play.steps),
        "state": latest.state,
        "levels_cleared": latest.levels_completed,
        "levels": latest.win_levels,
        "available_actions": latest.available_actions,
    }


def status_text(latest: Observation) -> str:
    if latest.state == "WIN":
        return f"The game is won: all {counted(latest.win_levels, 'level')} cleared."
    level = f"Level {latest.levels_completed + 1} of {latest.win_levels}"
    if latest.state == "GAME_OVER":
        return f"{level} is lost: only `reset` goes on."
    return f"{level}. Actions on offer: {' '.join(map(str, latest.available_actions))}."
