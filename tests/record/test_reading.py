import codecs
import gzip
import json
from pathlib import Path

import pytest
from sample_rows import parse, row, screen, text_of, whole_game

from playproof._errors import BadInput
from playproof._record import limits
from playproof._record.reading import NeedsGame, parse_recording, read_recording, read_rows
from playproof._record.steps import RESET, Action, Outcome

FORMATS = Path(__file__).parents[3] / "shared" / "recordings" / "formats"
TEXT = text_of(whole_game())
ACTIONS = (Action(6, 3, 63), Action(1), RESET, Action(1), Action(7))


def test_a_whole_game_is_read_step_by_step():
    record = parse(TEXT)
    (play,) = record.plays
    assert record.game == "toy-1"
    assert tuple(step.action for step in play.steps) == ACTIONS
    assert [step.outcome.value for step in play.steps] == ["playing", "lost", "playing", "won", "won"]
    assert play.steps[3].after.frames == (bytes([4]) * 4096, bytes([10]) * 4096)
    assert (play.opening.win_levels, play.opening.available_actions) == (2, (1, 6))


def test_pixels_are_read_row_by_row():
    frame = screen(0)
    frame[2][5] = 12
    assert parse([row("RESET", frame=[frame])]).plays[0].opening.screen.index(12) == 2 * 64 + 5


def as_the_preview_wrote_it(item):
    data = item["data"]
    data["action_input"]["id"] = int(data["action_input"]["id"].replace("RESET", "0")[-1])
    data["score"], data["win_score"] = data.pop("levels_completed"), data.pop("win_levels")
    return item


def with_other_rows():
    rows = whole_game()
    tokens, card = {"timestamp": "", "data": {"tokens": 5}}, {"data": {"score": 2, "cards": {}}}
    return [tokens, *rows[:3], row("ACTION1", state="GAME_OVER", win_levels=0), tokens, *rows[3:], card]


SPELLINGS = {
    "gzip": gzip.compress(TEXT),
    "gzip members that split lines": gzip.compress(TEXT[:999]) + gzip.compress(TEXT[999:]),
    "gzip padded with zeros": gzip.compress(TEXT) + bytes(500),
    "BOM": codecs.BOM_UTF8 + TEXT,
    "UTF-16": TEXT.decode().encode("utf-16"),
    "CRLF and blank lines": b"\r\n" + TEXT.replace(b"\n", b"\r\n \r\n"),
    "no final line break": TEXT.rstrip(),
    "lower case": TEXT.replace(b"ACTION", b"action").replace(b"RESET", b"Reset").replace(b"WIN", b"win"),
    "compact": text_of(whole_game(), separators=(",", ":")),
    "spaced": text_of(whole_game(), separators=(" , ", " : ")),
    "preview": text_of(map(as_the_preview_wrote_it, whole_game())),
    "no envelope": text_of(item["data"] for item in whole_game()),
    "token, scorecard and empty rows": text_of(with_other_rows()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_record(spelling):
    assert parse(SPELLINGS[spelling]) == parse(TEXT)


@pytest.mark.parametrize("reasoning", [{"frame": [screen(9)]}, '"frame": [[[1, 2]]]', float("nan")])
def test_an_agents_reasoning_is_never_taken_for_the_frames(reasoning):
    rows = whole_game()
    rows[1]["data"]["action_input"]["reasoning"] = reasoning
    assert parse(rows) == parse(TEXT)


@pytest.mark.parametrize(
    "first",
    [
        whole_game(),
        whole_game()[:5],
        [row("RESET", 0), row("ACTION1", 1), row("RESET", 0)],
        [row("RESET", 0, guid="b"), row("ACTION1", 1, guid="b")],
    ],
    ids=["after a win", "after a level-up", "double reset", "another guid"],
)
def test_a_restart_begins_a_new_play(first):
    assert parse(first + whole_game()).plays == parse(first).plays + parse(TEXT).plays


def test_the_full_reset_flag_begins_a_new_play():
    rows = [row("RESET", 0), row("ACTION1", 1), row("RESET", 0, full_reset=True), row("ACTION1", 1)]
    assert [len(play.steps) for play in parse(rows).plays] == [1, 1]


def test_resets_before_the_first_action_and_after_the_win_make_no_play():
    assert parse([row("RESET"), row("RESET", 0), *whole_game(), row("RESET", 0)]) == parse(TEXT)


def test_a_competition_servers_echo_is_a_charged_reset():
    rows = whole_game()
    (play,) = parse([*rows[:5], rows[4], rows[5]]).plays
    echo = play.steps[4]
    assert (echo.action, echo.outcome, echo.settled) == (RESET, Outcome.PLAYING, echo.before.screen)


@pytest.mark.parametrize(
    ("data", "steps", "warning"),
    [
        (TEXT[:-500], 4, "line 6: the last line is cut short"),
        (TEXT[:-500] + bytes(500), 4, "line 6: the last line is cut short"),
        (gzip.compress(TEXT)[:-6], 5, "gzip data is cut short"),
        (gzip.compress(TEXT) + b"\x1f", 5, "gzip data is cut short"),
        (gzip.compress(TEXT) + gzip.compress(TEXT)[:40] + bytes(500), 5, "cut short"),
    ],
    ids=["plain", "zeros", "gzip trailer", "gzip header", "gzip zeros"],
)
def test_a_cut_file_is_read_with_one_warning(data, steps, warning):
    warnings = []
    (play,) = parse_recording(data, "toy", warn=warnings.append).plays
    assert play.steps == parse(TEXT).plays[0].steps[:steps]
    assert len(warnings) == 1 and warning in warnings[0]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (row("ACTION9", 1), "'ACTION9' is not an action"),
        (row(True, 1), "True is not an action"),
        (row("ACTION6", 1), "a click has no x"),
        (row("ACTION6", 1, at=(3, 64)), "a click's y is 64"),
        (row("ACTION1", 16), "a frame has 16 at x 0, y 0"),
        (row("ACTION1", -1), "a frame has -1 at x 0, y 0"),
        (row("ACTION1", frame=[screen(1)[1:]]), "not 64 by 64"),
        (row("ACTION1", frame=[screen(1.5)]), "a frame has 1.5 at x 0"),
        (row("ACTION1", 1, state="PAUSED"), "state is 'PAUSED'"),
        (row("ACTION1", 1, levels_completed="one"), "levels_completed is 'one'"),
        (row("ACTION1", 1, action_input=None), "frames but no action_input"),
        (row("ACTION1", 1, game_id="other"), "a second game, other"),
        (row("ACTION1", 1, game_id="a\x1b[2J"), "not printable"),
        (row("ACTION1", 1, guid="b"), "another guid"),
        (row("ACTION1"), "no frames, although the game was not over"),
        (row("RESET", 1), "every action is logged as RESET"),
        ([1], "expected a JSON object"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(second, cause):
    with pytest.raises(BadInput, match=f"toy, line 2: .*{cause}"):
        parse([row("RESET", 0), second])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (b"[]", "no actions"),
        (b"\x89PNG\r\n", "line 1: .* is not an action"),
        (TEXT[:500], "line 1: not JSON"),
        (TEXT[:500] + b"\n" + TEXT, "line 1: not JSON"),
        (TEXT + b"\xff\n", "line 7: not UTF-8"),
        (TEXT + b"[" * 100_000 + b"\n", "line 7: JSON that is nested too deeply"),
        (gzip.compress(TEXT)[:-8] + b"12345678", "gzip data .* is damaged"),
        ([{"timestamp": "", "data": {"tokens": 1}}], "records no play"),
        ([row("RESET", 0, levels_completed=1)], "line 1: a play must begin with a fresh game"),
        ([*whole_game()[:3], row("ACTION1", 1)], "line 4: ACTION1 follows GAME_OVER"),
        ([*whole_game()[:5], row("ACTION1", 1)], "line 6: levels completed fall from 1 to 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        parse(data)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_BYTES", len(TEXT) - 1, "MB of text"),
        ("MAX_LINE_BYTES", 20_000, "line 3: longer than"),
        ("MAX_LINES", 5, "5 lines"),
        ("MAX_STEPS", 4, "line 6: more than the limit of 4 steps"),
        ("MAX_FRAMES_PER_STEP", 1, "line 3: more than the limit of 1 frames"),
    ],
)
def test_limits(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(BadInput, match=cause):
        parse(gzip.compress(TEXT))


@pytest.mark.parametrize(("filler", "cause"), [(b"\n", "500,000 lines"), (b"0", "longer than the limit")])
def test_a_gzip_bomb_is_refused(filler, cause):
    with pytest.raises(BadInput, match=cause):
        parse(gzip.compress(filler * (1 << 20)) * 100)


def test_only_files_of_a_sane_size_are_opened(tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    for name, cause in (
        ("missing", "No such file"),
        (".", "is not a file"),
        ("huge", "larger than the limit"),
    ):
        with pytest.raises(BadInput, match=cause):
            read_recording(tmp_path / name, warn=pytest.fail)


def without_frames(item):
    del item["data"]["frame"]
    return item


PLAIN_LISTS = {
    "words": b"ACTION6 3 63\naction1\nreset\n1\nAction7",
    "as printed": "\n".join(map(str, ACTIONS)).encode(),
    "array": b'[[6, 3, 63], 1, "RESET", "ACTION1", {"id": 7}]',
    "indented": json.dumps({"actions": [action._asdict() for action in ACTIONS]}, indent=2).encode(),
    "objects": text_of({"action": id, "data": {"x": x, "y": y}} for id, x, y in ACTIONS),
    "triples": json.dumps(ACTIONS).encode(),
    "no opening": text_of(whole_game()[1:]),
}


@pytest.mark.parametrize("kind", [*PLAIN_LISTS, "no frames"])
def test_a_file_without_screens_needs_the_game_and_gives_its_actions(tmp_path, kind):
    path = tmp_path / "actions"
    path.write_bytes(PLAIN_LISTS.get(kind) or text_of(map(without_frames, whole_game())))
    with pytest.raises(NeedsGame, match="give the game"):
        read_recording(path, warn=pytest.fail)
    assert tuple(row.action for row in read_rows(path, warn=pytest.fail)) == (
        ACTIONS if kind in PLAIN_LISTS else (RESET, *ACTIONS)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n\njump", "line 3: 'jump'"),
        ("[1, [6, 2]]", "item 2: expected one action"),
        ("1 2 3", "line 1: expected one action"),
        ("[\n1,\n2\n3]", "line 4: not JSON"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text.encode())


@pytest.mark.skipif(not FORMATS.is_dir(), reason="the real recordings are absent")
def test_real_files():
    def read(name):
        return read_recording(FORMATS / f"{name}.jsonl.gz", warn=pytest.fail)

    (old,) = read("preview-ft09").plays
    assert (len(old.steps), old.latest.levels_completed, old.latest.state) == (105, 10, "WIN")
    assert len(read("preview-as66").plays[0].steps) == 3
    with pytest.raises(BadInput, match="every action is logged as RESET"):
        read("agents-framework-ls20")
    with pytest.raises(NeedsGame, match="no frames were recorded"):
        read("toolkit-no-frames-ft09")
