"""Whatever a file holds, the reader gives a sound record or a `BadInput`."""

import gzip
import json
import random
from contextlib import suppress

import pytest
from sample_rows import parse, text_of, whole_game

from playproof._errors import BadInput
from playproof._record.reading import parse_recording
from playproof._record.values import Malformed, parse_json
from playproof._record.writing import encode_play

TEXT = text_of(whole_game())
ODD_VALUES = [None, True, -1, 0, 6, 64, 10**30, 1.0, float("nan"), "", "RESET", "WIN", "\ud800", [], [[]], {}]
ODD_BYTES = [b"", b"\n", b"\0", b"[", b"]", b"]]]", b"],[", b",", b'"', b"\\", b"-", b"0", b"NaN", b"\xff"]


def read_and_check(data):
    """Whether the file was accepted. What is accepted must survive being written and read again."""
    try:
        record = parse_recording(data, "fuzz", warn=lambda _: None)
    except BadInput as error:
        assert str(error).startswith("fuzz") and str(error).isprintable() and len(str(error)) < 400
        return False
    for play in record.plays:
        assert parse(encode_play(record.game, play)).plays == (play,)
    return True


def spliced(data, chance):
    for _ in range(chance.randint(1, 2)):
        # Nearly all of a row is pixels, so half of the changes are aimed at the fields before them.
        near_fields = data.rfind(b"\n", 0, chance.randrange(len(data))) + 1 + chance.randrange(300)
        start = chance.choice([near_fields, chance.randrange(len(data))])
        data = data[:start] + chance.choice(ODD_BYTES) + data[start + chance.randrange(4) :]
    return data


def with_an_odd_value(chance):
    rows = whole_game()
    holder, key = rows, chance.randrange(len(rows))
    while isinstance(inner := holder[key], dict | list) and inner and chance.random() < 0.85:
        holder, key = inner, chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    holder[key] = chance.choice(ODD_VALUES)
    return text_of(rows)


MUTATIONS = {
    "bytes": lambda chance: spliced(TEXT, chance),
    "gzip": lambda chance: spliced(gzip.compress(TEXT, mtime=0), chance)[: chance.randrange(50, 1200)],
    "values": with_an_odd_value,
    "order": lambda chance: text_of(whole_game()[:1] + chance.choices(whole_game(), k=chance.randrange(7))),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_mutated_recordings(mutation):
    verdicts = {read_and_check(MUTATIONS[mutation](random.Random(seed))) for seed in range(150)}
    assert verdicts == {True, False}


def test_mutated_lists_are_refused_cleanly():
    lists = [b'[[6, 3, 4], "ACTION1", {"id": 6, "x": 1, "y": 2}]', b"click (3, 4)\nRESET\n[6, 1, 2]\n"]
    assert not any(read_and_check(spliced(lists[seed % 2], random.Random(seed))) for seed in range(1000))


def test_the_quick_parser_agrees_with_json():
    line = b'{"a": "b", "frame": [[[1, 2], [3, 14]], [[5, 6], [7, 8]]], "c": [[[0]]]}'
    for seed in range(5000):
        text, expected, found = spliced(line, random.Random(seed)), None, None
        with suppress(ValueError):
            expected = json.dumps(json.loads(text.decode()))
        with suppress(Malformed):
            found = json.dumps(parse_json(text), default=list)
        assert found == expected, text
