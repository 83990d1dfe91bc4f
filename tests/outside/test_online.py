"""Plays on the toolkit's server, on loopback. No test here may learn another address."""

import json
import logging
import runpy
import sys
import threading
from types import SimpleNamespace

import pytest
from loopback_service import KEY, NOT_FOUND, serving
from outside_kit import EXAMPLES, Scripted, agent_named, keys_of, run_command, stairs

import playproof
from playproof import Action, BadInput, Scorecard
from playproof._games import service as transport
from playproof.kaggle import KaggleAgent


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    monkeypatch.setattr(transport, "OFFICIAL_URL", "http://127.0.0.1:9")
    monkeypatch.setattr(transport, "PAUSES", (0, 0, 0))
    monkeypatch.setattr("playproof._games.remote.SETTLE_SECONDS", 0)
    monkeypatch.setattr("playproof._games.remote.FINDING_PAUSES", (0, 0))
    monkeypatch.setattr("playproof.kaggle.PAUSES", (0, 0))
    for name, value in {
        "ARC_BASE_URL": "http://127.0.0.1:9",
        "ARC_API_KEY": KEY,
        "no_proxy": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("OPERATION_MODE", raising=False)


@pytest.fixture
def service(tmp_path, monkeypatch, request, _only_loopback):
    with serving(tmp_path / "served", competition=getattr(request, "param", False)) as served:
        monkeypatch.setenv("ARC_BASE_URL", served.url)
        yield served


in_competition = pytest.mark.parametrize("service", [True], indirect=True)


def _play(tmp_path, *keys, game="stairs", online=True):
    return playproof.play(game, tmp_path / game, agent=Scripted(*keys), online=online)


def _commands(service):
    return [path.removeprefix("cmd/") for path in service.carried_out if path.startswith("cmd/")]


def test_a_play_is_made_once_and_counted_as_the_scorecard_counts_it(service, tmp_path):
    summary = _play(tmp_path, 0, 2, 0, 1, 0, 1, 1)
    assert _commands(service) == ["RESET", "ACTION2", "RESET", "ACTION1", "ACTION1", "ACTION1"]
    assert (summary.game, summary.levels_cleared, summary.actions) == ("stairs-v1", 3, 5)
    assert (summary.facts["scorecard_actions"], summary.facts["scorecard_agrees"]) == (5, True)
    assert summary.facts["scorecard_score"] == 100 and service.asked[-1] == "scorecard/close"
    assert KEY not in (tmp_path / "stairs" / "run.json").read_text()


def test_clicks_arrive(service, tmp_path):
    clicks = iter([Action(6, 3, 60)])
    agent = SimpleNamespace(act=lambda _: next(clicks, None))
    assert (
        playproof.play("stairs", tmp_path / "run", agent=agent, online=True).facts["scorecard_actions"] == 1
    )


@in_competition
def test_competition_mode_from_the_command_line(service, tmp_path):
    arguments = ["stairs-v0", "--agent", agent_named("winner"), "--out", tmp_path / "run", "--json"]
    result = run_command("play", *arguments, "--online", "--competition", "--service", service.url)
    summary = json.loads(result.stdout)
    assert "stairs-v0 is not served, so stairs-v1 is played" in result.stderr
    assert (summary["game"], summary["levels_cleared"], summary["facts"]["scorecard_agrees"]) == (
        "stairs-v1",
        3,
        True,
    )
    with pytest.raises(BadInput, match=r"409.*cannot open multiple scorecards"):
        _play(tmp_path, 1)


def test_games_share_a_competition_scorecard_which_is_compared_on_closing(service, tmp_path, capsys):
    with Scorecard(competition=True) as scorecard:
        assert "scorecard_actions" not in _play(tmp_path, 1, online=scorecard).facts
        service.faults["cmd/ACTION3"].append("twice")
        _play(tmp_path, 3, game="steps", online=scorecard)
        assert scorecard.close()["total_actions"] == 3
    assert (
        capsys.readouterr().err
        == "warning: the scorecard counts 2 actions on steps-v1, and the recording has 1\n"
    )
    with pytest.raises(BadInput, match="the scorecard is closed"):
        playproof.play("stairs", tmp_path / "late", online=scorecard)


def test_the_example_plays_every_game_with_the_learner(service, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["online.py", str(tmp_path / "runs")])
    runpy.run_path(str(EXAMPLES / "online.py"))
    assert "stairs-v1: 3 of 3 levels\nsteps-v1: 3 of 3 levels\nScore: " in capsys.readouterr().out
    assert service.asked.count("scorecard/open") == 1


def test_a_count_that_differs_is_flagged(service, tmp_path, capsys):
    service.faults["cmd/ACTION3"].append("twice")
    assert _play(tmp_path, 3, 1).facts["scorecard_agrees"] is False
    assert "the scorecard counts 3 actions on stairs-v1, and the recording has 2" in capsys.readouterr().err


@pytest.mark.parametrize("faults", [(429, 429), ("request",), (502,), (408,), (400,), (NOT_FOUND, 404)])
def test_an_action_known_not_to_have_happened_is_sent_again(service, tmp_path, faults):
    service.faults["cmd/ACTION3"] += faults
    assert _play(tmp_path, 1, 3, 1).facts["scorecard_agrees"]
    assert _commands(service) == ["RESET", "ACTION1", "ACTION3", "ACTION1"]


@in_competition
def test_a_game_that_the_server_misplaces_is_asked_for_again_without_the_scorecard(service, tmp_path):
    service.faults["cmd/RESET"].append(NOT_FOUND)
    service.faults["cmd/ACTION3"] += [NOT_FOUND] * 2
    service.faults["cmd/ACTION4"] += [NOT_FOUND] * 3
    with pytest.raises(BadInput, match="400 to cmd/ACTION4: game stairs-v1 not found"):
        _play(tmp_path, 1, 3, 1, 4)
    assert _commands(service) == ["RESET", "ACTION1", "ACTION3", "ACTION1"]
    assert keys_of(tmp_path / "stairs") == [1, 3, 1]


@pytest.mark.parametrize(("status", "path"), [(301, "games"), (308, "games"), (302, "games/anonkey")])
def test_a_service_that_has_moved_is_named_and_not_followed(service, monkeypatch, status, path):
    if path != "games":
        monkeypatch.delenv("ARC_API_KEY")
    service.faults[path].append(status)
    with pytest.raises(BadInput, match=f"answered {status}.* give --service {service.url}/elsewhere or"):
        Scorecard().games()
    assert service.asked == [path]


@pytest.mark.parametrize("lacking", [{}, {"frame": []}, {"levels_completed": 0}])
def test_a_play_that_is_not_started_has_ended_and_needs_reset(service, tmp_path, lacking):
    service.faults["cmd/ACTION2"].append({"state": "NOT_STARTED"} | lacking)
    assert _play(tmp_path, 1, 2, 3, 0, 1, 1).levels_cleared == 3
    assert _commands(service) == ["RESET", "ACTION1", "ACTION2", "RESET", "ACTION1", "ACTION1"]


class _ToolkitLoop:
    """The competition's `Agent`, which acts through the toolkit and raises if that gives no answer."""

    def __init__(self, url):
        from arc_agi import EnvironmentInfo, RemoteEnvironmentWrapper
        from requests.cookies import RequestsCookieJar

        card = transport.Service().post("scorecard/open", {"competition_mode": True})["card_id"]
        about, quiet = EnvironmentInfo(game_id="stairs-v1"), logging.Logger("toolkit", logging.CRITICAL)
        cookies = RequestsCookieJar()
        cookies.set("route", "this-server", domain="127.0.0.1")
        self.arc_env = RemoteEnvironmentWrapper(url, about, KEY, quiet, card, master_cookie_jar=cookies)

    def take_action(self, action):
        if (answer := self.arc_env.step(action)) is None:
            raise ValueError("no frame")
        return answer

    def main(self):
        while not self.is_done([], self.arc_env.observation_space):
            self.take_action(self.choose_action([], self.arc_env.observation_space))
        return self.arc_env.observation_space.levels_completed


@pytest.mark.parametrize(
    ("faults", "carried_out", "levels"),
    [
        ([NOT_FOUND, 429], "ACTION3 ACTION1 ACTION1 ACTION1", 3),
        (["answer"], "ACTION3 RESET ACTION1 ACTION1 ACTION1", 3),
        ([502], "RESET ACTION1 ACTION1 ACTION1", 3),
        ([NOT_FOUND] * 3, "", 0),
    ],
    ids=["not carried out", "answer lost", "unknown", "gone"],
)
def test_a_kaggle_agent_outlives_a_failed_request(service, monkeypatch, faults, carried_out, levels):
    keys = iter([3, 1, 1, 1])
    scripted = SimpleNamespace(choose=lambda _: Action(next(keys)), close=lambda: None)
    monkeypatch.setattr("playproof.kaggle.SubprocessLearner", lambda *_: scripted)
    service.faults["cmd/ACTION3"] += faults
    assert type("Entry", (KaggleAgent, _ToolkitLoop), {})(service.url).main() == levels
    assert _commands(service) == ["RESET", *carried_out.split()]


def test_a_rate_limit_that_never_lifts_ends_the_play(service, tmp_path):
    service.faults["cmd/ACTION3"] += [429] * 10
    with pytest.raises(BadInput, match="the rate limit did not lift"):
        _play(tmp_path, 1, 3)
    assert keys_of(tmp_path / "stairs") == [1]


def test_an_action_whose_answer_was_lost_is_not_repeated(service, tmp_path):
    service.faults["cmd/ACTION3"].append("answer")
    with pytest.raises(
        BadInput, match="The scorecard counted ACTION3, but the screen that it led to is lost"
    ):
        _play(tmp_path, 1, 3, 1)
    assert _commands(service) == ["RESET", "ACTION1", "ACTION3"] and service.asked[-1] == "scorecard/close"
    facts = json.loads((tmp_path / "stairs" / "summary.json").read_text())["facts"]
    assert (keys_of(tmp_path / "stairs"), facts["scorecard_actions"], facts["scorecard_agrees"]) == (
        [1],
        2,
        False,
    )


@in_competition
def test_an_action_is_not_repeated_if_there_is_no_finding_out(service, tmp_path):
    service.faults["cmd/ACTION3"].append("request")
    with pytest.raises(BadInput, match="can't be read to find out, so ACTION3 was not repeated"):
        _play(tmp_path, 3)
    assert service.asked.count("cmd/ACTION3") == 1


def test_an_action_that_crashes_the_game_is_not_repeated(service, tmp_path):
    game = tmp_path / "served" / "stairs" / "v1" / "stairs.py"
    game.write_text(game.read_text().replace("pass", "1 / 0"))
    with pytest.raises(BadInput, match="answered 400 to cmd/ACTION4"):
        _play(tmp_path, 1, 4)
    assert service.asked.count("cmd/ACTION4") == 1 and keys_of(tmp_path / "stairs") == [1]


def test_a_long_thought_does_not_leave_the_scorecard_idle(service, tmp_path, monkeypatch):
    monkeypatch.setattr("playproof._play.online.THINKING_SECONDS", 0.01)
    ended = threading.Event()
    stuck = SimpleNamespace(act=lambda _: ended.wait() and None)
    summary = playproof.play("stairs", tmp_path / "run", agent=stuck, online=True, max_actions=1)
    ended.set()
    assert summary.actions == summary.facts["scorecard_actions"] == 1


def test_requests_wait_for_the_rate_limit(service, monkeypatch):
    waits = []
    monkeypatch.setattr(transport, "REQUESTS_PER_MINUTE", 2)
    monkeypatch.setattr(transport, "time", SimpleNamespace(monotonic=lambda: 100.0, sleep=waits.append))
    scorecard = Scorecard()
    assert scorecard.games() == scorecard.games() == ("stairs-v1", "steps-v1") and not waits
    scorecard.games()
    assert waits == [60]


def test_what_cannot_be_played_opens_no_scorecard(service, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="has no game 'absent'"):
        _play(tmp_path, game="absent")
    with pytest.raises(BadInput, match="can't be resumed"):
        playproof.play("stairs", tmp_path / "run", online=True, resume=True)
    with pytest.raises(BadInput, match="already exists"):
        playproof.play("stairs", tmp_path, online=True)
    with pytest.raises(BadInput, match="must be http"):
        Scorecard(url="file:///tmp")
    monkeypatch.delenv("ARC_API_KEY")
    with pytest.raises(BadInput, match="gives no anonymous key: set ARC_API_KEY"):
        _play(tmp_path)
    assert "scorecard/open" not in service.asked


def test_games_lists_and_downloads_even_beside_a_competition_env(service, tmp_path):
    (tmp_path / ".env").write_text(f"OPERATION_MODE=competition\nARC_BASE_URL={service.url}\n")
    arguments = ["games", "--download", "stairs", "--online", "--service", service.url, "--json"]
    listed = json.loads(run_command(*arguments, cwd=tmp_path).stdout)["games"]
    assert [(game["id"], game["where"]) for game in listed[2:]] == [
        ("crates", "practice"),
        ("stairs-v1", "environment_files"),
        ("stairs-v1", "online"),
        ("steps-v1", "online"),
    ]
    assert "scorecard/open" not in service.asked
    played = playproof.play(
        "stairs", tmp_path / "run", games=tmp_path / "environment_files", agent=Scripted(1)
    )
    assert played.levels_cleared == 1


def test_a_failed_download_leaves_no_game(service, tmp_path):
    service.faults["games/steps-v1/source"].append(500)
    result = run_command(
        "games", "--download", "steps", "--games", tmp_path / "got", "--service", service.url
    )
    assert result.returncode == 2 and "the toolkit could not download steps-v1" in result.stderr
    assert not any((tmp_path / "got").iterdir())


_WATCH = """
import os, sys

def watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        with open(os.environ["WATCH_LOG"], "a") as log:
            print(event, file=log)
        raise OSError("no sockets")

sys.addaudithook(watch)
with open(os.environ["WATCH_LOG"], "a") as log:
    print("process", file=log)
"""


def test_offline_play_opens_no_socket_even_beside_a_competition_env(service, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(_WATCH)
    (tmp_path / ".env").write_text(f"OPERATION_MODE=competition\nARC_BASE_URL={service.url}\n")
    log = tmp_path / "log"
    env = {"PYTHONPATH": str(tmp_path), "WATCH_LOG": str(log), "OPERATION_MODE": "competition"}
    arguments = ["play", stairs(tmp_path), "--out", "run", "--no-proof", "--max-actions", 5]
    assert run_command(*arguments, cwd=tmp_path, env=env).returncode == 0
    events = log.read_text().split()
    assert set(events) == {"process"} and len(events) >= 3 and not service.asked

    assert run_command("games", "--online", "--service", service.url, env=env).returncode == 2
    assert "socket." in log.read_text()
