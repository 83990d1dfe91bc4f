"""Follows the history under one parse and some rules, and works out the scene after each step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import xor

from playproof._learn.history import History, LevelLog, Transition
from playproof._learn.rules.lessons import Lesson, View, lessons_of
from playproof._learn.rules.rulebook import Rulebook
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.vocabulary import Vocabulary
from playproof._learn.seeing.cells import Cells, Planes, union
from playproof._learn.seeing.roles import KindRoles, Layer
from playproof._learn.seeing.settings import Parse, Parser, with_hidden
from playproof._learn.seeing.tracking import Covers, Way, explained, ways
from playproof._record.steps import RESET, Outcome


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
        cells = cells or scene.ahead(union(scene.before, player))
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


class StepTracer:
    """A step that the rules draw rightly is taken to have gone as they say. Any other is read from the
    screen.
    """

    def __init__(self, history: History, parser: Parser, ignored: frozenset[int]) -> None:
        self.history, self._parser, self.ignored = history, parser, ignored
        self.rulebook, self.covers = Rulebook(), Covers()
        self.parse: Parse = {}
        self.rules_act_on_reset = False
        self.traces: dict[LevelLog, list[Traced]] = {}
        self.words = Vocabulary(KindRoles(), (), (), (), (), (), False, ())
        self._openings: dict[tuple[int, ...], Scene] = {}
        self._places: dict[Transition, Cells] = {}
        self._found_hidden: dict[int, Cells] = {}

    def _take(self, parse: Parse) -> bool:
        """Takes the parse as it now stands, and says whether it has other things or cells than the last."""
        roles, old = parse[min(parse)].roles, self.words.roles
        recut = any(scene.tiling != parse[case[0]].tiling for case, scene in self._openings.items())
        if is_other := (roles.things, roles.player) != (old.things, old.player) or recut:
            self.covers, self._places, self._found_hidden = Covers(), {}, {}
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
        return is_other

    def opening(self, level: int, previous: Scene | None = None) -> Scene:
        """After a reset or a level-up from `previous`, which some tallies outlast."""
        setting = self.parse[level]
        kept = {key: previous.memory[key] for key in self.words.lasting} if previous else {}
        if previous and previous.setting.level == level:
            kept |= dict.fromkeys(self.words.counting_resets, 1)
        case = level, *kept.values()
        if case not in self._openings or self._openings[case].setting is not setting:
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
            guess, scene.planes = (
                scene.planes,
                explained(scene, shown, scene.planes, self.covers, place, step.outcome == Outcome.LOST),
            )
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

    def steps(self) -> Iterator[Traced]:
        """Those that rules act on, on the levels that are not ignored."""
        for log in self.history.logs:
            if log.level not in self.ignored:
                yield from (one for one in self.follow(log) if one.after is not one.before)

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
                hiding = (
                    tiling.every & ~union(shown[position], (setting.floor, *setting.roles.walls))
                    | setting.unread
                )
                origin = (one.after.ahead(end, -1) if one.after.heading else end) & hiding or end & hiding * (
                    one.step in self._places
                )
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
