"""The tools. The command line, the MCP server and the language-model driver all call this one class.

The docstrings of the tools are what agents read.
"""

from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Self

from playproof._errors import BadInput, FalseClaim, Undecided
from playproof._language.program import parse_model
from playproof._plan import Order
from playproof._plan.guidance import Guidance
from playproof._progress import Progress, silent
from playproof._record.blank_wins import blank_wins, blank_wins_note
from playproof._record.limits import MAX_STEPS
from playproof._store import run as names
from playproof._store.claims import Question
from playproof._store.summary import Summary
from playproof._workbench import planning, probing
from playproof._workbench.acting import BatchSender, batch_of
from playproof._workbench.assessing import Assessment
from playproof._workbench.bookkeeping import Bookkeeper
from playproof._workbench.live_run import LiveRun
from playproof._workbench.looking import ViewName, ViewRequest, look
from playproof._workbench.moments import RecordedMoment, find_moment, status_data, status_text
from playproof._workbench.probing import PredictedView
from playproof._workbench.reply import Reply, counted
from playproof._workbench.spelling import read_digits
from playproof._workbench.wording import assessment_text, finish_lines, proof_text


class Tools:
    """One run, locked until closed. `starting.py` makes these. Use one within `one_worker`, for speed."""

    def __init__(self, live: LiveRun, author: str | None, progress: Progress = silent) -> None:
        self.live, self.max_actions = live, MAX_STEPS
        self._progress = progress
        self.keeper = Bookkeeper(live, author)

    def look(
        self,
        show: tuple[ViewName, ...] = ("screen",),
        step: int | None = None,
        level: int | None = None,
        frame: int | None = None,
        region: str | None = None,
        tile: str | None = None,
    ) -> Reply:
        """Look at the game now, after a past `step`, or at the opening of a `level`. Looking is free.

        `show` picks views. screen: a hexadecimal digit a pixel. png: an image. tiles: a symbol a tile, whose
        size is found unless `tile` gives "size" or "size,x,y". world: a scrolled level stitched together.
        objects: connected areas of one colour. changes: patches before and after the step. motion: what
        moved where in it. animation: its frames; `frame` picks one. history: a line a step. model: the
        model's state there and what it draws wrongly, and at a `level` its board. source: the model file.
        book: the concept book. `region` is "x,y,width,height".
        """
        request = ViewRequest(show, step, level, frame, region, tile)
        return look(self.live.run, request, self.keeper.at_hand(self.live.run.model))

    def act(self, actions: str) -> Reply:
        """Send actions, as in "1 4x3 6,10,20 reset": key 1, key 4 thrice, a click at x 10 y 20, a reset.

        "{state.pegs[2]}" clicks the Box, pixel (x, y) or tuple of those that the snippet in braces gives.
        "plan" sends the last plan, and "rest" what the last batch left unsent. Every action sent is charged.
        The batch stops at the first step that the model gets wrong, at a level change and at a loss. Nothing
        is sent while a rule, law or goal is false on the record, unless the gate is off.
        """
        return BatchSender(self.live, self.keeper, self.max_actions).act(actions)

    def predict(
        self,
        actions: str,
        show: tuple[PredictedView, ...] = (),
        step: int | None = None,
        level: int | None = None,
    ) -> Reply:
        """A dry run: play actions, written as for `act`, on the model alone. It is free, and sends nothing.

        It starts from now, from after a past `step`, or from the opening of a `level`. Each action gets a
        line with the rules that fire and the fields that change. `show` adds views of where it ends.
        """
        source, moment = self._source(), find_moment(self.live.run.record, step, level)
        found = self._at(moment)
        return probing.predict(source, moment, found, batch_of(self.live, actions, found), show)

    def eval(
        self, code: str, step: int | None = None, level: int | None = None, frame: int | None = None
    ) -> Reply:
        """Evaluate lines of the model language, and show the value of the last. It is free.

        The moment is picked as in `look`. The code sees the library, and `screen`, `previous` (the screen
        before the step), `frames`, `action` and `level`. With a model, it sees the model's names too, and
        `board`, `state` and `before` (the state before the step).
        """
        source, moment = self.live.run.model, find_moment(self.live.run.record, step, level, frame)
        return probing.evaluate(code, moment, source, self._at(moment) if source else None)

    def write(self, source: str, why: str = "", replacing: str | None = None) -> Reply:
        """Save the model file and check it on every recorded step. `why` goes into the concept book.

        With `replacing`, text that the saved model has exactly once, `source` takes just its place.
        """
        if replacing is not None:
            saved = self.live.run.model or ""
            if (times := saved.count(replacing)) != 1 or not replacing:
                raise BadInput(f"the saved model has the text to replace {times} times, not once")
            source = saved.replace(replacing, source)
        found = self.keeper.adopt(parse_model(source).source, why)
        data: dict[str, object] = {
            "steps": found.steps,
            "steps_right": found.steps_right,
            "first_wrong": found.first_wrong
            and {"step": found.first_wrong.step, "message": str(found.first_wrong)},
            "refuted": {name: fault.wrong.step for name, fault in found.refuted.items()},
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
        found = self.keeper.adopt(source)
        return planning.plan_level(self.live, source, found.position, found.first_wrong, request)

    def simplify(self, source: str | None = None) -> Reply:
        """Offer a shorter model, or with no `source` drop the rules that add nothing.

        A rewrite is accepted only if it keeps every recorded verdict and rejects the same corrupted steps.
        """
        from playproof._certify.certifying import replace_model
        from playproof._workbench.simplifying import simplified

        live = self.live
        self.keeper.adopt(self._source())
        simpler, book, result = simplified(
            live.run, source and parse_model(source).source, live.run.about.seed
        )
        if result.changed:
            live.add_to_book(list(book.entries[len(live.run.book.entries) :]))
            live.run = replace_model(live.folder, live.run, simpler, self.keeper.author)
            live.mark_model_in_book()
        return Reply(str(result))

    def prove(
        self, level: int, within: int | None = None, screen: str | None = None, alter: tuple[str, ...] = ()
    ) -> Reply:
        """Have Lean decide a level under the model: winnable, in how few actions, or unwinnable. It is slow.

        `within` asks for a win in that many actions or fewer. `screen` gives the level another start, as
        64 lines of 64 hexadecimal digits. Each of `alter` changes a rectangle of the start: "x,y,w,h=colour"
        fills it, and "x,y,w,h=x2,y2" copies into it from another place.
        """
        return self.proved(level, within, screen, alter, proof=True)

    def proved(
        self, level: int, within: int | None, screen: str | None, alter: Sequence[str], *, proof: bool
    ) -> Reply:
        from playproof._certify.proving import decide_in, prove_in
        from playproof._prove.values import screen_digits

        if level < 1 or not 0 <= (within or 0) <= MAX_STEPS:
            raise BadInput(f"levels count from 1, and `within` is from 0 to {MAX_STEPS:,}")
        self.keeper.adopt(self._source())
        question = Question(level, screen_digits(read_digits(screen)) if screen else None, within)
        folder = self.live.folder
        try:
            result = (
                prove_in(folder, question, self._progress, alter)
                if proof
                else decide_in(folder, question, alter)
            )
        finally:
            self.live.reload()
        exit_code = Undecided.exit_code if result.verdict == "unknown" else 0
        return Reply(proof_text(result, proved=proof), dict(vars(result)), exit_code=exit_code)

    def finish(self) -> Reply:
        """Certify the run with Lean, and write its summary, archive and page. Call it last."""
        return self.finished(proof=True)

    def finished(self, *, proof: bool) -> Reply:
        summary = self.publish(proof=proof)
        head = (
            f"{summary.levels_cleared} of {summary.levels} levels cleared, {summary.levels_certified} "
            f"certified, {counted(summary.actions, 'action')}. Page: {self.live.folder.path / names.PAGE}"
        )
        reasons = self.open_minima(summary)
        text = "\n".join([head, *finish_lines(summary, reasons)])
        return Reply(text, vars(summary) | {"open_minima": reasons})

    def open_minima(self, summary: Summary) -> dict[int, str]:
        """For each cleared level with no proved minimum: why it has none, and what would give it one."""
        proof = self.live.run.proof
        if self.live.run.model is None:
            otherwise = "There is no model. `write` one, and finish again."
        elif proof is None:
            otherwise = "Lean has not checked this run. Finish again with the proof."
        else:
            otherwise = "It is not certified. Mend the model until it gets every step of the level right."
        reasons = proof.claims.open_minima if proof else {}
        certified = summary.certified_levels
        return {
            level: reasons.get(level, f"Try `prove` on level {level}." if level in certified else otherwise)
            for level in range(1, summary.levels_cleared + 1)
            if summary.minima[level - 1] is None
        }

    def publish(self, *, proof: bool) -> Summary:
        """A run with no model, or whose proof is up to date, needs no Lean."""
        from playproof._certify.certifying import finish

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
                assessment_text(self.keeper.adopt(run.model), gate=self._gate)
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

    def _at(self, moment: RecordedMoment) -> Assessment:
        source = self._source()
        return moment.assessed(source, self.keeper.assessed(source) if moment.is_latest else None)


TOOLS: tuple[Callable[..., Reply], ...] = (
    Tools.look,
    Tools.act,
    Tools.predict,
    Tools.eval,
    Tools.write,
    Tools.plan,
    Tools.simplify,
    Tools.prove,
    Tools.finish,
)
