"""A theory: one parse of the history, with the rules and goals that fit it."""

from collections import Counter, defaultdict
from collections.abc import Callable

from playproof._learn.history import History, Transition
from playproof._learn.rules.checks import Phase
from playproof._learn.rules.goals import GoalSearch
from playproof._learn.rules.induction import losses_for, quotas, rules_for
from playproof._learn.rules.lessons import Lesson
from playproof._learn.rules.offers import Offer, offers_of, with_latest_timetable
from playproof._learn.rules.permuting import Permute
from playproof._learn.rules.rulebook import Rule, Rulebook, Stage, Subject
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Condition, Guard, where
from playproof._learn.rules.tracing import StepTracer, Traced
from playproof._learn.seeing.roles import Layer
from playproof._learn.seeing.settings import Parse, Parser
from playproof._record.steps import Outcome

_FIRST_STEPS = 10
_MOST_KEPT = 45
_KEPT_AT_ONCE = 4
_MOST_LESSONS = 300
_FEW_UNMET = 3
_ROUNDS = 8
_WRONG_STEP = 6.0


class LearnedTheory(StepTracer):
    """Rules are fitted to a few steps and tried on all, and a step that they get wrong joins the few.

    Levels in `ignored` are left out of every fit.
    """

    def __init__(self, history: History, parser: Parser, parse: Parse, ignored: frozenset[int] = frozenset()):
        super().__init__(history, parser, ignored)
        self._goal_search = GoalSearch(self)
        self._kept: dict[str, set[Transition]] = defaultdict(set)
        self._fitted: dict[object, tuple[object, float]] = {}
        self._baffled = Counter[tuple[Subject, int]]()
        self.adopt(parse)

    @property
    def goals(self) -> list[Guard]:
        """The goal and then its rivals."""
        return self._goal_search.goals

    def adopt(self, parse: Parse) -> None:
        """Takes the parse as it now stands. Rules about other things, cells or floors are dropped."""
        floors = self.words.floors
        if is_other := self._take(parse):
            self._baffled.clear()
        if is_other or (self.words.floors != floors and self.words.roles.player):
            self.rulebook, self._fitted = Rulebook(), {}
            self._goal_search.forget()

    def outcome(self, scene: Scene) -> Outcome:
        if self.goals and where(self.goals[0], scene):
            return Outcome.WON
        return Outcome.LOST if self.rulebook.loses(scene) else Outcome.PLAYING

    def foresaw(self, traced: Traced) -> bool:
        step = traced.step
        return traced.is_right and (
            step.is_reset or step.ran_out or self.outcome(traced.after) == step.outcome
        )

    def revise(self, may_go_on: Callable[[], bool]) -> None:
        self._retrace()
        for _ in range(_ROUNDS):
            found = self._find_hidden_player()
            self._keep("rules", [one for one in self.steps() if not one.is_right])
            if not (self._fit_rules(may_go_on) or found):
                break
            self._retrace()
            if not may_go_on():
                break
        self._fit_losses()
        self._goal_search.revise()

    @property
    def wrong(self) -> Counter[int]:
        """How many steps of each level it gets wrong."""
        logs = self.history.logs
        return Counter(log.level for log in logs for one in self.follow(log) if not self.foresaw(one))

    @property
    def is_exact(self) -> bool:
        """Its rules foresaw the cells of every step."""
        return all(one.is_right for traces in self.traces.values() for one in traces)

    @property
    def cost(self) -> float:
        """The one score: the price of the rules, and of what they leave wrong."""
        wrong = {(one.before.planes, one.step.action) for one in self.steps() if not self.foresaw(one)}
        return (
            self._goal_search.price
            + sum(price for _, price in self._fitted.values())
            + _WRONG_STEP * len(wrong)
        )

    def _keep(self, purpose: str, wrong: list[Traced]) -> bool:
        """Adds a few of each level's wrong steps to those that are fitted, and says whether there
        were any.
        """
        kept, added = self._kept[purpose], Counter[int]()
        counts = (
            Counter(one.after.setting.level for one in self.steps() if one.step in kept)
            if wrong
            else Counter()
        )
        for one in wrong:
            level = one.after.setting.level
            if (
                one.step not in kept
                and added[level] < _KEPT_AT_ONCE
                and counts[level] + added[level] < _MOST_KEPT
            ):
                kept.add(one.step)
                added[level] += 1
        return bool(added)

    def _fitted_steps(self, purpose: str) -> list[Traced]:
        """Those kept, and the first few of each level."""
        first, kept = defaultdict[int, set[object]](set), self._kept[purpose]
        found = []
        for one in self.steps():
            own, case = first[one.after.setting.level], (one.before.planes, one.step.action)
            if one.step in kept or (len(own) < _FIRST_STEPS and case not in own):
                found.append(one)
                own.add(case)
        return found

    def _fit_rules(self, may_go_on: Callable[[], bool]) -> bool:
        steps = [one for one in self._fitted_steps("rules") if not one.step.is_cut]
        lengths = defaultdict[Layer, set[int]](set)
        for layer, moved in (item for one in steps for item in one.ways.items()):
            lengths[layer].update(len(way.later) for way in moved if way.later)
        slides = frozenset(layer for layer, own in lengths.items() if own - {1} and own != {2})
        lessons, old = defaultdict[Subject, list[Lesson]](list), defaultdict[Subject, list[Rule]](list)
        for lesson in (lesson for one in steps for lesson in one.lessons_under(slides) if lesson.judged):
            lessons[lesson.subject].append(lesson)
        for rule in self.rulebook.rules:
            old[rule.subject].append(rule)
        rules = list[Rule]()
        for subject, every in sorted(lessons.items()):
            own = every[:: len(every) // _MOST_LESSONS + 1]
            if not any(lesson.changing for lesson in own):
                self._fitted.pop(subject, None)
                continue
            offers = list(offers_of(self)) if subject == (Stage.CHANGE, self.words.roles.ground) else []
            known = [with_latest_timetable(rule, offers) for rule in old[subject]]
            # Every press of a button says more about its rings, even one that was foreseen.
            buttons = [effect.on.buttons for effect, _ in offers if isinstance(effect, Permute)]
            basis = own, buttons, offers
            # What no rules could meet is left alone until there is half as much again to go on.
            is_due = (
                self._fitted.get(subject, (None,))[0] != basis
                and len(own) >= self._baffled[subject, len(offers)]
            )
            if (
                is_due
                and (buttons or not all(one.is_met_by(known) for one in own))
                and (may_go_on() or not rules)
            ):
                known = self._refitted(own, known, offers, basis)
            rules += known
        before, self.rulebook = self.rulebook, Rulebook(tuple(rules), self.rulebook.losses)
        return before.essence != self.rulebook.essence

    def _refitted(
        self, lessons: list[Lesson], old: list[Rule], offers: list[Offer], basis: object
    ) -> list[Rule]:
        """New rules that leave lessons unmet have to score better than the old, or a level that is misread
        would undo what the others taught.
        """
        subject = lessons[0].subject
        rules, price = rules_for(lessons, self.words, offers)
        unmet, unmet_before = (sum(not one.is_met_by(own) for one in lessons) for own in (rules, old))
        self._baffled[subject, len(offers)] = 3 * len(lessons) // 2 if unmet > _FEW_UNMET else 0
        old_price = self._fitted.get(subject, (None, 0))[1]
        if unmet and not offers and old_price + _WRONG_STEP * unmet_before < price + _WRONG_STEP * unmet:
            rules, price = old, old_price
        self._fitted[subject] = basis, price
        return rules

    def _fit_losses(self) -> None:
        def wrong() -> list[Traced]:
            ended = (
                (one, one.step.outcome) for one in self.steps() if not (one.step.ran_out or one.step.is_reset)
            )
            return [
                one
                for one, end in ended
                if end != Outcome.WON and self.rulebook.loses(one.after) != (end == Outcome.LOST)
            ]

        for attempt in range(_ROUNDS):
            if not (mistakes := wrong()) or (not self._keep("losses", mistakes[::-1]) and attempt):
                break
            steps = [
                one
                for one in self._fitted_steps("losses")
                if one.step.outcome != Outcome.WON and not one.step.ran_out
            ]
            if self._fitted.get("losses", (None,))[0] == steps:
                break
            lost = [one.for_losses for one in steps if one.step.outcome == Outcome.LOST]
            survived = [one.for_losses for one in steps if one.step.outcome != Outcome.LOST]
            losses, price = losses_for(lost, survived, self.words)
            self.rulebook, self._fitted["losses"] = (
                Rulebook(self.rulebook.rules, tuple(losses)),
                (steps, price),
            )

    def with_live_rivals(self) -> Rulebook:
        """The rules, less the rivals that a later step refuted or that only say the same in other words."""
        rules = self.rulebook.rules
        steps = {(one.before.planes, one.step.action): one for one in self.steps() if one.is_right}

        def is_live(number: int, guard: Guard) -> bool:
            if all(
                isinstance(term, Phase) and term.period == 2 for term, _ in {*guard} ^ {*rules[number].guard}
            ):
                return False
            rival = self.rulebook.under(number, guard)
            return all(
                rival.changed(one.before, one.step.action).planes == one.after.planes
                for one in steps.values()
            )

        kept = (
            rule._replace(rivals=tuple(g for g in rule.rivals if is_live(n, g)))
            for n, rule in enumerate(rules)
        )
        return Rulebook(tuple(kept), self.rulebook.losses)

    def limit_behind_bar(self) -> list[Guard]:
        """The quota that explains most losses on an empty bar, for a bar whose length follows no budget."""
        steps = list(self.steps())
        lost = [one.after for one in steps if one.step.ran_out]
        survived = [one.after for one in steps if one.step.outcome == Outcome.PLAYING]
        guards: list[Guard] = [(Condition(one.term),) for one in quotas(lost, survived, self.words, least=1)]
        return sorted(guards, key=lambda guard: -sum(where(guard, scene) for scene in lost))[:1]
