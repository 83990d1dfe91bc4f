"""Compares the browser's model with Python's, on every recorded step and on seeded random play.

    python tests/page/browser_agreement.py [--random STEPS] RUN...

A RUN is a run folder, an archive, a game's folder in a gallery, or a recording whose model has the same
name and ends in `.py`.
"""

import argparse
import json
import random
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from page_driver import chromium

from playproof._check.levels import levels_of
from playproof._gallery.entries import stored_files
from playproof._inputs import open_record
from playproof._language.model import load
from playproof._page.behaviour import offered_actions
from playproof._page.html import engine_script
from playproof._page.pictures import pixels_of
from playproof._page.starts import state_rows
from playproof._page.to_javascript import model_script
from playproof._page.values import ValueTable
from playproof._record.steps import CLICK_ID, RESET, Action, Outcome
from playproof._store.folder import parse_run

_PLAY = """
function checksum(pixels) {
  let [low, high] = [1, 0];
  for (const pixel of pixels) high = (high + (low = (low + pixel) % 65521)) % 65521;
  return high * 65536 + low;
}
const values = readValues(given.rows);
const functions = compiledModel();
return given.walks.map(({ start, actions, states }) => {
  let [board, fresh, state] = start.map((row) => values[row]);
  const model = new LevelModel(functions, board, fresh);
  return actions.map((action, at) => {
    const fired = [];
    state = model.step(state, action, fired);
    return [checksum(model.draw(state)), model.outcome(state), fired, same(state, values[states[at]])];
  });
});
"""


@dataclass
class Comparison:
    recorded: int = 0
    random: int = 0
    differences: list[str] = field(default_factory=list)


def run_script(browser, model, script, given):
    """Runs `script` after the page's engine and the `model`'s JavaScript, with the value `given`."""
    with browser.new_page() as tab:
        body = f"{engine_script(model)}\nconst given = JSON.parse(text);\n{script}"
        return tab.evaluate("([body, text]) => new Function('text', body)(text)", [body, json.dumps(given)])


def compare(browser, source, record, *, random_steps=50, most_recorded=None, script=None):
    """On each visit to a level: its recorded steps, and random ones from its start and from its middle."""
    model, values, chance, found = load(source), ValueTable(), random.Random(0), Comparison()
    walks, expected = [], []

    def walk(name, level, state, length, choose):
        sent = {"start": state_rows(values, model.program, level, state), "actions": [], "states": []}
        states, seen = [state], []
        for number in range(length):
            action = choose(number, level, state)
            state, positions = model.step(level, state, action)
            fired = list(model.firings(level.board, states[-1], action, positions))
            screen = zlib.adler32(pixels_of(model.draw(level.board, state)))
            seen.append([screen, model.outcome(level.board, state).value, fired, True])
            sent["actions"].append(action)
            sent["states"].append(values.add(model.program.state, state))
            states.append(state)
        walks.append(sent)
        expected.append((name, seen))
        return states

    last_play = states = None
    for (play, visit), level in zip(record.visits(), levels_of(model, record)):
        name, actions = f"play {play}, level {visit.level}", [s.action for s in visit.steps[:most_recorded]]
        start = model.enter(*level, states[-1]) if play == last_play else level.fresh
        states = walk(f"{name}, recorded", level, start, len(actions), lambda n, *_, a=actions: a[n])
        choose = _random_player(model, offered_actions(record, visit.level), chance)
        for state in (start, states[len(states) // 2]):
            walk(f"{name}, random", level, state, random_steps // 2, choose)
        found.recorded += len(actions)
        found.random += random_steps // 2 * 2
        last_play = play
    given = {"rows": values.rows, "walks": walks}
    played = run_script(browser, script or model_script(model.program), _PLAY, given)
    for (name, wanted), got in zip(expected, played, strict=True):
        for number, pair in enumerate(zip(wanted, got, strict=True), 1):
            if parts := [p for p, a, b in zip(("screen", "outcome", "rules", "state"), *pair) if a != b]:
                found.differences.append(f"{name} step {number}: {', '.join(parts)}")
                break
    return found


def _random_player(model, offered, chance):
    """Most clicks hit a target, since a click elsewhere seldom does anything."""

    def choose(_, level, state):
        if chance.random() < (0.02 if model.outcome(level.board, state) == Outcome.PLAYING else 0.5):
            return RESET
        if (key := chance.choice(offered)) != CLICK_ID:
            return Action(key)
        boxes = model.targets(level.board, state)
        x, y, width, height = chance.choice(boxes) if boxes and chance.random() < 0.8 else (0, 0, 64, 64)
        point = (edge + chance.randrange(max(size, 1)) for edge, size in ((x, width), (y, height)))
        return Action(key, *(min(max(coordinate, 0), 63) for coordinate in point))

    return choose


def model_and_record(path):
    is_in_gallery = any(path.glob("*.xz"))
    run = parse_run(stored_files(path), str(path), print) if is_in_gallery else open_record(path)
    return run.model or path.with_name(f"{path.name.split('.')[0]}.py").read_text(), run.record


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--random", type=int, default=100, help="random steps on each visit to a level")
    arguments, agrees = parser.parse_args(), True
    with chromium() as browser:
        for path in arguments.runs:
            found = compare(browser, *model_and_record(path), random_steps=arguments.random)
            verdict = "; ".join(found.differences) or "the same"
            print(f"{path}: {found.recorded} recorded and {found.random} random steps: {verdict}")
            agrees &= not found.differences
    return not agrees


if __name__ == "__main__":
    raise SystemExit(main())
