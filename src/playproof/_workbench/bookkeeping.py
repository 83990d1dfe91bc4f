"""Keeps the run's model judged on the whole record, and the concept book in step with both."""

from contextlib import suppress
from dataclasses import replace

from playproof._language.model import Level
from playproof._language.program import Program, parse_model
from playproof._language.refusal import ModelError
from playproof._language.revisions import revisions
from playproof._language.worker import in_worker
from playproof._record.book import Entry, Moment
from playproof._record.steps import Outcome, Record, Visit
from playproof._store.run import GIVEN, LEARNER
from playproof._workbench.assessing import Assessment, assess, with_step, with_visit
from playproof._workbench.live_run import LiveRun
from playproof._workbench.moments import JOB_SECONDS
from playproof._workbench.reply import counted

AUTHOR = "an author at the workbench"
_LONGEST_REASON = 500


class Bookkeeper:
    def __init__(self, live: LiveRun, named_author: str | None) -> None:
        self._live, self.named_author = live, named_author
        self._latest: tuple[str, Record, Assessment] | None = None

    @property
    def author(self) -> str:
        earlier = self._live.run.about.author
        return self.named_author or (AUTHOR if earlier in (LEARNER, GIVEN) else earlier)

    def at_hand(self, source: str | None) -> Assessment | None:
        """The model's assessment on the record as it is now, if that needs no work."""
        if self._latest and self._latest[0] == source and self._latest[1] is self._live.run.record:
            return self._latest[2]
        return None

    def assessed(self, source: str) -> Assessment:
        """On the record as it is now. Nothing is saved."""
        if found := self.at_hand(source):
            return found
        return self._keep(source, in_worker(assess, source, self._live.run.record, seconds=JOB_SECONDS))

    def adopt(self, source: str, why: str = "") -> Assessment:
        """Judge a model and make it the run's. Edits made straight to model.py reach the book here too."""
        live, found = self._live, self.assessed(source)
        if source != live.run.model:
            from playproof._certify.certifying import replace_model

            live.run = replace_model(live.folder, live.run, source, self.author)
        if source != live.notes.model_in_book:
            old = None
            with suppress(ModelError):
                old = parse_model(live.notes.model_in_book or "")
            live.add_to_book(_revision_entries(old, parse_model(source), found, why, live.now))
            live.mark_model_in_book()
        self.book_verdicts(found)
        return found

    def follow(self, source: str, found: Assessment) -> tuple[Assessment, bool]:
        """Judge the step just sent. Also says whether what it revealed changed where the model has it end."""
        record, step = self._live.run.record, self._live.play.steps[-1]
        after = in_worker(with_step, source, found, step, seconds=JOB_SECONDS)
        if isinstance(after, Assessment):
            return self._keep(source, after), False
        level, expected = after
        if len(record.plays) > 1:  # The other plays reveal the board too.
            judged = in_worker(assess, source, record, step.number, seconds=JOB_SECONDS)
        else:
            visit = next(visit for visit in self._live.play.visits if visit.level == step.level)
            judged = self._with_visit(source, found, visit, level)
        return self._keep(source, judged), judged.position.now[1] != expected

    def open_level(self, source: str, found: Assessment) -> Assessment:
        """Judge the opening screen that follows a win."""
        return self._keep(source, self._with_visit(source, found, self._live.play.visits[-1], None))

    def book_verdicts(self, found: Assessment) -> None:
        """What is refuted, and what fits again though unchanged, because another part was mended."""
        live = self._live
        latest = {entry.concept: entry.event for entry in live.run.book.entries}
        entries = []
        for name in found.parts:
            if (fault := found.refuted.get(name)) and latest.get(name) != "refuted":
                wrong = fault.wrong
                entries.append(Entry(name, "refuted", f"Wrong at {wrong}.", Moment(wrong.play, wrong.step)))
            elif not fault and latest.get(name) == "refuted":
                entries.append(Entry(name, "revised", "Unchanged, it fits the record again.", live.now))
        live.add_to_book(entries)

    def _with_visit(self, source: str, found: Assessment, visit: Visit, level: Level | None) -> Assessment:
        return in_worker(with_visit, source, found, visit, level, seconds=JOB_SECONDS)

    def _keep(self, source: str, found: Assessment) -> Assessment:
        """One that stops at a won board is not yet that of the whole record."""
        play = self._live.play
        behind = found.latest and play.steps[-1].outcome == Outcome.WON and play.latest.state != "WIN"
        self._latest = None if behind else (source, self._live.run.record, found)
        return found


def _revision_entries(
    old: Program | None, new: Program, found: Assessment, why: str, at: Moment
) -> list[Entry]:
    reason = " ".join(why.split())[:_LONGEST_REASON]
    return [
        replace(entry, text=_evidence(entry.concept, found) + f" The author says: {reason}" * bool(reason))
        for entry in revisions(old, new, at, "")
    ]


def _evidence(name: str, found: Assessment) -> str:
    if name in found.untested:
        return "No recorded step tests it yet."
    if name in found.held:
        return f"It holds on {counted(found.held[name], 'step')}."
    return f"The model now gets {found.steps_right:,} of {counted(found.steps, 'step')} right."
