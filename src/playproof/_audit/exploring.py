"""All that is learned of one level by looking inside the engine. It runs in a fork of its own."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from playproof._audit import probing
from playproof._audit.deciding import Decision, budget, dead_ends
from playproof._audit.engine import Engine, Fingerprint
from playproof._audit.entering import Entrance
from playproof._audit.findings import DeadEnds, EngineFault, RandomPlay, Route
from playproof._audit.graph import COUNTER_VALUES, BudgetSpent, Graph, Reductions, Widened
from playproof._audit.guiding import approach
from playproof._audit.sampling import Sampler, sample_graph
from playproof._audit.sandbox import unpack
from playproof._record.screens import PIXELS, Screen
from playproof._record.steps import CLICK_ID, Outcome

_SAMPLING_SHARE, _PROBING_SHARE = 0.04, 0.06
_FIRST_SAMPLING_SECONDS, _MOST_SAMPLING_SECONDS = 0.2, 0.5
_LONG_PLAY = 2000


@dataclass(frozen=True)
class AuditOptions:
    seconds: float
    first_win: bool = False
    without: tuple[int, ...] = ()
    model: str | None = None


@dataclass(frozen=True)
class Answer:
    """If `is_settled`, then `win` is a shortest win or there is none."""

    win: Route | None = None
    is_settled: bool = False
    unaffordable: Route | None = None


@dataclass
class Exploration:
    """Nothing here has been seen on a fresh game yet. `doubts` forbid any claim that no play exists.

    `moving` marks the pixels that differ from the opening in some state, and `nearest` leads to the state
    that came nearest to passing `winning_tests`.
    """

    answer: Answer = field(default_factory=Answer)
    shortcut: Answer = field(default_factory=Answer)
    states: int = 0
    dead_ends: DeadEnds | None = None
    random_play: RandomPlay | None = None
    budget: int | None = None
    assumptions: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    samples: list[tuple[Route, Outcome]] = field(default_factory=list)
    faults: list[EngineFault] = field(default_factory=list)
    blocking: set[str] = field(default_factory=set)
    leaks: list[probing.Leak] = field(default_factory=list)
    exits: list[Route] = field(default_factory=list)
    winning_tests: list[str] = field(default_factory=list)
    nearest: Route = ()
    moving: Screen = bytes(PIXELS)


def fingerprint(entry: Entrance) -> Fingerprint:
    return Engine(entry).fingerprint()


def explore(entry: Entrance, options: AuditOptions, twin: Fingerprint) -> Exploration:
    """`twin` is the `fingerprint` of the same entry in another fork."""
    began, seconds = time.process_time(), options.seconds
    engine = Engine(entry)
    own, sampler = engine.fingerprint(), Sampler(engine)
    share, draws = _SAMPLING_SHARE * seconds, engine.drawing_matters()
    random_play = sampler.sample(_after(min(share, _FIRST_SAMPLING_SECONDS)), draws=draws)
    long_play = sampler.play(_LONG_PLAY, _after(min(share, _MOST_SAMPLING_SECONDS)), draws=draws)
    reductions, deadline = Reductions(sampler.counters()), began + seconds - share * (not options.first_win)
    while True:
        graph = Graph(engine, reductions, deadline)
        found = Exploration(random_play=random_play, samples=[long_play, *sampler.plays])
        with suppress(Widened):
            _fill(found, graph, options)
            break
    is_stale = not draws and not reductions.skips_drawing  # Drawing turned out to matter.
    if is_stale or not (found.dead_ends or options.first_win):
        found.random_play = sampler.sample(_after(share), draws=not reductions.skips_drawing)
        found.samples = ([] if is_stale else found.samples) + sampler.plays
    if found.dead_ends:
        found.random_play = sample_graph(graph, _after(min(share, _MOST_SAMPLING_SECONDS)))
    found.faults += [*graph.faults.values(), *sampler.faults.values()]
    found.doubts = doubts(graph, own, twin)
    found.assumptions = assumptions(graph)
    found.winning_tests = engine.winning_tests
    return found


def _after(seconds: float) -> float:
    return time.process_time() + seconds


def _fill(found: Exploration, graph: Graph, options: AuditOptions) -> None:
    seconds, without, first_win = options.seconds, options.without, options.first_win
    end = graph.deadline = graph.deadline - _PROBING_SHARE * seconds
    now = time.process_time()
    found.answer = _answer(graph, (), (now + end) / 2 if without else end, first_win)
    if without:
        found.shortcut = _answer(graph, without, end, first_win)
    if found.answer.is_settled and not first_win:
        with suppress(BudgetSpent):
            found.dead_ends = dead_ends(graph, end)
    graph.check_constants()
    found.states, found.budget, found.blocking = len(graph.nodes), budget(graph), set(graph.faults)
    if not found.answer.win:
        _sketch(found, graph)
    slot = min(_PROBING_SHARE * seconds, 2.0) / 2
    graph.deadline = _after(2 * slot)
    if late := probing.late_fault(graph, _after(slot)):
        found.faults.append(late)
    plays = [(found.answer.win or ())[:-1], *(route for route, _ in found.samples[1:4])]
    with suppress(BudgetSpent):
        found.leaks = probing.leaks(graph, plays, _after(slot))
    if found.answer.win:
        found.exits = probing.exits(graph, found.answer.win, _after(slot))


def _answer(graph: Graph, without: tuple[int, ...], moment: float, first_win: bool) -> Answer:
    decision = Decision(graph, without)
    with suppress(BudgetSpent):
        decision.work(moment, first_win=first_win)
    return Answer(decision.win, decision.is_settled, decision.unaffordable)


def _sketch(found: Exploration, graph: Graph) -> None:
    nodes = graph.nodes.values()
    opening, moving = np.frombuffer(graph.start.screen or b"", np.uint8), np.zeros(PIXELS, bool)
    for screen in {node.screen for node in nodes if node.screen}:
        moving |= np.frombuffer(screen, np.uint8) != opening
    found.moving = moving.tobytes()
    found.nearest = unpack(
        min((node for node in nodes if node.measures), key=approach, default=graph.start).route
    )


def doubts(graph: Graph, own: Fingerprint, twin: Fingerprint) -> list[str]:
    found = graph.engine.doubts()
    found += (f"it keeps state in a {name}, which cannot be copied" for name in sorted(graph.unreadable()))
    if own.values != twin.values:
        found.append("two fresh games start the level in different states")
    if graph.generators_used() - twin.generators:
        found.append("it draws from a random generator that has no fixed seed")
    if not graph.reductions.is_repeatable:
        found.append("the same action from the same state gave different results")
    return found


def assumptions(graph: Graph) -> list[str]:
    ids = action_ids(graph)
    found = [f"A play uses only the actions on offer ({', '.join(map(str, ids)) or 'none'}), and no RESET."]
    if CLICK_ID in ids:
        grouped = (
            ", once for each group that the game's code cannot tell apart" * graph.reductions.groups_clicks
        )
        found.append(f"Clicks on all 4,096 pixels are tried{grouped}.")
    found += (
        f"The counter `{counter.name}` is kept out of the states. Each action was checked for its first "
        f"{COUNTER_VALUES:,} values, and it can only end the level."
        for counter in graph.counters
    )
    if graph.engine.displays and graph.reductions.hides_displays and graph.reductions.skips_drawing:
        found.append("What only the displays hold is kept out of the states, since no rule read it.")
    if graph.faults:
        found.append("A play ends at a fault.")
    return found


def action_ids(graph: Graph) -> tuple[int, ...]:
    return tuple(sorted({edge.action.id for node in graph.nodes.values() for edge in node.edges or ()}))
