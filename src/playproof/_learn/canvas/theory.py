"""The theory of a canvas: tries the tool's stamps, and plans a picture from the last stamp backwards."""

from collections import deque
from functools import cached_property, partial

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.canvas.easel import Easel, easels_of, sighting
from playproof._learn.canvas.text import MATCHING, canvas_draft
from playproof._learn.canvas.tool import Tool, Trigger, tool_of
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay
from playproof._learn.pixels import as_digits, click_on, inside, mask_of
from playproof._learn.theory import PLANNING, Advice, Candidates, Theory, compiled_tests
from playproof._learn.values import Value
from playproof._record.screens import as_grid
from playproof._record.steps import CLICK_ID, RESET_ID, UNDO_ID, Action
from playproof.model import crop

type Route = tuple[Action, ...]
type Stroke = tuple[int, Trigger, int]
"""A pose, what stamps in it, and the ink."""

_MOST_PICTURES = 5_000
_CLICKS_TRIED = 8


def canvas_theories(evidence: Evidence) -> Candidates:
    return {"canvas": partial(_fitted, evidence)}


def _fitted(evidence: Evidence) -> Theory | None:
    easels = easels_of(evidence)
    return _Painting(evidence, easels, tool) if easels and (tool := tool_of(evidence, easels)) else None


class _Painting(Theory):
    def __init__(self, evidence: Evidence, easels: dict[int, Easel], tool: Tool) -> None:
        super().__init__(evidence, canvas_draft(easels, tool))
        self._easels, self._tool = easels, tool
        self._keys = [key for key in evidence.offered if key not in (RESET_ID, CLICK_ID, UNDO_ID)]

    def seen(self, stay: Stay, position: int) -> Value | None:
        easel, screen = self._easels.get(stay.level), stay.screen(position)
        if not easel or not (seen := sighting(easel, screen)) or seen.patches[0] not in self._tool.poses:
            return None
        return crop(picture_of(screen), easel.canvas), seen.ink, self._tool.poses.index(seen.patches[0])

    @cached_property
    def draft(self) -> Draft:
        """A game may forgive a few wrong pixels, so only an exact match that did not win refutes the goal."""
        matching = self.mechanics + Draft(goals=(MATCHING,))
        model, (test,) = compiled_tests(self.mechanics, [MATCHING])
        refuted = any(test(board, state) for board, state, won in self.verdicts(model) if not won)
        return self.mechanics if refuted else matching

    def advise(self, effort: int) -> Advice:
        stay = self.evidence.stay
        if (state := self.seen(stay, len(stay.trials))) is None:
            return Advice(obstacle="perception")
        _, ink, pose = state
        experiment = self._experiment(ink, pose)
        if experiment and not self.evidence.has_won:
            return Advice(experiment, "trying the tool")
        route: Route = ()
        for stroke in self._strokes(pose) if self.draft.goals else ():
            route += self._route(ink, pose, stroke)
            pose, _, ink = stroke
        return Advice(route, PLANNING, "goal") if route else Advice(experiment, "trying the tool")

    @property
    def _easel(self) -> Easel:
        return self._easels[self.evidence.stay.level]

    def _triggers(self, pose: int) -> list[Trigger]:
        """The keys that have ever stamped, and the nibs that the tool has on this level."""
        tool = self._tool
        keys = {key for (_, key), known in tool.prints.items() if isinstance(key, int) and known.shape.any()}
        look = tool.looks[tool.outfits[self.evidence.stay.level]].get(pose)
        return [*sorted(keys), *(look.nibs if look and CLICK_ID in self.evidence.offered else ())]

    def _ways(self, start: int) -> dict[int, Route]:
        """The shortest way to each pose, the nearest first."""
        ways: dict[int, Route] = {start: ()}
        queue = deque([start])
        while queue:
            pose = queue.popleft()
            for key in self._keys:
                if (end := self._tool.following(pose, key)) is not None and end not in ways:
                    ways[end] = (*ways[pose], Action(key))
                    queue.append(end)
        return ways

    def _route(self, ink: int, pose: int, stroke: Stroke) -> Route:
        end, trigger, wanted = stroke
        choice = (click_on(self._easel.swatches[wanted]),) if wanted != ink else ()
        return (
            *choice,
            *self._ways(pose)[end],
            Action(trigger) if isinstance(trigger, int) else click_on(trigger),
        )

    def _strokes(self, start: int) -> tuple[Stroke, ...]:
        """The last stamp must be right all over, the one before it wherever it still shows, and so on."""
        easel, now = self._easel, as_grid(self.evidence.stay.now)
        wanted = now.copy()
        inside(wanted, easel.canvas)[:] = inside(now, easel.reference)
        seen = sighting(easel, self.evidence.stay.now)
        inks = {ink: as_digits(wanted == ink) for ink in easel.swatches or ([seen.ink] if seen else [])}
        shapes = {
            (pose, trigger): as_digits(known.shape)
            for pose in self._ways(start)
            for trigger in self._triggers(pose)
            if (known := self._tool.prints.get((pose, trigger)))
        }
        wrong, plans, queue = as_digits(wanted != now), {0: tuple[Stroke, ...]()}, deque([0])
        while queue and len(plans) < _MOST_PICTURES:
            if not wrong & ~(done := queue.popleft()):
                return plans[done]
            for stamp, shape in shapes.items():
                ink = next((ink for ink, place in inks.items() if not shape & ~done & ~place), None)
                if ink is not None and done | shape not in plans:
                    plans[done | shape] = ((*stamp, ink), *plans[done])
                    queue.append(done | shape)
        return ()

    def _experiment(self, ink: int, start: int) -> Route:
        """Find the swatches. Then in the nearest pose, stamp in the ink that shows most, or try a key."""
        easel, stay, tool = self._easel, self.evidence.stay, self._tool
        if not easel.look and CLICK_ID in self.evidence.offered:
            clicked = {trial.action for trial in stay.trials}
            clicks = [
                click_on(p.box) for p in easel.small_parts if p.colour in easel.inks and p.colour != ink
            ]
            if untried := [click for click in clicks[:_CLICKS_TRIED] if click not in clicked]:
                return (untried[0],)
        now, looks = as_grid(stay.now), tool.looks[tool.outfits[stay.level]]
        for pose, way in self._ways(start).items():
            for trigger in self._triggers(pose):
                known = tool.prints.get((pose, trigger))
                unknown = known.unknown if known else mask_of([easel.canvas])
                shows = {
                    each: int(np.count_nonzero(unknown & (now != each))) for each in (ink, *easel.swatches)
                }
                if shows[best := max(shows, key=shows.__getitem__)]:
                    return self._route(ink, start, (pose, trigger, best))
            if pose not in looks:
                return way
            if untried := [Action(key) for key in self._keys if tool.following(pose, key) is None]:
                return (*way, untried[0])
        return ()
