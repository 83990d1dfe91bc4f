"""A theory: one parse of the history, with the rules and goals that fit it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import xor

from playproof._learn.history import History, LevelLog, Transition
from playproof._learn.rules.checks import Some
from playproof._learn.rules.effects import Effect
from playproof._learn.rules.guards import Atom
from playproof._learn.rules.induction import goals_for, losses_for, quotas, rules_for
from playproof._learn.rules.lessons import Lesson, View, lessons_of
from playproof._learn.rules.ordering import kinds_read
from playproof._learn.rules.permuting import OnButton, Permute
from playproof._learn.rules.rings import buttons_of
from playproof._learn.rules.rulebook import Rule, Rulebook, Stage, Subject
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Condition, Guard, where
from playproof._learn.rules.vocabulary import Vocabulary
from playproof._learn.seeing.cells import Cells, Planes, union
from playproof._learn.seeing.roles import KindRoles, Layer
from playproof._learn.seeing.settings import Parse, Parser, with_hidden
from playproof._learn.seeing.tracking import Covers, Way, explained, ways
from playproof._record.screens import COLOURS
from playproof._record.steps import RESET, Outcome

_FIRST_STEPS = 10
_MOST_KEPT = 45
_KEPT_AT_ONCE = 4
_MOST_LESSONS = 300
_FEW_UNMET = 3
_ROUNDS = 8
_MOST_GOALS = 6
_DEAREST_GOAL, _HOPELESS = 8.0, 2.0
_WRONG_STEP = 6.0


@dataclass(eq=False)
class Traced:
    """A step as the theory takes it to have gone. `is_right` says that the rules foresaw its cells."""

    step: Transition
    before: Scene
    after: Scene
    seen: Cells
    words: Vocabulary
    is_right: bool = True
    lessons: dict[frozenset[Layer], list[Lesson]] = field(default_factory=dict)

    @cached_property
    def ways(self) -> dict[Layer, list[Way]]:
        start = self.before.taking(self.step.action)
        return {layer: list(ways(start, layer, self.after.planes)) for layer in self.words.roles.things}

    @cached_property
    def met(self) -> list[int]:
        scene, player = self.after, self.words.roles.player
        cells = union(scene.planes, player) & ~union(scene.before, player)
        cells = cells or (
            scene.tiling.shifted(union(scene.before, player), *scene.heading) if scene.heading else 0
        )
        return [
            kind
            for kind, own in enumerate(scene.before)
            if own & cells and kind not in (*player, scene.setting.floor)
        ]

    @cached_property
    def for_losses(self) -> View:
        return View(self.after, self.words.loss_atoms)

    @cached_property
    def for_goals(self) -> View:
        return View(self.after, self.words.goal_atoms)

    def lessons_under(self, slides: frozenset[Layer]) -> list[Lesson]:
        if slides not in self.lessons:
            start = self.before.taking(self.step.action)
            self.lessons[slides] = list(
                lessons_of(start, self.ways, self.after.planes, self.seen, slides, self.words.atoms)
            )
        return self.lessons[slides]


class LearnedTheory:
    """Rules are fitted to a few steps and tried on all, and a step that they get wrong joins the few.

    `goals` has the goal and then its rivals. Levels in `ignored` are left out of every fit.
    """

    def __init__(self, history: History, parser: Parser, parse: Parse, ignored: frozenset[int] = frozenset()):
        self.history, self._parser, self.ignored = history, parser, ignored
        self.rulebook, self.covers = Rulebook(), Covers()
        self.goals: list[Guard] = []
        self.traces: dict[LevelLog, list[Traced]] = {}
        self.words = Vocabulary(KindRoles(), (), (), (), (), (), False, ())
        self._openings: dict[tuple[int, ...], Scene] = {}
        self._kept: dict[str, set[Transition]] = defaultdict(set)
        self._fitted: dict[object, tuple[object, float]] = {}
        self._baffled = Counter[Subject]()
        self._places: dict[Transition, Cells] = {}
        self._found_hidden: dict[int, Cells] = {}
        self.adopt(parse)

    def adopt(self, parse: Parse) -> None:
        """Takes the parse as it now stands. Rules about other things or other cells are dropped."""
        roles, old = parse[min(parse)].roles, self.words.roles
        recut = any(scene.tiling != parse[case[0]].tiling for case, scene in self._openings.items())
        if (roles.things, roles.player) != (old.things, old.player) or recut:
            self.rulebook, self.covers, self.goals = Rulebook(), Covers(), []
            self._fitted, self._places, self._found_hidden = {}, {}, {}
            self._baffled.clear()
        self.parse = {
            level: with_hidden(setting, roles.player[0], cell)
            if (cell := self._found_hidden.get(level))
            else setting
            for level, setting in parse.items()
        }
        self.rules_act_on_reset = any(
            (shown := self._parser.shown(log, parse[log.level].tiling))[position] is not shown[0]
            and any((new ^ old) & ~parse[log.level].unread for new, old in zip(shown[position], shown[0]))
            for log in self.history.logs
            for position, step in enumerate(log.transitions, 1)
            if step.is_reset and log.level > 1 and roles.things
        )
        if (words := self._vocabulary(roles)) != self.words:
            self.words, self.traces, self._openings = words, {}, {}
            if words.floors != self._floors and roles.player:
                self.rulebook, self.goals, self._fitted = Rulebook(), [], {}
        self._floors = words.floors

    _floors: tuple[int, ...] = ()

    def opening(self, level: int, previous: Scene | None = None) -> Scene:
        """After a reset or a level-up from `previous`, which some tallies outlast."""
        setting = self.parse[level]
        kept = {key: previous.memory[key] for key in self.words.lasting} if previous else {}
        if previous and previous.setting.level == level:
            kept |= dict.fromkeys(self.words.counting_resets, 1)
        if (case := (level, *kept.values())) not in self._openings or self._openings[
            case
        ].setting is not setting:
            memory = {register.key: register.start(setting) for register in self.words.registers}
            self._openings[case] = Scene(setting, setting.start, memory | kept)
        return self._openings[case]

    def restarted(self, scene: Scene) -> Scene:
        """After a reset. In some games the rules act on it too, and level 1 opens as they leave it."""
        opening = self.opening(scene.setting.level, scene)
        if not self.rules_act_on_reset or scene.setting.level == 1:
            return opening
        return Scene(opening.setting, self.rulebook.changed(opening, RESET).planes, opening.memory)

    def now(self, log: LevelLog) -> Scene:
        traces = self.follow(log)
        return traces[-1].after if traces else self._entered(log)

    def _entered(self, log: LevelLog) -> Scene:
        return self.opening(log.level, self.now(log.earlier) if log.earlier else None)

    def follow(self, log: LevelLog, *, anew: bool = False) -> list[Traced]:
        """The log's steps, each traced from where the last one left off."""
        old = self.traces.setdefault(log, [])
        traces = self.traces[log] = [] if anew else old
        shown = self._parser.shown(log, self.parse[log.level].tiling)
        for position in range(len(traces), len(log.transitions)):
            before = traces[-1].after if traces else self._entered(log)
            earlier = old[position] if anew and position < len(old) else None
            traces.append(self._traced(log.transitions[position], before, shown[position + 1], earlier))
        return traces

    def outcome(self, scene: Scene) -> Outcome:
        if self.goals and where(self.goals[0], scene):
            return Outcome.WON
        return Outcome.LOST if self.rulebook.loses(scene) else Outcome.PLAYING

    def foresaw(self, traced: Traced) -> bool:
        step = traced.step
        return traced.is_right and (
            step.is_reset or step.ran_out or self.outcome(traced.after) == step.outcome
        )

    def revise(self, may_go_on: Callable[[], bool] = lambda: True) -> None:
        self._retrace()
        for _ in range(_ROUNDS):
            found = self._find_hidden_player()
            self._keep("rules", [one for one in self._steps() if not one.is_right])
            if not (self._fit_rules(may_go_on) or found):
                break
            self._retrace()
            if not may_go_on():
                break
        self._fit_losses()
        self._fit_goals()

    @property
    def wrong(self) -> Counter[int]:
        """How many steps of each level it gets wrong."""
        logs = self.history.logs
        return Counter(log.level for log in logs for one in self.follow(log) if not self.foresaw(one))

    @property
    def cost(self) -> float:
        """The one score: the price of the rules, and of what they leave wrong."""
        wrong = {(one.before.planes, one.step.action) for one in self._steps() if not self.foresaw(one)}
        return sum(price for _, price in self._fitted.values()) + _WRONG_STEP * len(wrong)

    def wanted_and_deadly(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The kinds that the player stood on or met when it won, and mostly lost on meeting."""
        met = {outcome: Counter[int]() for outcome in Outcome}
        for one in (one for traces in self.traces.values() for one in traces if not one.step.ran_out):
            met[one.step.outcome].update(one.met)
        return tuple(met[Outcome.WON]), tuple(met[Outcome.LOST] - met[Outcome.PLAYING] - met[Outcome.WON])

    def _vocabulary(self, roles: KindRoles) -> Vocabulary:
        def present(planes: Iterator[Planes]) -> tuple[int, ...]:
            return tuple(kind for kind, column in enumerate(zip(*planes)) if any(column))

        settings, logs = self.parse.values(), self.history.logs
        shown = present(p for log in logs for p in set(self._parser.shown(log, self.parse[log.level].tiling)))
        floors = tuple(sorted({setting.floor for setting in settings}))
        spaced = [setting for setting in settings if setting.tiling.is_spaced]
        return Vocabulary(
            roles,
            tuple(kind for kind in roles.ground if kind in shown or kind in floors),
            floors,
            present(
                tuple(cells & ~union(one.start, roles.mobile) for cells in one.marks) for one in settings
            ),
            present(planes for setting in spaced for offset, planes in setting.ninths.items() if any(offset)),
            present(setting.backdrops for setting in spaced),
            any(any(setting.frames) for setting in spaced),
            self.history.offered,
        )

    def _traced(self, step: Transition, before: Scene, shown: Planes, earlier: Traced | None) -> Traced:
        setting = before.setting
        if step.is_reset:
            before = self.opening(setting.level, before)
            if not self.rules_act_on_reset or setting.level == 1:
                return Traced(step, before, before, 0, self.words)
        scene, place = self.rulebook.changed(before, step.action), self._places.get(step, 0)
        visible = tuple(cells & ~setting.unread for cells in shown) if setting.unread else shown
        is_right = step.is_cut or self.covers.shown(setting, scene.planes) == visible
        refuted = 0
        if not is_right or (place and place != union(scene.planes, setting.roles.player)):
            guess, scene.planes = scene.planes, explained(scene, shown, scene.planes, self.covers, place)
            self.covers.note(setting, scene.before, scene.planes, shown)
            refuted = union(tuple(map(xor, guess, scene.planes)), setting.roles.ground)
            is_right = guess == scene.planes and self.covers.shown(setting, guess) == visible
        if earlier and earlier.before is before and earlier.after.planes == scene.planes:
            if refuted & ~earlier.seen:
                earlier.seen, earlier.lessons = earlier.seen | refuted, {}
            earlier.is_right = is_right
            return earlier
        if not step.is_reset:
            scene.memory = {register.key: register.after(scene) for register in self.words.registers}
        seen = scene.tiling.every & ~setting.unread & ~union(shown, setting.roles.mobile) | refuted
        return Traced(step, before, scene, seen, self.words, is_right)

    def _retrace(self) -> None:
        for log in self.history.logs:
            self.follow(log, anew=True)

    def _steps(self) -> Iterator[Traced]:
        for log in self.history.logs:
            if log.level not in self.ignored:
                yield from (one for one in self.follow(log) if one.after is not one.before)

    def _keep(self, purpose: str, wrong: list[Traced]) -> bool:
        """Adds a few of each level's wrong steps to those that are fitted, and says whether there were any."""
        kept, added = self._kept[purpose], Counter[int]()
        counts = (
            Counter(one.after.setting.level for one in self._steps() if one.step in kept)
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
        for one in self._steps():
            own, case = first[one.after.setting.level], (one.before.planes, one.step.action)
            if one.step in kept or (len(own) < _FIRST_STEPS and case not in own):
                found.append(one)
                own.add(case)
        return found

    def _find_hidden_player(self) -> bool:
        """A player that comes into sight shows where it was hiding a step before."""
        player, found = self.words.roles.player, False
        for log in self.history.logs if player else ():
            setting, traces = self.parse[log.level], self.follow(log)
            shown, tiling = self._parser.shown(log, setting.tiling), setting.tiling
            for position, one in enumerate(traces):
                if one.is_right or union(shown[position], player) & ~setting.unread:
                    continue
                end = union(shown[position + 1], player) or self._places.get(one.step, 0)
                dx, dy = one.after.heading or (0, 0)
                hiding = (
                    tiling.every & ~union(shown[position], (setting.floor, *setting.roles.walls))
                    | setting.unread
                )
                origin = tiling.shifted(end, -dx, -dy) & hiding or end & hiding * (one.step in self._places)
                if not origin or origin == union(one.before.planes, player):
                    continue
                if one.before.action == RESET and log.level not in self._found_hidden:
                    self._found_hidden[log.level], found = origin, True
                    setting = self.parse[log.level] = with_hidden(setting, player[0], origin)
                    self.covers.note(setting, setting.start, setting.start, shown[0])
                elif (
                    position
                    and not traces[position - 1].step.is_reset
                    and traces[position - 1].step not in self._places
                ):
                    self._places[traces[position - 1].step], found = origin, True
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
            offers = list(self._offers(subject))
            if not any(lesson.changing for lesson in own):
                self._fitted.pop(subject, None)
                continue
            if offers or not all(lesson.is_met_by(old[subject]) for lesson in own):
                # What no rules could meet is left alone until there is half as much again to go on.
                basis = own, [effect.on.buttons for effect, _ in offers if isinstance(effect, Permute)]
                is_due = self._fitted.get(subject, (None,))[0] != basis and len(own) >= self._baffled[subject]
                if is_due and (may_go_on() or not rules):
                    old[subject], price = rules_for(own, self.words, offers)
                    self._fitted[subject] = basis, price
                    unmet = sum(not lesson.is_met_by(old[subject]) for lesson in own)
                    self._baffled[subject] = 3 * len(own) // 2 if unmet > _FEW_UNMET else 0
            rules += old[subject]
        before, self.rulebook = self.rulebook, Rulebook(tuple(rules), self.rulebook.losses)
        return before.essence != self.rulebook.essence

    def _offers(self, subject: Subject) -> Iterator[tuple[Effect, float]]:
        """Effects whose facts take every step into account."""
        if subject == (Stage.CHANGE, self.words.roles.ground):
            buttons = {
                level: buttons_of(
                    setting, tuple(step for log in self.history.on(level) for step in log.transitions)
                )
                for level, setting in self.parse.items()
                if setting.tiles
            }
            if any(button.rings for own in buttons.values() for button in own):
                yield Permute(OnButton(buttons)), 1

    def _fit_losses(self) -> None:
        def wrong() -> list[Traced]:
            ended = (
                (one, one.step.outcome)
                for one in self._steps()
                if not (one.step.ran_out or one.step.is_reset)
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

    def limit_behind_bar(self) -> list[Guard]:
        """The quota that explains most losses on an empty bar, for a bar whose length follows no budget."""
        steps = list(self._steps())
        lost = [one.after for one in steps if one.step.ran_out]
        survived = [one.after for one in steps if one.step.outcome == Outcome.PLAYING]
        guards: list[Guard] = [(Condition(one.term),) for one in quotas(lost, survived, self.words, least=1)]
        return sorted(guards, key=lambda guard: -sum(where(guard, scene) for scene in lost))[:1]

    def _fit_goals(self) -> None:
        """If no goal fits every level, one that fits the latest does for now."""
        steps = list(self._steps())
        wins = [one for one in steps if one.step.outcome == Outcome.WON]
        for first in sorted({0, len(wins) - 1}) if wins else ():
            level = wins[first].after.setting.level * bool(first)
            if goals := self._goals(wins[first:], [one for one in steps if one.after.setting.level >= level]):
                self.goals = goals
                return
        self.goals = []

    def _goals(self, wins: list[Traced], steps: list[Traced]) -> list[Guard]:
        others = [one for one in steps if one.step.outcome != Outcome.WON]
        levels = {one.after.setting.level for one in steps} | {self.history.log.level}
        openings = [self.opening(level) for level in sorted(levels - self.ignored)]
        scenes = [*openings, *(one.after for one in others)]

        def fits(goal: Guard) -> bool:
            return all(where(goal, one.after) for one in wins) and not any(
                where(goal, scene) for scene in scenes
            )

        if self.goals and fits(self.goals[0]) and self._fitted.get("goals", (None,))[0] == len(wins):
            return list(filter(fits, self.goals))
        kept, eves = self._kept["goals"], {one.before for one in wins}
        kept.update(one.step for one in others if one.after in eves)
        atoms = self._goal_atoms()
        fixed = [View(scene, self.words.goal_atoms) for scene in openings]
        for _ in range(3 * _ROUNDS):
            views = fixed + [one.for_goals for one in others if one.step in kept]
            found = goals_for([one.for_goals for one in wins], views, atoms)
            found = [one for one in found if one.price <= _DEAREST_GOAL][:_MOST_GOALS]
            refuting = [next((one for one in others if where(goal.guard, one.after)), None) for goal in found]
            if not any(refuting):
                self._fitted["goals"] = len(wins), found[0].price if found else 0
                return [one.guard for one in found]
            kept.update(one.step for one in refuting if one)
        return []

    def _goal_atoms(self) -> list[Atom]:
        """It costs more to ask this level for a change in what was never seen to change."""
        steps = {(one.before.planes, one.after.planes) for one in self._steps()}
        changing = {kind for old, new in steps for kind in range(COLOURS) if old[kind] != new[kind]}
        opening, atoms = self.opening(self.history.log.level), []
        for term, price, negated in self.words.goal_atoms:
            kinds = (
                kinds_read(term, self.words.roles)
                if isinstance(term, Some) and min(price, negated) < 4
                else ()
            )
            holds, fine = bool(term.cells(opening)), _HOPELESS * bool(kinds and changing.isdisjoint(kinds))
            atoms.append(Atom(term, price + fine * (not holds), negated + fine * holds))
        return atoms
