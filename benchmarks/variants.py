"""Compares `prove` with exhaustive search on the engine, over seeded small variants of the practice games.

    python benchmarks/variants.py [--count 210] [--seed 0]

The models are the built-in learner's, after `challenge`, except for carousel: a win shows too little of
its rings to pin them down, so that one is in examples/models. Lean checks every verdict.
"""

import argparse
import random
import tempfile
from collections import Counter, deque
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import playproof
from playproof._games.engine import EngineGame
from playproof._games.practice import carousel, crates, lanterns
from playproof._lean.toolchain import ensure_toolchain
from playproof._prove.certificates import certificate_of
from playproof._prove.checking import check_file
from playproof._prove.game_file import generate_part
from playproof._prove.prover import Prover
from playproof._prove.values import screen_digits
from playproof._store.claims import Claims, Question
from playproof._store.folder import read_run

FINDINGS_PER_FILE = 10
WRITTEN_MODELS = {"carousel": Path(__file__).parents[1] / "examples/models/carousel.py"}


def lantern_variant(rng):
    """Three by three or four, with clues, marks and two or three colours. It has level 1's budget."""
    palette = rng.choice([(15, 11), (9, 12), (15, 6, 11)])
    width = 3 if len(palette) == 3 else rng.choice([3, 4])
    rows = [
        [str(rng.randrange(len(palette))) if rng.random() < 0.8 else "." for _ in range(width)]
        for _ in range(3)
    ]
    glyphs = {}
    for x in range(1, width - 1):
        ninths = [rng.choice("==xx?" if width == 3 else "=x???") for _ in range(9)]
        ninths[4], rows[1][x] = str(rng.randrange(len(palette))), "AB"[x - 1]
        glyphs[rows[1][x]] = "".join(ninths)
    tiles = [(x, y) for y in range(3) for x in range(width) if rows[y][x].isdigit()]
    sides = {1: (0, -1), 3: (-1, 0), 5: (1, 0), 7: (0, 1)}
    for (x, y), letter in zip(tiles if rng.random() < 0.7 else (), "abcdefghijkl"):
        marks = [n for n, (dx, dy) in sides.items() if (x + dx, y + dy) in tiles and rng.random() < 0.8]
        glyphs[letter] = "".join(rows[y][x] if n == 4 else "*" if n in marks else "." for n in range(9))
        rows[y][x] = letter
    return 1, lanterns.LanternLevel(palette, tuple(map("".join, rows)), glyphs)


def carousel_variant(rng):
    """The rings of level 1 or 2, with other tokens and sockets."""
    number = rng.choice([1, 2])
    level = carousel.LEVELS[number - 1]
    places = list(level.slots)
    tokens = dict(zip(rng.sample(places, rng.randint(1, 4 - number)), rng.choices("rbg", k=3)))
    wishes = rng.sample(list(tokens.values()), min(2, len(tokens))) + rng.choices(
        "rbg", k=rng.random() < 0.25
    )
    rows = tuple(
        "".join(tokens.get((x, y), "o") if (x, y) in level.slots else sign for x, sign in enumerate(row))
        for y, row in enumerate(level.rows)
    )
    far_apart = rng.sample([(x, y) for x, y in places if (x + y) % 2 == sum(places[0]) % 2], len(wishes))
    return number, replace(level, rows=rows, sockets=dict(zip(far_apart, wishes)))


def crate_variant(rng):
    """The walls of level 1 or 2, with the porter, a crate and a pad elsewhere."""
    number = rng.choice([1, 2])
    level = crates.LEVELS[number - 1]
    inner = [(x, y) for x, y in sorted(level.floor) if {(x - 1, y), (x + 1, y)} <= level.floor]
    crate = rng.choice(inner)
    porter, pad = rng.sample(sorted(level.floor - {crate}), 2)
    signs = dict.fromkeys(level.floor, " ") | {crate: "$", porter: "@", pad: "."}
    rows = (
        "".join(signs.get((x, y), sign) for x, sign in enumerate(row)) for y, row in enumerate(level.rows)
    )
    return number, replace(level, rows=tuple(rows))


GAMES = {
    "lanterns": (lanterns.Lanterns, lantern_variant),
    "carousel": (carousel.Carousel, carousel_variant),
    "crates": (crates.Crates, crate_variant),
}


def fewest_on_engine(engine, moves):
    """The length of the shortest win, or None, by breadth-first search through the engine's own steps."""
    from arcengine import ActionInput, GameAction, GameState

    start = engine.snapshot()
    queue, seen = deque([(start, 0)]), {start.state}
    while queue:
        snapshot, depth = queue.popleft()
        for move in moves:
            engine.restore(snapshot)
            data = {"x": move.x, "y": move.y}
            answer = engine.perform_action(ActionInput(id=GameAction.from_id(move.id), data=data), raw=True)
            if answer.state == GameState.WIN:
                return depth + 1
            if answer.state != GameState.GAME_OVER and engine.state not in seen:
                seen.add(engine.state)
                queue.append((engine.snapshot(), depth + 1))
    return None


@dataclass(frozen=True)
class Comparison:
    game: str
    truth: int | None
    verdict: str
    minimum: int | None
    certificate: str | None

    @property
    def decided(self):
        return self.verdict == "unwinnable" or self.minimum is not None

    @property
    def wrong(self):
        if self.verdict == "winnable":
            return self.truth is None or self.minimum not in (None, self.truth)
        return self.verdict == "unwinnable" and self.truth is not None


def compare(game, count, seed, folder, refute_rivals=True):
    playproof.play(game, folder, model=WRITTEN_MODELS.get(game), proof=False)
    if refute_rivals:
        playproof.challenge(folder, game, random_steps=0, compare_seconds=0, proof=False)
    run, rng = read_run(folder, print), random.Random(f"{game} {seed}")
    prover, (build, vary) = Prover(run.model, run.record), GAMES[game]
    results, screens = [], set()
    while len(results) < count:
        number, level = vary(rng)
        engine = build([level])
        screen = EngineGame(engine).opening.screen
        if not level.solved(level.start) and screen not in screens:
            screens.add(screen)
            finding = prover.answer(Question(number, screen_digits(screen)))
            results.append((finding, fewest_on_engine(engine, level.moves)))
    for batch in batched((f for f, _ in results if f.verdict != "unknown"), FINDINGS_PER_FILE):
        check_file(ensure_toolchain().lean, generate_part(run.model, run.record, Claims(findings=batch)))
    return [Comparison(game, truth, f.verdict, f.minimum, _certificate_kind(f)) for f, truth in results]


def _certificate_kind(finding):
    certificate = certificate_of(finding.arguments[0]) if finding.arguments else None
    return certificate and certificate.kind


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=210)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            results = compare(game, options.count // len(GAMES), options.seed, Path(folder, "run"))
        print(
            f"{game}: {len(results)} variants, {sum(r.truth is None for r in results)} unwinnable, "
            f"{sum(r.decided for r in results)} decided, {sum(r.wrong for r in results)} wrong; "
            f"certificates {dict(Counter(r.certificate for r in results))}",
            flush=True,
        )


if __name__ == "__main__":
    main()
