"""How many levels `audit` decides, beside breadth-first search with deep copies on the same budget.

    python benchmarks/audit_reach.py GAMES --out DIR [--seconds 5] [--jobs N] [--only plain|audit] [--first K]

Each game's result is kept in DIR, so a run that was cut short goes on where it stopped. The games are
shuffled with a fixed seed, so the first K are a fair sample. `--only none` just prints the totals so far.
Both searches stop a level at its first win, so only the minima that were settled by then are counted.
"""

import argparse
import copy
import json
import random
import signal
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arcengine import ActionInput, ARCBaseGame, GameAction, GameState

import playproof
from playproof._child import Child
from playproof._games.find import list_games
from playproof._store.folder import write_file

PLAIN = (int, float, str, tuple, list, set, frozenset, dict, type(None))
ENGINE_FIELDS = ARCBaseGame.__annotations__.keys()


def plain_actions(game):
    """Every key on offer, and one click on each cell of the camera."""
    scale, left, top = game.camera._calculate_scale_and_offset()
    for number in game._available_actions:
        if number != 6:
            yield number, {}
            continue
        for y in range(game.camera.height):
            for x in range(game.camera.width):
                yield 6, {"x": left + x * scale + scale // 2, "y": top + y * scale + scale // 2}


def plain_key(game, screen):
    """The screen, and the game's own attributes that are plain data."""
    own = (item for item in vars(game).items() if item[0] not in ENGINE_FIELDS)
    texts = (f"{name}={value!r}" for name, value in own if isinstance(value, PLAIN))
    return screen.tobytes(), *(text for text in texts if " object at " not in text)


def plain_search(game, seconds):
    deadline, seen, queue = time.process_time() + seconds, set(), deque([(game, 0)])
    while queue:
        before, depth = queue.popleft()
        for number, data in plain_actions(before):
            if time.process_time() > deadline:
                return {"verdict": "unknown", "length": None}
            after = copy.deepcopy(before)
            try:
                answer = after.perform_action(ActionInput(id=GameAction.from_id(number), data=data), raw=True)
            except Exception:
                continue
            if answer.levels_completed > before._score or answer.state == GameState.WIN:
                return {"verdict": "winnable", "length": depth + 1}
            if (
                answer.state != GameState.GAME_OVER
                and (key := plain_key(after, answer.frame[-1])) not in seen
            ):
                seen.add(key)
                queue.append((after, depth + 1))
    return {"verdict": "unwinnable", "length": None}


def plain_level(source, index, seconds):
    signal.setitimer(signal.ITIMER_PROF, seconds + 5)  # A game that hangs ends this process.
    game = source.build(0)
    # The loader's wrapper would send every copy's actions to this game.
    vars(game).pop("perform_action", None)
    game.perform_action(ActionInput(id=GameAction.RESET), raw=True)
    game.set_level(index)
    began = time.process_time()
    return plain_search(game, seconds) | {"seconds": time.process_time() - began}


def count_levels(source):
    return len(source.build(0)._levels)


def by_plain_search(source, seconds):
    import audit_reach  # A child process cannot find these functions in __main__.

    with Child(source.id, memory_bytes=4 << 30) as child:

        def call(function, *arguments):
            child.call(exec, f"import sys; sys.path.append({str(Path(__file__).parent)!r})", seconds=600)
            return child.call(function, source, *arguments, seconds=3600)

        levels = []
        for index in range(call(audit_reach.count_levels)):
            try:
                levels.append(call(audit_reach.plain_level, index, seconds))
            except playproof.BadInput as error:
                levels.append(
                    {"verdict": "unknown", "length": None, "seconds": seconds, "reason": str(error)}
                )
        return levels


def by_audit(source, seconds):
    return [
        {
            "verdict": level.verdict,
            "length": level.actions and len(level.actions),
            "minimum": level.minimum,
            "seconds": level.seconds,
            "states": level.states,
            "reason": level.reason,
            "faults": [fault.message for fault in level.faults],
        }
        for level in playproof.audit(source.build.path, seconds=seconds, first_win=True).levels
    ]


SEARCHES = {"plain": by_plain_search, "audit": by_audit}


def contradicts(ours, theirs):
    """Whether the plain search won where `audit` says that nothing wins, or nothing so short."""
    return theirs["length"] and (ours["verdict"] == "unwinnable" or (ours["minimum"] or 0) > theirs["length"])


def report(sources, out):
    plain, ours = (
        {
            (source.id, number): level
            for source in sources
            if (file := out / f"{source.id}.{name}.json").exists()
            for number, level in enumerate(json.loads(file.read_text()), 1)
        }
        for name in SEARCHES
    )
    for name, levels in zip(SEARCHES, (plain, ours)):
        games, seconds = {game for game, _ in levels}, sum(level["seconds"] for level in levels.values())
        verdicts = dict(Counter(level["verdict"] for level in levels.values()))
        print(f"{name}: {len(games)} of {len(sources)} games, {verdicts}, {seconds:.0f} s of CPU")
    both = sorted(plain.keys() & ours.keys())
    unknown = [sum(levels[place]["verdict"] == "unknown" for place in both) for levels in (plain, ours)]
    print(f"Of the {len(both)} levels that both tried, unknown: plain {unknown[0]}, audit {unknown[1]}")
    missed = [place for place in both if plain[place]["verdict"] == "unwinnable" and ours[place]["length"]]
    print(f"The plain search calls {len(missed)} levels unwinnable that audit won")
    print("Minima established:", sum(ours[place]["minimum"] is not None for place in both))
    print("Contradictions:", [place for place in both if contradicts(ours[place], plain[place])])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=5, help="CPU for each level")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", choices=[*SEARCHES, "none"])
    parser.add_argument("--first", type=int, help="take only so many games")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    shuffled = sorted(list_games(options.games), key=lambda source: source.id)
    random.Random(0).shuffle(shuffled)
    sources = shuffled[: options.first]

    def run(source):
        for name in (name for name in SEARCHES if options.only in (None, name)):
            if not (file := options.out / f"{source.id}.{name}.json").exists():
                try:
                    write_file(file, json.dumps(SEARCHES[name](source, options.seconds)).encode())
                except playproof.BadInput as error:
                    print(f"{source.id} was left out of {name}: {error}")

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(run, sources))
    report(sources, options.out)


if __name__ == "__main__":
    main()
