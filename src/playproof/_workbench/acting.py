"""`act`: a batch of actions, sent until something happens that the author should see."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from playproof._errors import BadInput, FalseClaim
from playproof._games.game import Refused
from playproof._record.steps import RESET, Action, Outcome, Step
from playproof._workbench import views
from playproof._workbench.aiming import SNIPPET, read_aimed_batch
from playproof._workbench.assessing import Assessment
from playproof._workbench.bookkeeping import Bookkeeper
from playproof._workbench.live_run import LiveRun
from playproof._workbench.moments import status_data, status_text
from playproof._workbench.reply import Reply, counted
from playproof._workbench.spelling import as_pixels, batch_text, read_batch
from playproof._workbench.wording import gate_text, surprise_text

_STEPS_SHOWN = 20
_LONGEST_REST = 200


class _Interruption(NamedTuple):
    why: Literal["surprise", "won", "lost", "refused", "revealed"] | None
    remark: str


def batch_of(live: LiveRun, actions: str, found: Assessment | None) -> tuple[Action, ...]:
    """Written actions, or `plan` for the last plan, or `rest` for what the last batch left unsent."""
    match actions.strip():
        case "plan" if not live.notes.plan:
            raise BadInput("there is no plan from where the play stands; make one with `plan`")
        case "plan":
            return live.notes.plan
        case "rest" if not live.unsent:
            raise BadInput("the last batch left nothing unsent")
        case "rest":
            return live.unsent
    if not SNIPPET.search(actions):
        return read_batch(actions)
    if found is None or live.run.model is None:
        raise BadInput("a click in braces needs a model that runs; save one with `write`")
    return read_aimed_batch(actions, live.run.model, found.position)


@dataclass
class BatchSender:
    """`found` is the assessment of the model that each step is held against, if there is one that runs."""

    live: LiveRun
    keeper: Bookkeeper
    max_actions: int
    found: Assessment | None = None

    def act(self, actions: str) -> Reply:
        live = self.live
        self._pass_gate()
        batch, first, offered = (
            batch_of(live, actions, self.found),
            len(live.play.steps),
            live.play.latest.available_actions,
        )
        if stray := next((action for action in batch if action != RESET and action.id not in offered), None):
            raise BadInput(f"{stray} is not on offer, so nothing was sent. {status_text(live.play.latest)}")
        has_model, stop = self.found is not None, self._send(batch)
        steps, rest = live.play.steps[first:], live.unsent
        lines = [f"Sent {len(steps)} of {counted(len(batch), 'action')}; {len(live.play.steps):,} in all."]
        # Steps that the model foresaw tell the author nothing.
        news = steps[-1:] * (stop.why == "surprise") if has_model else steps
        lines += ["..."] * (len(news) > _STEPS_SHOWN) + list(map(views.step_line, news[-_STEPS_SHOWN:]))
        lines += filter(None, [stop.remark])
        if rest and live.play.latest.state == "NOT_FINISHED":
            unsent = batch_text(rest)
            cut = " ..." * (len(unsent) > _LONGEST_REST)
            lines.append(f"`act` with `rest` sends the other {len(rest)}: {unsent[:_LONGEST_REST]}{cut}")
        data = status_data(live.play) | {"sent": len(steps), "stopped": stop.why, "rest": rest}
        text = "\n".join([*lines, status_text(live.play.latest)])
        return Reply(text, data, pixels=as_pixels(live.play.latest.screen).copy())

    def _pass_gate(self) -> None:
        if (source := self.live.run.model) is None:
            return
        try:
            self.found = self.keeper.adopt(source)
        except BadInput as error:
            if self.live.facts.gate:
                raise FalseClaim(f"the gate is closed, since the model fails: {error}") from None
        if self.found and self.found.refuted and self.live.facts.gate:
            raise FalseClaim(gate_text(self.found))

    def _send(self, batch: tuple[Action, ...]) -> _Interruption:
        live = self.live
        for index, action in enumerate(batch):
            try:
                if len(live.play.steps) >= self.max_actions:
                    raise Refused(f"the limit of {counted(self.max_actions, 'action')} is reached")
                step = live.send(action)
            except Refused as refusal:
                if not index:
                    raise
                return _Interruption("refused", f"Stopped: {refusal}.")
            if not index:
                live.save_notes(replace(live.notes, plan=(), batch=batch, batch_after=step.number - 1))
            if stop := self._judge(step, last=index == len(batch) - 1):
                return stop
        return _Interruption(None, "Each went as the model said." if self.found else "")

    def _judge(self, step: Step, *, last: bool) -> _Interruption | None:
        ending: Literal["won", "lost"] = "won" if step.outcome == Outcome.WON else "lost"
        if self.found is None:
            return (
                None
                if step.outcome == Outcome.PLAYING
                else _Interruption(ending, f"Level {step.level} is {ending}.")
            )
        try:
            surprise, revealed, opening = self._follow(self.live.run.model or "", self.found, step)
        except BadInput as error:
            return _Interruption("surprise", f"Stopped: {error}.")
        if surprise:
            return _Interruption("surprise", surprise)
        if step.outcome != Outcome.PLAYING:
            return _Interruption(ending, f"Level {step.level} is {ending}, as the model said.{opening}")
        if revealed and not last:
            return _Interruption(
                "revealed", "The step ran into something that had not been seen, so it ended elsewhere."
            )
        return None

    def _follow(self, source: str, before: Assessment, step: Step) -> tuple[str, bool, str]:
        """What surprised, whether the step revealed something in its way, and a remark on a new level."""
        found, revealed = self.keeper.follow(source, before)
        surprise = opening = ""
        if found.latest_fault or found.refuted.keys() - before.refuted.keys():
            self.live.add_to_book([], (self.live.now,))
            self.keeper.book_verdicts(found)
            surprise = surprise_text(found, gate=self.live.facts.gate)
        if step.outcome == Outcome.WON and step.after.state != "WIN":
            try:
                found = self.keeper.open_level(source, found)
                opening = f"\nIt is wrong at {found.latest_fault.wrong}" if found.latest_fault else ""
            except BadInput as error:
                opening = f"\nIt fails on the next level: {error}."
        self.found = found
        return surprise, revealed, opening
