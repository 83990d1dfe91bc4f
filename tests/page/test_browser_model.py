"""The model in the browser is the model in Python."""

import random
from pathlib import Path

import mine
import pytest
from browser_agreement import compare, model_and_record, run_script
from small_models import FLIPS, flips_record
from test_agreement import library_value, random_calls
from test_library import noise

import playproof.model
from playproof._gallery.entries import store
from playproof._language import tree
from playproof._language.model import load
from playproof._language.module import library
from playproof._language.to_python import Runner
from playproof._page.to_javascript import definitions, model_script, name_of
from playproof._page.values import ValueTable
from playproof._store.folder import run_files

RECORDINGS = Path(__file__).parents[2].glob("gallery/*/recording.*")
SMALLEST_IN_GALLERY = [path.parent for path in sorted(RECORDINGS, key=lambda path: path.stat().st_size)[:3]]


def wrong_calls(browser, calls):
    """Each call is a function, its arguments and its value in Python."""
    values = ValueTable()
    rows = [
        [values.add(*pair) for pair in ((function.result, value), *zip(function.parameters.values(), given))]
        for function, given, value in calls
    ]
    script = f"""
        const values = readValues(given.rows);
        return [{", ".join(name_of(function) for function, _, _ in calls)}].map((call, at) => {{
          const [wanted, ...rest] = given.calls[at].map((row) => values[row]);
          allowWork();
          return same(call(...rest), wanted);
        }});"""
    code = definitions(dict.fromkeys(function for function, _, _ in calls))
    right = run_script(browser, code, script, {"rows": values.rows, "calls": rows})
    return [(call[0].source, call[1]) for call, is_right in zip(calls, right, strict=True) if not is_right]


@pytest.mark.parametrize("seed", range(6))
def test_generated_programs_agree(browser, seed):
    assert wrong_calls(browser, [call[1:] for call in random_calls(seed)]) == []


def test_the_library_agrees(browser):
    chance, runner, given = random.Random(0), Runner(), []
    for function in map(library, playproof.model.__all__):
        if isinstance(function, tree.Function) and not function.python_only and not function.type_parameters:
            for _ in range(20 if function.native else 4):
                given.append((function, [library_value(k, chance) for k in function.parameters.values()]))
    for pitch in (1, 2, 3, 5, 32):
        sprites = tuple(noise(chance, pitch + 2, pitch + 2, "0123456789abcdef...") for _ in range(3))
        tiles = playproof.model.map_of(noise(chance, 64, 64, "0001112223."), -20, -30)
        given.append((library("draw_tiles"), [tiles, (sprites, pitch, 5), -7, chance.randrange(40)]))
    calls = [(function, values, runner.function(function)(*values)) for function, values in given]
    assert {"fill", "square_root", "orient_box"} <= {function.name for function, _ in given}
    assert wrong_calls(browser, calls) == []


def test_the_demo_agrees_as_a_gallery_keeps_it(browser, demo_run, tmp_path):
    store(run_files(demo_run), tmp_path)
    source, record = model_and_record(tmp_path)
    found = compare(browser, source, record, random_steps=20)
    assert (found.differences, found.recorded) == ([], len(record.plays[0].steps))


def test_a_revealed_tile_map_with_ticks_and_undo_agrees(browser):
    found = compare(browser, mine.MODEL, mine.played(), random_steps=80)
    assert (found.differences, found.recorded, found.random) == ([], len(mine.WIN), 80)


def test_a_model_that_differs_is_caught(browser):
    other = model_script(load(FLIPS.replace("state.spent + 1", "state.spent + 2")).program)
    found = compare(browser, FLIPS, flips_record(), script=other)
    assert found.differences[0] == "play 1, level 1, recorded step 1: screen, state"


@pytest.mark.parametrize("folder", SMALLEST_IN_GALLERY, ids=lambda folder: folder.name)
def test_a_gallery_model_agrees(browser, folder):
    """A sample. `python tests/page/browser_agreement.py gallery/*/` compares every step."""
    found = compare(browser, *model_and_record(folder), random_steps=10, most_recorded=20)
    assert found.recorded > 0 and found.differences == []
