"""Runs that many tests share. Each is made once, even across pytest's workers. Copy one to change it."""

import fcntl
import os
import shutil

import pytest

import playproof

# Commands leave no process behind, except in the tests of that.
os.environ["PLAYPROOF_IDLE_SECONDS"] = "0"


def _made_once(tmp_path_factory, name, make):
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / name
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            partial = path.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            make(partial)
            partial.rename(path)
    return path


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The demo, played by the built-in learner and certified."""
    return _made_once(tmp_path_factory, "demo-run", lambda path: playproof.play("lanterns", path))
