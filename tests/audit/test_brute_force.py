"""Verdicts, minima and dead ends against brute force, on generated games with hidden state."""

import os

import pytest
from automata import random_tables, write_automata

import playproof


@pytest.mark.parametrize("seed", range(int(os.environ.get("PLAYPROOF_TEST_SEEDS", 1))))
def test_an_audit_agrees_with_brute_force(seed, tmp_path):
    tables = random_tables(seed)
    result = playproof.audit(write_automata(tmp_path, tables), seconds=4, without=[6], jobs=1)
    assert len(result.levels) == len(tables)
    for table, level in zip(tables, result.levels):
        assert level.faults == (), table.hiding
        for found, moves in ((level, range(4)), (level.shortcut, range(2))):
            fewest = table.fewest(moves=moves)
            assert (found.verdict, found.minimum) == ("winnable" if fewest else "unwinnable", fewest), (
                table.hiding
            )
            assert not fewest or table.follow(found.actions)[:2] == table.goal

        counting = not any("`used`" in assumption for assumption in level.assumptions)
        assert counting or table.twist < 0
        depths = table.depths(counting=counting)
        dead = {state for state in depths if table.fewest(state, counting=counting) is None}
        assert (level.dead_ends.states, level.dead_ends.dead) == (len(depths), len(dead)), table.hiding
        if dead:
            way_in = level.dead_ends.actions
            assert table.follow(way_in, counting=counting) in dead
            assert len(way_in) == min(map(depths.get, dead))
    if seed == 0:
        assert {level.verdict for level in result.levels} == {"winnable", "unwinnable"}
        assert any(level.actions and level.dead_ends.dead for level in result.levels)
