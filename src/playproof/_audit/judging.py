"""One level's audit: search the engine, hold the findings to fresh games, and put them into words."""

from contextlib import suppress
from dataclasses import dataclass, replace

from playproof._audit.comparing import compare_at
from playproof._audit.confirming import Referee
from playproof._audit.engine import Fingerprint
from playproof._audit.entering import Entrance, NotReached
from playproof._audit.exhibits import Exhibit, differing
from playproof._audit.exploring import Answer, AuditOptions, Exploration, explore, fingerprint
from playproof._audit.findings import LevelAudit, Route, Shortcut, Winnability
from playproof._audit.hosts import Hosts
from playproof._audit.modelling import rule_on
from playproof._audit.replaying import Replay
from playproof._audit.sandbox import GameFault
from playproof._audit.wording import counted, named, spelled
from playproof._errors import BadInput
from playproof._record.steps import Outcome

_REPLAY_SHARE, _MOST_REPLAY_SECONDS = 0.01, 0.2
_SEARCH_SHARE, _SEARCH_SHARE_WITH_MODEL, _RULING_SHARE = 0.92, 0.4, 0.3
_LEAST_SECONDS = 0.2


@dataclass(frozen=True)
class Judged:
    """`onward` are ways into the next level, that by the witness first."""

    audit: LevelAudit
    exhibits: tuple[Exhibit, ...] = ()
    onward: tuple[Entrance, ...] = ()


def judge(hosts: Hosts, blank: LevelAudit, entries: tuple[Entrance, ...], options: AuditOptions) -> Judged:
    """A level that cannot be won from the first of `entries` is tried from the others, while time lasts."""
    began = hosts.seconds
    try:
        judged = _LevelJudge(hosts, blank, entries[0], options).judged()
        for entry in entries[1:] if judged.audit.verdict == "unwinnable" else ():
            if (left := options.seconds - (hosts.seconds - began)) < _LEAST_SECONDS:
                break
            if (other := _LevelJudge(hosts, blank, entry, replace(options, seconds=left)).judged()).onward:
                note = "It cannot be won after the previous level's witness: `lead_in` has another."
                judged = replace(other, audit=replace(other.audit, notes=(note, *other.audit.notes)))
                break
    except BadInput as error:
        judged = Judged(replace(blank, reason=f"The search stopped: {error}."))
    return replace(judged, audit=replace(judged.audit, seconds=round(hosts.seconds - began, 2)))


class _LevelJudge:
    def __init__(self, hosts: Hosts, blank: LevelAudit, entry: Entrance, options: AuditOptions) -> None:
        self._hosts, self._audit, self._options = hosts, blank, options
        self._chain = self._entry = entry
        self._end = hosts.seconds + options.seconds
        self._exhibits: list[Exhibit] = []
        self._referee: Referee

    def judged(self) -> Judged:
        found = self._explored()
        self._referee.review(found)
        self._decide(found)
        if self._options.model:
            self._bring_in(self._options.model)
        if self._options.without:
            self._note_shortcut(found.shortcut)
        self._note_the_rest(found)
        audit, exhibits = self._audit, (*self._exhibits, *self._referee.exhibits)
        if audit.verdict == "unknown" and (opening := self._referee.play(()).screens):
            exhibits = (Exhibit("The level", "As it opens.", opening), *exhibits)
        wins = (audit.actions, *found.exits) if audit.actions else ()
        return Judged(audit, exhibits, tuple(map(self._chain.after, wins)))

    def _explored(self) -> Exploration:
        hosts, options = self._hosts, self._options
        seconds = options.seconds * (_SEARCH_SHARE_WITH_MODEL if options.model else _SEARCH_SHARE)
        end = hosts.seconds + seconds
        try:
            twin = hosts.call(fingerprint, self._chain)
            with suppress(GameFault, NotReached):
                if self._chain.lead_in and self._is_alike(
                    direct := self._chain.direct(self._chain.level), twin
                ):
                    self._entry = direct
            seconds = max(end - hosts.seconds, seconds / 2)
            found = hosts.call(explore, self._entry, replace(options, seconds=seconds), twin)
        except GameFault as error:
            found = Exploration(faults=[error.fault], doubts=[f"the game stopped it: {error}"])
        self._referee = Referee(
            hosts, self._entry, min(_REPLAY_SHARE * options.seconds, _MOST_REPLAY_SECONDS)
        )
        return found

    def _is_alike(self, entry: Entrance, twin: Fingerprint) -> bool:
        """Whether it starts the level as the earlier witnesses do, but for generators that have no seed."""
        other = self._hosts.call(fingerprint, entry)
        if other.values != twin.values or other == twin:
            return other == twin
        return twin.generators & self._hosts.call(fingerprint, self._chain).generators <= other.generators

    def _verdict(self, answer: Answer, *others: Route) -> tuple[Winnability, Replay | None, int | None]:
        """`others` are wins from elsewhere. One that beats a settled answer shows the search wrong."""
        referee = self._referee
        win = referee.win(answer.win)
        shortest = min(others, key=len, default=None)
        if (
            shortest
            and (win is None or len(shortest) < len(win.actions))
            and (other := referee.win(shortest))
        ):
            win = other
            if answer.is_settled:
                referee.doubts.append("random play found a win that the search missed")
        is_sure = answer.is_settled and not referee.doubts
        if win:
            return "winnable", win, len(win.actions) if is_sure else None
        return "unwinnable" if is_sure else "unknown", None, None

    def _decide(self, found: Exploration) -> None:
        lucky = (route for route, outcome in found.samples if outcome == Outcome.WON)
        verdict, win, minimum = self._verdict(found.answer, *lucky)
        doubts, states = self._referee.doubts, counted(found.states, "state")
        if doubts:
            reason = f"A search cannot settle {'the fewest actions' if win else 'it'}, since {doubts[0]}."
        elif minimum:
            reason = "Shortest by search."
        elif verdict == "unwinnable":
            reason = self._explain(found)
        elif win:
            reason = f"The search stopped after {states}, so a shorter win may exist."
        else:
            reason = f"The budget ran out after {states}."
        self._set(verdict, win, minimum, reason)

    def _set(self, verdict: Winnability, win: Replay | None, minimum: int | None, reason: str) -> None:
        actions = win.actions if win else None
        self._audit = replace(self._audit, verdict=verdict, actions=actions, minimum=minimum, reason=reason)
        if win:
            title = "A shortest win" if minimum else "A win"
            self._exhibits[:1] = [Exhibit(title, "Replayed on a fresh game.", win.screens, win.actions)]

    def _explain(self, found: Exploration) -> str:
        if route := found.answer.unaffordable:
            played = self._referee.play(route)
            reason = (
                f"The shortest win takes {counted(len(route), 'action')}, and a counter ends the level first."
            )
            self._exhibits.append(
                Exhibit("The win that is cut short", reason, played.screens, played.actions)
            )
            return reason
        nearest = self._referee.play(found.nearest)
        caption = "Play can change the bright pixels. No play ever changes the dim ones."
        self._exhibits.append(
            Exhibit("All that can be reached", caption, nearest.screens[:1], marked=found.moving)
        )
        if nearest.actions:
            caption = "It comes nearest to passing the game's test for a win."
            self._exhibits.append(Exhibit("A near miss", caption, nearest.screens, nearest.actions))
        tests = (
            f" The game tests for a win with {', '.join(found.winning_tests[:3])}."
            if found.winning_tests
            else ""
        )
        return f"No action wins from the {counted(found.states, 'state')} that can be reached.{tests}"

    def _bring_in(self, model: str) -> None:
        audit, hosts, referee = self._audit, self._hosts, self._referee
        is_open = audit.verdict != "unwinnable" and audit.minimum is None
        ruling_seconds = _RULING_SHARE * self._options.seconds * is_open
        compared = compare_at(hosts, self._chain, model, self._end - hosts.seconds - ruling_seconds)
        comparison = compared.comparison
        if comparison.verdict == "exhaustive" and referee.doubts:
            comparison = replace(
                comparison, verdict="unfinished", reason=f"they agree, but {referee.doubts[0]}"
            )
        if comparison.actions is not None and compared.drawn:
            played = referee.play(comparison.actions)
            marked = differing(compared.drawn, played.screens[-1])
            self._exhibits += [
                Exhibit("The game parts from the model", comparison.reason, played.screens, played.actions),
                Exhibit("What the model draws", "After the same play.", (compared.drawn,), marked=marked),
            ]
        self._audit = replace(audit, model=comparison)
        if is_open and comparison.verdict == "differs":
            # An animation that the model leaves out says nothing against its rules.
            left = self._end - hosts.seconds - ruling_seconds
            again = compare_at(hosts, self._chain, model, left, lenient=True).comparison
            if is_open := again.verdict != "differs" and again.states > 0 and again.steps >= comparison.steps:
                note = f"The model differs only where a display covers it, on {counted(again.steps, 'step')}."
            elif again.actions is not None:
                note = (
                    f"The model was not asked to decide: even with the displays left out, {again.reason}. "
                    f"Actions: {spelled(again.actions)}"
                )
            else:
                note = "The model was not asked to decide, since it differs from the game."
            self._audit = replace(self._audit, notes=(note,))
        if is_open:
            with suppress(GameFault, BadInput):
                self._let_model_decide(model, ruling_seconds)

    def _let_model_decide(self, model: str, seconds: float) -> None:
        ruling, known = self._hosts.call(rule_on, self._chain, model, seconds), self._audit.actions
        played = self._referee.play(ruling.win or ())
        if ruling.win is not None and not (played.wins and played.actions == ruling.win):
            self._differs(played.actions, "the model and the game disagree on whether this play wins")
        elif known and ruling.is_settled and (ruling.win is None or len(known) < len(ruling.win)):
            self._differs(known, "this play wins the game, and the model has no win so short")
        elif ruling.win and ruling.is_settled:
            self._set("winnable", played, len(ruling.win), "The fewest actions under this model.")
            self._audit = replace(self._audit, under_model=True)
        elif ruling.win and (not known or len(ruling.win) < len(known)):
            self._set("winnable", played, None, "Found with the model. A shorter win may exist.")
        elif ruling.is_settled:
            self._set("unwinnable", None, None, ruling.reason)
            self._audit = replace(self._audit, under_model=True)
            self._exhibits.insert(
                0, Exhibit("Under this model", ruling.reason, played.screens, marked=ruling.marked)
            )

    def _differs(self, route: Route, reason: str) -> None:
        assert self._audit.model
        reason += ", though a shorter play may differ too"
        comparison = replace(self._audit.model, verdict="differs", reason=reason, actions=route)
        self._audit = replace(self._audit, model=comparison, notes=())
        screens = self._referee.play(route).screens
        self._exhibits.append(Exhibit("The game parts from the model", reason, screens, route))

    def _note_shortcut(self, answer: Answer) -> None:
        without = self._options.without
        verdict, win, minimum = self._verdict(answer)
        shortcut = Shortcut(without, verdict, win.actions if win else None, minimum)
        self._audit = replace(self._audit, shortcut=shortcut)
        if win:
            title = f"A win without {named(without)}"
            self._exhibits.append(Exhibit(title, "Replayed on a fresh game.", win.screens, win.actions))

    def _note_the_rest(self, found: Exploration) -> None:
        audit, entry, referee = self._audit, self._entry, self._referee
        dead_ends = None if referee.doubts else found.dead_ends
        if dead_ends and dead_ends.actions:
            played = referee.play(dead_ends.actions)
            caption = "After this play only RESET helps."
            self._exhibits.append(
                Exhibit("The shortest way into a dead end", caption, played.screens, played.actions)
            )
        self._audit = replace(
            audit,
            assumptions=(*found.assumptions, *self._entry_assumptions()),
            entered_at=entry.first,
            lead_in=entry.lead_in,
            states=found.states,
            dead_ends=dead_ends,
            random_play=found.random_play,
            budget=found.budget,
            notes=(*audit.notes, *_notes(audit, found.budget)),
            faults=tuple(referee.faults.values()),
        )

    def _entry_assumptions(self) -> list[str]:
        if self._entry.lead_in:
            return [
                "The level starts as `lead_in` leaves it, since the game keeps some state between levels."
            ]
        if self._chain.first > 1 and not self._chain.lead_in:
            return ["The level is entered by `set_level`, with nothing carried over from earlier levels."]
        return []


def _notes(audit: LevelAudit, budget: int | None) -> list[str]:
    notes, minimum, baseline = [], audit.minimum, audit.baseline
    if baseline and minimum and baseline < minimum:
        notes.append(f"The human baseline of {baseline} is below the fewest actions, so no one can match it.")
    if budget and minimum and budget == minimum:
        notes.append("The move budget leaves no action to spare.")
    if budget and baseline and budget < baseline:
        notes.append(f"The human baseline of {baseline} is above the move budget of {budget}.")
    return notes
