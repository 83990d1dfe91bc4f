import gzip
import json
import resource
import signal
import subprocess
import sys

import pytest
from sample_rows import parse, whole_game

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.reading import read_recording
from playproof._record.steps import Play
from playproof._record.writing import RecordingWriter, encode_play

(PLAY,) = parse(whole_game()).plays


@pytest.fixture
def path(tmp_path):
    return tmp_path / "recording.jsonl.gz"


def saved(path):
    return read_recording(path, warn=pytest.fail).plays[0]


def finish(writer):
    for step in PLAY.steps[len(writer.play.steps) :]:
        writer.append(step.action, step.after)


def test_each_step_is_readable_as_soon_as_it_is_appended(path):
    with RecordingWriter.create(path, "toy-1", PLAY.opening) as writer:
        for step in PLAY.steps:
            writer.append(step.action, step.after)
            assert saved(path) == writer.play == Play(PLAY.opening, PLAY.steps[: step.number])


def test_encoding_is_the_toolkits_format_and_holds_no_clock():
    data = encode_play("toy-1", PLAY)
    rows = [json.loads(line) for line in gzip.decompress(data).splitlines()]
    assert {item["timestamp"] for item in rows} == {"1970-01-01T00:00:00+00:00"}
    assert data[4:8] == bytes(4)
    for written, original in zip(rows, whole_game(), strict=True):
        assert written["data"].keys() == original["data"].keys()
        assert written["data"]["frame"] == original["data"]["frame"]
        assert written["data"]["action_input"] == original["data"]["action_input"] | {"reasoning": None}


def test_a_file_torn_at_any_byte_of_a_row_can_be_continued(path):
    before, data = encode_play("toy-1", Play(PLAY.opening, PLAY.steps[:-1])), encode_play("toy-1", PLAY)
    for cut in range(len(before) + 1, len(data)):
        path.write_bytes(data[:cut])
        warnings = []
        assert len(read_recording(path, warn=warnings.append).plays[0].steps) >= 4
        with RecordingWriter.reopen(path, warn=warnings.append) as writer:
            assert len(writer.play.steps) == 4
            finish(writer)
        assert len(warnings) == 2 and "dropped" in warnings[1]
        assert saved(path) == PLAY


def test_a_killed_writer_loses_nothing_and_frees_its_lock(path):
    path.write_bytes(encode_play("toy-1", Play(PLAY.opening)))
    program = """if True:
        import os, pathlib, sys
        from playproof._record.steps import Action
        from playproof._record.writing import RecordingWriter
        writer = RecordingWriter.reopen(pathlib.Path(sys.argv[1]), warn=print)
        writer.append(Action(2), writer.play.opening)
        os.kill(os.getpid(), 9)
    """
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -signal.SIGKILL
    with RecordingWriter.reopen(path, warn=pytest.fail) as writer:
        assert [step.action.id for step in writer.play.steps] == [2]


def test_a_full_disk_leaves_a_whole_file(path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with RecordingWriter.create(path, "toy-1", PLAY.opening) as writer:
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size * 5 // 2, usual[1]))
        try:
            with pytest.raises(BadInput, match=r"cannot write to .*File too large.*1 steps before"):
                finish(writer)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert saved(path).steps == PLAY.steps[:1]
        finish(writer)
    assert saved(path) == PLAY


def test_a_recording_has_one_writer_and_is_never_overwritten(path):
    with (
        RecordingWriter.create(path, "toy-1", PLAY.opening),
        pytest.raises(BadInput, match="another process"),
    ):
        RecordingWriter.reopen(path, warn=pytest.fail)
    with pytest.raises(BadInput, match="already exists"):
        RecordingWriter.create(path, "toy-1", PLAY.latest)
    assert saved(path) == Play(PLAY.opening)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"notes", "no whole gzipped row"), (encode_play("toy-1", PLAY) * 2, "more than one play")],
    ids=["text", "two plays"],
)
def test_a_file_that_cannot_be_continued_is_left_alone(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(BadInput, match=cause):
        RecordingWriter.reopen(path, warn=pytest.fail)
    assert path.read_bytes() == data


@pytest.mark.parametrize(("limit", "value"), [("MAX_STEPS", 2), ("MAX_BYTES", 40_000)])
def test_the_writer_stops_where_the_reader_would(path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with (
        RecordingWriter.create(path, "toy-1", PLAY.opening) as writer,
        pytest.raises(BadInput, match="limit"),
    ):
        finish(writer)
    assert saved(path).steps == PLAY.steps[:2]
