"""Commands that a background process answers, which keeps the run in memory."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest
from bench_models import EXAMPLE, SPENDS_DOUBLE

from playproof import Workbench
from playproof._store.folder import RunFolder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it finds processes in /proc")

SLOW = "sum(sum(a * b for a in range(60000)) for b in range(60000))"


class Desk:
    def __init__(self, folder, sockets):
        self.folder, self.run, self.sockets = folder, folder / "run", sockets

    def begin(self, *words, idle="60"):
        return subprocess.Popen(
            [sys.executable, "-m", "playproof", *words],
            cwd=self.folder,
            env={**os.environ, "PLAYPROOF_IDLE_SECONDS": idle, "TMPDIR": str(self.sockets)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # Tests that run as a shell's background job would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def __call__(self, *words, given="", **options):
        process = self.begin(*words, **options)
        output = "".join(process.communicate(given, timeout=120))
        return process.returncode, output

    def server(self):
        for line in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                words = line.read_bytes()
                if b"background_server" in words and bytes(self.run.resolve()) in words:
                    return int(line.parent.name)
        return None

    def helpers(self):
        """The game's process and the model's."""
        found = set()
        for status in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                found |= {(int(status.read_text().rpartition(")")[2].split()[1]), status.parent.name)}
        server = self.server()
        return {child for parent, child in found if parent == server}

    def is_locked(self):
        held = f":{self.run.stat().st_ino} "
        return any(held in line for line in Path("/proc/locks").read_text().splitlines())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:  # A socket's path must be short.
        desk = Desk(tmp_path_factory.mktemp("desk"), Path(sockets))
        Workbench.start("crates", desk.run).close()
        (desk.folder / "model.py").write_text(EXAMPLE)
        yield desk
        shutil.rmtree(desk.run)
        until(lambda: desk.server() is None)


def test_the_game_and_the_model_stay_up_between_commands(desk):
    assert desk("write", "run", "model.py")[0] == 0
    assert "Each went as the model said" in desk("act", "run", "2")[1]
    helpers = desk.helpers()
    assert len(helpers) == 2

    assert json.loads(desk("act", "run", "4", "--json")[1])["step"] == 2
    assert desk("eval", "run", "state.spent") == (0, "int: 2\n")
    assert desk("look", "run", "model", "--png", "seen.png")[1].endswith("The model is right here.\n")
    assert (desk.folder / "seen.png").read_bytes().startswith(b"\x89PNG")
    assert desk("act", "run", "9", "--json") == desk("act", "run", "9", "--json", idle="0")
    assert desk.helpers() == helpers
    assert not desk.is_locked()


def test_what_others_do_to_the_folder_is_seen(desk):
    desk("write", "run", "model.py")
    with Workbench(desk.run) as bench:
        step = bench.act("1").data["step"]
    assert json.loads(desk("act", "run", "2", "--json")[1])["step"] == step + 1

    (desk.run / "model.py").write_text(SPENDS_DOUBLE)
    code, said = desk("act", "run", "1")
    assert code == 1 and "the gate is closed" in said
    assert desk("write", "run", "/dev/stdin", given=EXAMPLE)[0] == 0
    assert desk("act", "run", "1")[0] == 0

    with RunFolder(desk.run):
        assert "being written by another process" in desk("act", "run", "1")[1]
        assert desk("look", "run")[0] == 0


def test_an_interrupt_or_a_kill_leaves_the_run_usable(desk):
    desk("look", "run")
    slow = desk.begin("eval", "run", SLOW)
    until(desk.is_locked)
    assert desk("look", "run")[0] == 0  # It does not wait its turn.
    slow.send_signal(signal.SIGINT)
    assert "interrupted; what was saved stays usable" in slow.communicate()[1]
    assert not desk.is_locked()

    slow = desk.begin("eval", "run", SLOW)
    until(desk.is_locked)
    os.kill(desk.server(), signal.SIGKILL)
    assert "ended before it answered" in slow.communicate()[1] and slow.returncode == 2
    assert desk("look", "run")[0] == 0
    assert desk.server()


def test_it_ends_when_idle_and_shuns_a_folder_that_others_can_enter(desk, tmp_path):
    other = Desk(tmp_path, desk.sockets / "other")
    Workbench.start("crates", other.run).close()
    folder = other.sockets / f"playproof-{os.getuid()}"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    assert other("look", "run")[0] == 0
    assert other.server() is None

    folder.chmod(0o700)
    assert other("look", "run", idle="1")[0] == 0
    assert list(folder.iterdir())
    until(lambda: other.server() is None)
    assert not list(folder.iterdir())
