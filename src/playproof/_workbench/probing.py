"""`predict` and `eval`: questions to the model that cost nothing in the game."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from playproof._language.types import as_ints
from playproof._language.worker import in_worker
from playproof._record.steps import RESET, Action
from playproof._workbench import jobs, views
from playproof._workbench.assessing import Assessment, place_text
from playproof._workbench.looking import refuse_unknown_views
from playproof._workbench.moments import JOB_SECONDS, RecordedMoment
from playproof._workbench.reply import UNKNOWN, Reply, counted
from playproof._workbench.spelling import as_pixels, drawn_pixels
from playproof._workbench.tiles import tiles_text
from playproof.model import Box

type PredictedView = Literal["state", "screen", "tiles", "changes", "png"]
PREDICTED_VIEWS: tuple[PredictedView, ...] = get_args(PredictedView.__value__)

_STEPS_SHOWN = 40
_LONGEST_VALUE = 8000


def predict(
    source: str, moment: RecordedMoment, found: Assessment, batch: tuple[Action, ...], show: Sequence[str]
) -> Reply:
    refuse_unknown_views(show, PREDICTED_VIEWS)
    end = in_worker(jobs.predict, source, found.position, batch, seconds=JOB_SECONDS)
    lines = [
        f"A dry run from step {len(moment.play.steps):,}, so nothing was sent. After {len(end.steps)} of "
        f"{counted(len(batch), 'action')}, the model says {end.outcome}.",
        *_doubt(found),
        *["..."] * (len(end.steps) > _STEPS_SHOWN),
        *end.steps[-_STEPS_SHOWN:],
    ]
    pixels = drawn_pixels(end.picture)
    if "state" in show:
        lines += ["The model's state:", *end.state_lines]
    if "screen" in show:
        lines.append(views.screen_text(pixels))
    if "tiles" in show:
        lines.append(tiles_text(pixels, None))
    if "changes" in show:
        after = np.where(pixels == UNKNOWN, as_pixels(moment.screen), pixels)
        lines.append(views.changes_text(moment.screen, after.tobytes()))
    data = {"played": len(end.steps), "outcome": str(end.outcome), "fired": end.fired, "fields": end.state}
    return Reply("\n".join(lines), data, views.png_of(pixels) if "png" in show else None, pixels=pixels)


def evaluate(snippet: str, moment: RecordedMoment, source: str | None, found: Assessment | None) -> Reply:
    shown = jobs.Shown(moment.level, moment.screen, moment.screen, (moment.screen,), RESET)
    if (step := moment.step) and not moment.is_opening:
        shown = shown._replace(previous=step.before.screen, frames=step.after.frames, action=step.action)
    result = in_worker(jobs.evaluated, snippet, shown, source, found, seconds=JOB_SECONDS)
    data = {"type": result.type, "value": result.data}
    if result.type != "Picture":
        cut = " ... (slice it to see the rest)" * (len(result.text) > _LONGEST_VALUE)
        return Reply(f"{result.type}: {result.text[:_LONGEST_VALUE]}{cut}", data)
    mask, colours = as_ints(result.value)
    pixels = drawn_pixels((mask, colours))
    if not mask:
        return Reply("Picture: nothing is drawn", data, pixels=pixels)
    rows, columns = (found.tolist() for found in np.nonzero(pixels != UNKNOWN))
    box = Box(min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1)
    return Reply(f"Picture:\n{views.screen_text(pixels, box)}", data, pixels=pixels)


def _doubt(found: Assessment) -> list[str]:
    if cause := found.spoiled_by:
        return [f"The model was wrong at {place_text(cause.wrong)}, so it may start from the wrong state."]
    return []
