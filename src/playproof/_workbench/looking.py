"""`look`: any moment of any record, in the views that an author asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from playproof._errors import BadInput
from playproof._language.worker import in_worker
from playproof._record.steps import Step
from playproof._store.run import Run
from playproof._workbench import jobs, views
from playproof._workbench.assessing import Assessment
from playproof._workbench.moments import JOB_SECONDS, RecordedMoment, find_moment, status_data, status_text
from playproof._workbench.motion import motion_text
from playproof._workbench.reply import UNKNOWN, Pixels, Reply, at_most, counted
from playproof._workbench.scrolling import StitchedWorld, stitch
from playproof._workbench.spelling import as_pixels, batch_text, drawn_pixels, read_region
from playproof._workbench.tiles import tiles_text
from playproof._workbench.wording import blames_lines
from playproof.model import Box

type ViewName = Literal[
    "screen",
    "png",
    "tiles",
    "world",
    "objects",
    "changes",
    "motion",
    "animation",
    "history",
    "model",
    "source",
    "book",
]
VIEWS: tuple[ViewName, ...] = get_args(ViewName.__value__)

_HISTORY = 60
_MOST_ENTRIES = 60
_MOST_CAMERAS = 30


def refuse_unknown_views(asked: Sequence[str], known: Sequence[str]) -> None:
    if unknown := set(asked) - set(known):
        raise BadInput(f"there is no view {min(unknown)!r:.40}; the views are {', '.join(known)}")


@dataclass(frozen=True)
class ViewRequest:
    show: Sequence[str]
    step: int | None = None
    level: int | None = None
    frame: int | None = None
    region: str | None = None
    tile: str | None = None
    play: int = 1


def look(run: Run, asked: ViewRequest, present: Assessment | None = None) -> Reply:
    moment = find_moment(run.record, asked.step, asked.level, asked.frame, asked.play)
    chosen = asked.step is not None or asked.level is not None
    return _Viewer(run, moment, chosen, read_region(asked.region), asked.tile, present).look(asked.show)


@dataclass(frozen=True)
class _Viewer:
    """`chosen` says that the moment was asked for, and `present` is the model's assessment if at hand."""

    run: Run
    moment: RecordedMoment
    chosen: bool
    region: Box
    tile: str | None
    present: Assessment | None

    def look(self, show: Sequence[str]) -> Reply:
        refuse_unknown_views(show, VIEWS)
        texts = [self._heading(), *(self._view(view) for view in show if view != "png")]
        pixels = self._world.pixels if "world" in show else views.within(self._pixels, self.region).copy()
        png = views.png_of(pixels) if "png" in show else None
        return Reply("\n".join(texts), status_data(self.moment.play), png, pixels=pixels)

    @property
    def _pixels(self) -> Pixels:
        return as_pixels(self.moment.screen)

    @property
    def _at_level(self) -> bool:
        return self.chosen and self.moment.step is None

    def _heading(self) -> str:
        moment = self.moment
        head = f"Step {len(moment.play.steps):,} of {len(moment.whole.steps):,}"
        if step := moment.step:
            head += f": {step.action} on level {step.level}, {step.outcome}"
            head += f", frame {moment.frame}" if moment.frame else ""
            if step.outcome == "won" and moment.screen != step.after.screen:
                return f"{head}. This is the won board; look at level {step.level + 1} for what follows."
            if step.outcome == "won" and step.after.state != "WIN":
                head += ". This is the next level's opening screen"
        return f"{head}. {status_text(moment.play.latest)}"

    def _view(self, view: str) -> str:
        match view:
            case "screen":
                return views.screen_text(self._pixels, self.region)
            case "tiles":
                return tiles_text(views.within(self._pixels, self.region), self.tile, self.region[:2])
            case "world":
                return self._world_text()
            case "objects":
                return views.objects_text(self.moment.screen, self.region)
            case "history":
                return self._history()
            case "book":
                newest = reversed(self.run.book.entries)
                entries = [f"step {e.at.step}: {e.concept} {e.event}. {e.text}" for e in newest]
                return "\n".join(["The concept book, newest first:", *at_most(_MOST_ENTRIES, entries, "")])
            case "source" | "model" if self.run.model is None:
                return "There is no model yet."
            case "source":
                return self.run.model or ""
            case "model":
                return self._model_text(self.run.model or "")
        step = self.moment.step
        return self._step_view(view, step) if step else f"An opening screen has no {view}."

    def _step_view(self, view: str, step: Step) -> str:
        if view == "animation":
            return views.animation_text(step, self.region)
        if view == "motion":
            return motion_text(step, self.region)
        if frame := self.moment.frame:
            earlier = (step.before.screen, *step.after.frames)[frame - 1]
            return views.changes_text(earlier, self.moment.screen, self.region)
        return views.changes_text(step.before.screen, step.settled, self.region)

    def _model_text(self, source: str) -> str:
        moment = self.moment
        found = moment.assessed(source, self.present)
        inside = in_worker(jobs.inside, source, found, seconds=JOB_SECONDS)
        if (fault := found.latest_fault) is None:
            return "\n".join([*inside.lines, "The model is right here."])
        screen = moment.step.settled if moment.step and not moment.is_opening else moment.play.latest.screen
        pixels = drawn_pixels(inside.picture)
        drawn = np.where(pixels == UNKNOWN, as_pixels(screen), pixels).tobytes()
        lines = [*inside.lines, f"Wrong: {fault.wrong.cause}.", *blames_lines(found, fault)]
        patches = views.changes_text(drawn, screen, self.region, ("the model", "the game"))
        return "\n".join([*lines, *[patches] * (drawn != screen)])

    @cached_property
    def _world(self) -> StitchedWorld:
        """A level as a whole shows each place as first seen. A step shows the world as it stands then."""
        visit = next(visit for visit in self.moment.whole.visits if visit.level == self.moment.level)
        if self._at_level:
            return stitch(visit, first_seen=True)
        steps = tuple(step for step in visit.steps if step.number <= len(self.moment.play.steps))
        return stitch(replace(visit, steps=steps), first_seen=False)

    def _world_text(self) -> str:
        (height, width), cameras = self._world.pixels.shape, self._world.cameras
        places = [f"({x},{y})" + f" from step {step}" * bool(step) for step, (x, y) in cameras.items()]
        lines = [
            f"Level {self.moment.level} stitched together: {width} x {height} pixels, each as "
            f"{'first' if self._at_level else 'last'} seen. A dot was never seen.",
            f"The screen's top left corner in it: {'..., ' * (len(places) > _MOST_CAMERAS)}"
            f"{', '.join(places[-_MOST_CAMERAS:])}.",
        ]
        if others := self._world.other_areas:
            lines.append(f"The level has {counted(others, 'other area')}: look at a step that was there.")
        return "\n".join([*lines, tiles_text(self._world.pixels, self.tile)])

    def _history(self) -> str:
        """The steps from the one asked for, or else the latest."""
        moment, steps = self.moment, self.moment.whole.steps
        lines = [
            f"Level {visit.level}: steps {visit.steps[0].number}-{visit.steps[-1].number}"
            + ", cleared" * visit.cleared
            + (
                f"; last attempt: {batch_text(step.action for step in visit.last_attempt)}"
                if self._at_level and visit.level == moment.level
                else ""
            )
            for visit in moment.whole.visits
            if visit.steps
        ]
        first = max(0, len(moment.play.steps) - (moment.step is not None))
        shown = steps[first:][:_HISTORY] if self.chosen else steps[-_HISTORY:]
        return "\n".join([*lines, *map(views.step_line, shown)])
