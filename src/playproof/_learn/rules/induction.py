"""Finds rules that meet some lessons, and conjunctions that tell wins or losses from other steps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from math import gcd

from playproof._learn.rules import effects
from playproof._learn.rules.checks import NO_QUOTA, Beat, Quota, Some
from playproof._learn.rules.frames import ByKey, OnScreen, Sees
from playproof._learn.rules.guards import Atom, Bits, Candidate, Examples, count, left_over
from playproof._learn.rules.lessons import Lesson, View
from playproof._learn.rules.rulebook import Rule, Stage
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Before, Both, Clicked, Guard, Kinds, Secret, where
from playproof._learn.rules.vocabulary import Priced, Vocabulary
from playproof._learn.seeing.cells import Cells, each

RULE_PRICE = 1.5

_MOST_RULES = 8
_EFFECTS_TRIED = 3
_RIVAL_MARGIN = 1.5
_LEAST_QUOTA = 12
_SECRET_PRICE, _PER_SECRET_CELL = 3.0, 0.6


def rules_for(
    lessons: Sequence[Lesson], words: Vocabulary, offers: Iterable[tuple[effects.Effect, float]]
) -> tuple[list[Rule], float]:
    """A decision list for one subject, with its price: the rule that explains most for least, then
    the next.
    """
    subject, scenes = lessons[0].subject, [lesson.view.scene for lesson in lessons]
    examples = Examples(
        words.atoms, scenes, [one.view.row for one in lessons], (one.judged for one in lessons)
    )
    rest, changing = (
        examples.bits(one.judged for one in lessons),
        examples.bits(one.changing for one in lessons),
    )
    usual = words.changes(subject.layer) if subject.stage == Stage.CHANGE else words.motions(subject.layer)
    moving = [lesson for lesson in lessons if lesson.changing]
    prices = {
        effect: price
        for effect, price in (*usual, *_own_effects(moving), *offers)
        if any(where(effect.needs, one.view.scene, one.changing) & one.agreeing(effect) for one in moving)
    }

    @cache
    def scope(effect: effects.Effect) -> tuple[Bits, Bits]:
        possible = [where(effect.needs, one.view.scene, one.judged) for one in lessons]
        agreeing = (cells and cells & one.agreeing(effect) for one, cells in zip(lessons, possible))
        return examples.bits(possible), examples.bits(agreeing)

    rules, total = list[Rule](), 0.0
    while len(rules) < _MOST_RULES and (missing := count(changing & rest)):
        options: list[tuple[float, effects.Effect, list[Candidate]]] = []
        reach = {effect: count(scope(effect)[1] & changing & rest) for effect in prices}
        promise = {e: prices[e] + left_over(n / missing, missing - n) for e, n in reach.items() if n}
        for effect in sorted(promise, key=promise.__getitem__)[:_EFFECTS_TRIED]:
            if options and promise[effect] >= min(option[0] for option in options):
                break
            possible, agreeing = scope(effect)
            yes, no = agreeing & changing & rest, possible & ~agreeing & rest
            sets = examples.sets(yes)
            times = [scene for scene, cells in zip(scenes, sets) if cells]
            more = [*_secret_atoms(scenes, sets), *_beats(times, words), *_thresholds(times, words)]
            if found := examples.guards(yes, no, more):
                right = count(found[0].covered)
                own = left_over(right / count(yes), count(yes) - right)
                cost = prices[effect] + found[0].cost - own + left_over(right / missing, missing - right)
                options.append((cost, effect, found))
        if not options:
            break
        _, effect, (best, *others) = min(options, key=lambda option: option[0])
        # The rules still allowed could not finish at this rate.
        if len(rules) > 2 and count(best.covered) * (_MOST_RULES - len(rules)) * 2 < missing:
            break
        rivals = [
            one.guard
            for one in others
            if one.cost < best.cost + _RIVAL_MARGIN and (one.covered == best.covered).all()
        ]
        rules.append(Rule(subject, effect, best.guard, tuple(rivals[:1])))
        total += RULE_PRICE + prices[effect] + best.price
        rest = rest & ~(
            scope(effect)[0] & examples.bits(where(best.guard, one.view.scene, one.judged) for one in lessons)
        )
    return rules, total


def losses_for(
    lost: Sequence[View], survived: Sequence[View], words: Vocabulary
) -> tuple[list[Guard], float]:
    """Guards, any of which loses the level."""
    views = [*lost, *survived]
    scenes = [view.scene for view in views]
    examples = Examples(words.loss_atoms, scenes, [view.row[:1] for view in views], [1] * len(views))
    yes = examples.bits([1] * len(lost) + [0] * len(survived))
    no, guards, total = examples.bits([0] * len(lost) + [1] * len(survived)), list[Guard](), 0.0
    while len(guards) < _MOST_RULES and count(yes):
        open_losses = [scene for scene, bit in zip(scenes, examples.sets(yes)) if bit]
        more = [*quotas(open_losses, scenes[len(lost) :], words), *_deadly_places(open_losses)]
        found = examples.guards(yes, no, more)
        if not found or any(where(found[0].guard, scene) for scene in scenes[len(lost) :]):
            break
        guards.append(found[0].guard)
        total, yes = total + RULE_PRICE + found[0].price, yes & ~found[0].covered
    return guards, total


def goals_for(won: Sequence[View], others: Sequence[View], atoms: Sequence[Atom]) -> list[Candidate]:
    """The conjunctions that hold at every win and nowhere else, the cheapest first."""
    views = [*won, *others]
    examples = Examples(
        atoms, [view.scene for view in views], [view.row[:1] for view in views], [1] * len(views)
    )
    yes = examples.bits([1] * len(won) + [0] * len(others))
    no = examples.bits([0] * len(won) + [1] * len(others))
    return [one for one in examples.guards(yes, no, whole=True) if one.guard]


def _own_effects(lessons: Sequence[Lesson]) -> Priced[effects.Effect]:
    """Effects with facts that only the lessons can give: long moves, links and palettes."""
    offsets, links = Counter[effects.Effect](), defaultdict[int, dict[Cells, Cells]](dict)
    following = defaultdict[int, Counter[tuple[int, int]]](Counter)
    for lesson in lessons:
        scene, layer = lesson.view.scene, lesson.subject.layer
        for origin, end in lesson.moves.items():
            (x, y), (to_x, to_y) = scene.tiling.place(origin), scene.tiling.place(end)
            if abs(dx := to_x - x) + abs(dy := to_y - y) > 1:
                links[scene.setting.level] |= {end: origin} | links[scene.setting.level] | {origin: end}
                offsets[effects.Shift(OnScreen(), (dx, dy))] += 1
                if way := scene.heading:
                    offsets[
                        effects.Shift(ByKey(), (dx * way[0] + dy * way[1], dy * way[0] - dx * way[1]))
                    ] += 1
        if lesson.target and layer == scene.setting.roles.ground:
            changed = [kind for kind in layer if (scene.planes[kind] ^ lesson.target[kind]) & lesson.changing]
            pairs = ((old, new) for old, new in product(changed, repeat=2) if old != new)
            following[scene.setting.level].update(
                pair for pair in pairs if scene.planes[pair[0]] & lesson.target[pair[1]] & lesson.changing
            )
    yield from ((effect, 2.5) for effect, _ in offsets.most_common(8))
    if links:
        pairs_of = tuple((level, tuple(own.items())) for level, own in sorted(links.items()))
        yield effects.Travel(pairs_of), 3 + 0.5 * sum(map(len, links.values()))
    if following:
        palettes = tuple((level, _palette(pairs)) for level, pairs in sorted(following.items()))
        yield effects.Cycle(effects.OnPalette(palettes)), 0.8


def _palette(pairs: Counter[tuple[int, int]]) -> tuple[int, ...]:
    """The longest chain of colours that each mostly turned into the next."""
    following = {old: new for (old, new), _ in pairs.most_common()[::-1]}
    chains: list[list[int]] = []
    for first in following:
        chains.append(chain := [first])
        while following.get(chain[-1], first) not in chain:
            chain.append(following[chain[-1]])
    longest = max(chains, key=len)
    return tuple(longest)


def _secret(scenes: Sequence[Scene], sets: Iterable[Cells]) -> tuple[Secret, float]:
    places = Counter[int]()
    for scene, cells in zip(scenes, sets):
        places[scene.setting.level] |= cells
    size = sum(cells.bit_count() for cells in places.values())
    return Secret(tuple(sorted((+places).items()))), _SECRET_PRICE + _PER_SECRET_CELL * size


def _secret_atoms(scenes: Sequence[Scene], yes: Sequence[Cells]) -> Iterator[Atom]:
    """The very cells on which something happened, or that were walked into, or clicked."""
    own, price = _secret(scenes, yes)
    yield Atom(own, price, price)
    ahead, price = _secret(scenes, (ByKey().moved(scene, cells, (1, 0)) for scene, cells in zip(scenes, yes)))
    yield Atom(Sees(ahead, ByKey(), (1, 0)), price, price)
    clicked, price = _secret(scenes, (scene.click * bool(cells) for scene, cells in zip(scenes, yes)))
    yield Atom(Some(Both(Clicked(), clicked)), price + 1, price + 1)


def _beats(times: Sequence[Scene], words: Vocabulary) -> Iterator[Atom]:
    """A period for each level, of a clock at the times when something happened."""
    for tally, extra in (pair for pair in words.tallies if pair[0].is_clock):
        periods = Counter[int]()
        for scene in times:
            periods[scene.setting.level] = gcd(periods[scene.setting.level], scene.memory[tally.key] + 1)
        if max(periods.values()) > 1:
            price = extra + 3 + 0.3 * len(set(periods.values())) + max(periods.values()) / 5
            yield Atom(Beat(tally, tuple(sorted(periods.items()))), price, 99)


def _thresholds(times: Sequence[Scene], words: Vocabulary) -> Iterator[Atom]:
    """A limit for each level, which a tally had reached whenever something happened."""
    for tally in (tally for tally, _ in words.tallies if tally.kind >= 0):
        least: dict[int, int] = {}
        for scene in times:
            least[scene.setting.level] = min(
                scene.memory[tally.key], least.get(scene.setting.level, NO_QUOTA)
            )
        if max(least.values()):
            yield Atom(Quota(tally, tuple(sorted(least.items()))), 3 + 0.2 * len(least), 99)


def quotas(
    lost: Sequence[Scene], survived: Sequence[Scene], words: Vocabulary, least: int = _LEAST_QUOTA
) -> Iterator[Atom]:
    for tally, price in (pair for pair in words.tallies if not pair[0].lasts):
        most, ends = Counter[int](), defaultdict[int, list[int]](list)
        for scene in survived:
            most[scene.setting.level] = max(most[scene.setting.level], scene.memory[tally.key])
        for scene in lost:
            ends[scene.setting.level] += [
                n for n in [scene.memory[tally.key]] if n > most[scene.setting.level]
            ]
        limits = tuple(
            (level, min(counts))
            for level, counts in sorted(ends.items())
            if counts and (min(counts) >= least or counts.count(min(counts)) > 1)
        )
        yield from [Atom(Quota(tally, limits), 3.5 + price, 99)] * bool(limits)


def _deadly_places(lost: Sequence[Scene]) -> Iterator[Atom]:
    player = lost[0].setting.roles.player
    for actor in [Clicked(), *[Both(Kinds(player), Before(player), False)] * bool(player)]:
        places, price = _secret(lost, (next(each(actor.cells(scene)), 0) for scene in lost))
        yield Atom(Some(Both(actor, places)), price + 1.5, 99)
