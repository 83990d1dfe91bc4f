"""The tools. The command line, the MCP server and the language-model driver all call this one class.

The docstrings of the tools are what agents read.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from types import TracebackType
from typing import Self

from playproof._certify.certifying import finish, replace_model
from playproof._certify.proving import prove_in
from playproof._check import Wrong
from playproof._errors import BadInput, FalseClaim
from playproof._games.game import Refused
from playproof._language.program import parse_model
from playproof._language.refusal import ModelError
from playproof._language.worker import in_worker
from playproof._plan import Order
from playproof._plan.guidance import Guidance
from playproof._progress import Progress, silent
from playproof._prove.values import screen_digits
from playproof._record.blank_wins import blank_wins, blank_wins_note
from playproof._record.book import Entry, Moment
from playproof._record.limits import MAX_STEPS
from playproof._record.steps import RESET, Action, Outcome, Record, Step
from playproof._store import run as names
from playproof._store.claims import Question
from playproof._store.summary import Summary
from playproof._workbench import jobs, looking, planning, views
from playproof._workbench.history import entries_for
from playproof._workbench.live_run import LiveRun
from playproof._workbench.looking import JOB_SECONDS, ViewName, ViewRequest, status_data, status_text
from playproof._workbench.reply import Reply, counted
from playproof._workbench.simplifying import simplified
from playproof._workbench.spelling import read_batch, read_digits
from playproof._workbench.wording import assessment_text, gate_text, proof_text

AUTHOR = "an author at the workbench"

_STEPS_SHOWN = 20


class Tools:
    """One run, locked until closed. `starting.py` makes these. Use one within `one_worker`, for speed."""

    def __init__(self, live: LiveRun, author: str | None, progress: Progress = silent) -> None:
        self.live, self.max_actions = live, MAX_STEPS
        self._progress = progress
        earlier = live.run.about.author
        self._author = author or (AUTHOR if earlier in (names.LEARNER, names.GIVEN) else earlier)
        self._assessed: tuple[str, Record, jobs.Assessment] | None = None

    def look(
        self,
        show: tuple[ViewName, ...] = ("screen",),
        step: int | None = None,
        level: int | None = None,
        frame: int | None = None,
        region: str | None = None,
    ) -> Reply:
        """Look at the game now, after a past `step`, or at the opening of a `level`. Looking is free.

        `show` picks views. screen: a hexadecimal digit a pixel. png: an image. objects: connected areas of
        one colour. changes: patches before and after the step. animation: its frames; `frame` picks one.
        history: a line a step. model: the model's state there and what it draws wrongly, and at a `level`
        its board. source: the model file. book: the concept book. `region` is "x,y,width,height".
        """
        return looking.look(self.live.run, ViewRequest(show, step, level, frame, region))

    def act(self, actions: str) -> Reply:
        """Send actions, as in "1 4x3 6,10,20 reset": key 1, key 4 thrice, a click at x 10 y 20, a reset.

        "plan" sends the last plan. Every action sent is charged. The batch stops at the first step that the
        model gets wrong, at a level change and at a loss. Nothing is sent while a rule, law or goal is false
        on the record, unless the gate is off.
        """
        live = self.live
        position, first = self._through_gate(), len(live.play.steps)
        batch = live.notes.plan if actions.strip() == "plan" else read_batch(actions)
        if not batch:
            raise BadInput("there is no plan from where the play stands; make one with `plan`")
        offered = live.play.latest.available_actions
        if stray := next((action for action in batch if action != RESET and action.id not in offered), None):
            raise BadInput(f"{stray} is not on offer, so nothing was sent. {status_text(live.play.latest)}")
        stopped, remark = self._send(batch, position)
        steps = live.play.steps[first:]
        lines = [f"Sent {len(steps)} of {counted(len(batch), 'action')}; {len(live.play.steps):,} in all."]
        # Steps that the model foresaw tell the author nothing.
        news = steps[-1:] * (stopped == "surprise") if position else steps
        lines += ["..."] * (len(news) > _STEPS_SHOWN) + list(map(views.step_line, news[-_STEPS_SHOWN:]))
        lines += [*filter(None, [remark]), status_text(live.play.latest)]
        return Reply("\n".join(lines), status_data(live.play) | {"sent": len(steps), "stopped": stopped})

    def write(self, source: str, why: str = "", replacing: str | None = None) -> Reply:
        """Save the model file and check it on every recorded step. `why` goes into the concept book.

        With `replacing`, text that the saved model has exactly once, `source` takes just its place.
        """
        if replacing is not None:
            saved = self.live.run.model or ""
            if (times := saved.count(replacing)) != 1 or not replacing:
                raise BadInput(f"the saved model has the text to replace {times} times, not once")
            source = saved.replace(replacing, source)
        found = self._adopt(parse_model(source).source, why)
        data: dict[str, object] = {
            "steps": found.steps,
            "steps_right": found.steps_right,
            "first_wrong": found.first_wrong
            and {"step": found.first_wrong.step, "message": str(found.first_wrong)},
            "refuted": {name: wrong.step for name, wrong in found.refuted.items()},
        }
        text = f"Saved. {assessment_text(found, gate=self._gate)}"
        if blank := blank_wins(self.live.run.record.plays):
            text += f"\nWarning: {blank_wins_note(blank)}."
            data["blank_wins"] = list(blank)
        return Reply(text, data, exit_code=FalseClaim.exit_code if found.first_wrong else 0)

    def plan(
        self,
        seconds: float = 30,
        steer: str | None = None,
        only: tuple[int, ...] | None = None,
        order: Order | None = None,
    ) -> Reply:
        """Search the model for a win of this level, from here or else from a reset. Nothing is sent.

        `steer` is text in the model language that defines `moves`, `distance` or `subgoal`: see Steering in
        the guide. `only` keeps to these action ids. With no `order`, several are tried within `seconds`.
        """
        request, source = planning.PlanRequest(seconds, Guidance(steer, only, order)), self._source()
        found = self._adopt(source)
        return planning.plan_level(self.live, source, found.position, found.first_wrong, request)

    def simplify(self, source: str | None = None) -> Reply:
        """Offer a shorter model, or with no `source` drop the rules that add nothing.

        A rewrite is accepted only if it keeps every recorded verdict and rejects the same corrupted steps.
        """
        live = self.live
        self._adopt(self._source())
        simpler, book, result = simplified(
            live.run, source and parse_model(source).source, live.run.about.seed
        )
        if result.changed:
            live.add_to_book(list(book.entries[len(live.run.book.entries) :]))
            live.run = replace_model(live.folder, live.run, simpler, self._author)
            live.mark_model_in_book()
        return Reply(str(result))

    def prove(self, level: int, within: int | None = None, screen: str | None = None) -> Reply:
        """Have Lean decide a level under the model: winnable, in how few actions, or unwinnable. It is slow.

        `within` asks for a win in that many actions or fewer. `screen` gives the level another start, as
        64 lines of 64 hexadecimal digits.
        """
        if level < 1 or not 0 <= (within or 0) <= MAX_STEPS:
            raise BadInput(f"levels count from 1, and `within` is from 0 to {MAX_STEPS:,}")
        self._adopt(self._source())
        question = Question(level, screen_digits(read_digits(screen)) if screen else None, within)
        try:
            return Reply(proof_text(prove_in(self.live.folder, question, self._progress)))
        finally:
            self.live.reload()

    def finish(self) -> Reply:
        """Certify the run with Lean, and write its summary, archive and page. Call it last."""
        summary = self.publish(proof=True)
        return Reply(
            f"{summary.levels_cleared} of {summary.levels} levels cleared, {summary.levels_certified} "
            f"certified, {counted(summary.actions, 'action')}. Page: {self.live.folder.path / names.PAGE}"
        )

    def publish(self, *, proof: bool) -> Summary:
        """A run with no model, or whose proof is up to date, needs no Lean."""
        self.status()  # It books edits made straight to model.py.
        run = self.live.run
        try:
            to_prove = proof and run.model is not None and run.proof is None
            return finish(self.live.folder, run, proof=to_prove, progress=self._progress)
        finally:
            self.live.reload()

    def status(self) -> Reply:
        """Where the run stands."""
        run, play = self.live.run, self.live.play
        gate = "on" if self._gate else "off"
        lines = [
            f"{counted(len(play.steps), 'action')} sent, and the gate is {gate}. {status_text(play.latest)}"
        ]
        try:
            lines.append(
                assessment_text(self._adopt(run.model), gate=self._gate)
                if run.model
                else "There is no model yet."
            )
        except BadInput as error:
            lines.append(f"The model fails: {error}")
        return Reply("\n".join(lines), status_data(play))

    def close(self) -> None:
        self.live.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    @property
    def _gate(self) -> bool:
        return self.live.facts.gate

    def _source(self) -> str:
        if self.live.run.model is None:
            raise BadInput("there is no model yet; `write` one")
        return self.live.run.model

    def _adopt(self, source: str, why: str = "") -> jobs.Assessment:
        """Judge a model and make it the run's. Edits made straight to model.py reach the book here too."""
        live = self.live
        program, record = parse_model(source), live.run.record
        if self._assessed is None or self._assessed[0] != source or self._assessed[1] is not record:
            self._assessed = (
                source,
                record,
                in_worker(jobs.assess, source, record, seconds=JOB_SECONDS),
            )
        found = self._assessed[2]
        if source != live.run.model:
            live.run = replace_model(live.folder, live.run, source, self._author)
        if source != live.notes.model_in_book:
            old = None
            with suppress(ModelError):
                old = parse_model(live.notes.model_in_book or "")
            live.add_to_book(entries_for(old, program, found, why, live.now))
            live.mark_model_in_book()
        self._book_refutations(found.refuted.items())
        self._book_recoveries(rule.name for rule in program.written_rules if rule.name not in found.refuted)
        return found

    def _book_refutations(self, refuted: Iterable[tuple[str, Wrong]]) -> None:
        latest = {entry.concept: entry.event for entry in self.live.run.book.entries}
        self.live.add_to_book(
            [
                Entry(name, "refuted", f"Wrong at {wrong}.", Moment(wrong.play, wrong.step))
                for name, wrong in refuted
                if latest.get(name) != "refuted"
            ]
        )

    def _book_recoveries(self, holding: Iterable[str]) -> None:
        """A rule that took the blame for a missing one is cleared without being changed."""
        latest = {entry.concept: entry.event for entry in self.live.run.book.entries}
        cleared = [name for name in holding if latest.get(name) == "refuted"]
        text = "Unchanged, it fits the record again."
        self.live.add_to_book([Entry(name, "revised", text, self.live.now) for name in cleared])

    def _through_gate(self) -> jobs.Position | None:
        """Where the model has the play, if there is a model that runs."""
        if (source := self.live.run.model) is None:
            return None
        try:
            found = self._adopt(source)
        except BadInput as error:
            if self._gate:
                raise FalseClaim(f"the gate is closed, since the model fails: {error}") from None
            return None
        if found.refuted and self._gate:
            raise FalseClaim(gate_text(found))
        return found.position

    def _send(self, batch: tuple[Action, ...], position: jobs.Position | None) -> tuple[str | None, str]:
        """Why the batch stopped, in a word and in a sentence."""
        for index, action in enumerate(batch):
            try:
                if len(self.live.play.steps) >= self.max_actions:
                    raise Refused(f"the limit of {counted(self.max_actions, 'action')} is reached")
                step = self.live.send(action)
            except Refused as refusal:
                if not index:
                    raise
                return "refused", f"Stopped: {refusal}."
            self.live.save_notes(replace(self.live.notes, plan=()))
            if position:
                position, surprise = self._follow(position, step)
                if surprise:
                    return "surprise", surprise
            if step.outcome != Outcome.PLAYING:
                return str(
                    step.outcome
                ), f"Level {step.level} is {step.outcome}{', as the model said' * bool(position)}."
        return None, "Each went as the model said." if position else ""

    def _follow(self, position: jobs.Position, step: Step) -> tuple[jobs.Position, str]:
        try:
            followed = in_worker(jobs.follow, self._source(), position, step, seconds=JOB_SECONDS)
        except BadInput as error:
            return position, f"Stopped: {error}."
        if (wrong := followed.wrong) is None:
            return followed.position, ""
        self.live.add_to_book([], (self.live.now,))
        self._book_refutations((name, wrong) for name in followed.refuted)
        closes = (
            f"\nThe gate is now closed by {', '.join(followed.refuted)}: one is wrong, or a rule is missing."
        ) * bool(followed.refuted and self._gate)
        return followed.position, f"Surprise at {wrong}{closes}\n`look` with `model` shows where."


TOOLS: tuple[Callable[..., Reply], ...] = (
    Tools.look,
    Tools.act,
    Tools.write,
    Tools.plan,
    Tools.simplify,
    Tools.prove,
    Tools.finish,
)
