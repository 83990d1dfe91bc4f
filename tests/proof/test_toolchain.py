"""Installs go through py-rattler, from a channel in a folder that holds a stand-in for Lean."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from types import SimpleNamespace

import pytest

from playproof._errors import LeanUnavailable
from playproof._lean import LEAN_VERSION, toolchain
from playproof._lean.toolchain import Toolchain, ensure_toolchain, find_toolchain


def script(version):
    return f"#!/bin/sh\necho 'Lean (version {version}, commit 0, Release)'\n"


def put_lean(folder, version=LEAN_VERSION):
    folder.mkdir(parents=True)
    (folder / "lean").write_text(script(version))
    (folder / "lean").chmod(0o755)
    return Toolchain(folder / "lean")


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    for name in ("PLAYPROOF_LEAN", "PLAYPROOF_NO_INSTALL", "ELAN_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in (("HOME", "home"), ("PATH", "bin"), ("PLAYPROOF_CACHE", "cache")):
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setattr(toolchain, "CHANNEL", (tmp_path / "channel").as_uri())
    monkeypatch.setattr(toolchain, "_DISK_BYTES", 1)


@pytest.fixture
def channel(tmp_path):
    index = {"name": "lean4", "version": LEAN_VERSION, "build": "0", "build_number": 0, "subdir": "noarch"}
    programs = {"bin/lean": script(LEAN_VERSION)}
    paths = {"paths_version": 1, "paths": [{"_path": name, "path_type": "hardlink"} for name in programs]}
    files = programs | {"info/index.json": json.dumps(index), "info/paths.json": json.dumps(paths)}
    package = tmp_path / "channel" / "noarch" / f"lean4-{LEAN_VERSION}-0.tar.bz2"
    package.parent.mkdir(parents=True)
    with tarfile.open(package, "w:bz2") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    entry = index | {
        "size": package.stat().st_size,
        "sha256": hashlib.sha256(package.read_bytes()).hexdigest(),
    }
    package.with_name("repodata.json").write_text(json.dumps({"packages": {package.name: entry}}))
    return package


@pytest.mark.parametrize("named", ["own", "own/bin", "own/bin/lean"])
def test_the_setting_comes_first(tmp_path, monkeypatch, named):
    put_lean(tmp_path / "bin")
    own = put_lean(tmp_path / "own" / "bin")
    monkeypatch.setenv("PLAYPROOF_LEAN", str(tmp_path / named))
    assert find_toolchain() == own


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ("old", "not version"),
        ("candidate", "not version"),
        ("none", "no such program"),
    ],
)
def test_a_wrong_setting_is_reported_and_not_worked_around(tmp_path, monkeypatch, named, cause):
    put_lean(tmp_path / "bin")
    put_lean(tmp_path / "old", "4.9.0")
    put_lean(tmp_path / "candidate", f"{LEAN_VERSION}-rc1")
    monkeypatch.setenv("PLAYPROOF_LEAN", str(tmp_path / named))
    assert find_toolchain() is None
    with pytest.raises(LeanUnavailable, match=cause):
        ensure_toolchain()


def test_path_comes_before_elan_unless_it_holds_elans_stand_in(tmp_path):
    elans = put_lean(
        tmp_path / "home" / ".elan" / "toolchains" / f"leanprover--lean4---v{LEAN_VERSION}" / "bin"
    )
    on_path = put_lean(tmp_path / "bin")
    assert find_toolchain() == on_path
    (tmp_path / "bin" / "elan").hardlink_to(on_path.lean)
    assert find_toolchain() == elans


def test_installing_can_be_forbidden(monkeypatch, channel):
    monkeypatch.setenv("PLAYPROOF_NO_INSTALL", "1")
    with pytest.raises(LeanUnavailable, match="PLAYPROOF_NO_INSTALL forbids"):
        ensure_toolchain()


def test_an_install_is_announced_and_replaces_an_interrupted_one(tmp_path, channel, capfd):
    put_lean(tmp_path / "bin", "4.9.0")
    unfinished = put_lean(tmp_path / "cache" / f"lean-{LEAN_VERSION}" / "bin")
    unfinished.lean.write_text("half a file")
    assert find_toolchain() is None
    assert ensure_toolchain() == find_toolchain() == unfinished
    assert unfinished.lean.read_text() == script(LEAN_VERSION)
    out, err = capfd.readouterr()
    assert out == "" and "MB to download" in err


def test_a_failed_download_can_be_tried_again(channel):
    whole = channel.read_bytes()
    channel.write_bytes(whole[:100])
    with pytest.raises(LeanUnavailable, match="cannot install Lean"):
        ensure_toolchain()
    assert find_toolchain() is None
    channel.write_bytes(whole)
    assert ensure_toolchain().lean.is_file()


def test_processes_that_start_together_install_once(channel):
    program = """if True:
        import sys
        from playproof._lean import toolchain
        toolchain.CHANNEL, toolchain._DISK_BYTES = sys.argv[1], 1
        toolchain.ensure_toolchain()
    """
    command = [sys.executable, "-c", program, toolchain.CHANNEL]
    processes = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    assert "".join(process.communicate()[1] for process in processes).count("is installed") == 1
    assert [process.returncode for process in processes] == [0, 0, 0]


def test_a_cache_that_is_too_small_or_no_folder_is_named(tmp_path, monkeypatch, channel):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(LeanUnavailable, match=r"0\.0 GB is free"):
        ensure_toolchain()
    monkeypatch.setenv("PLAYPROOF_CACHE", str(channel))
    with pytest.raises(LeanUnavailable, match="cannot install Lean into"):
        ensure_toolchain()


def test_a_crash_of_the_installers_library_at_exit_reaches_nobody(tmp_path, channel):
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, os, sys\natexit.register(lambda: 'rattler' in sys.modules and os._exit(139))\n"
    )
    program = """if True:
        import sys
        from playproof._lean import toolchain
        toolchain.CHANNEL, toolchain._DISK_BYTES = sys.argv[1], 1
        toolchain.ensure_toolchain()
    """
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    assert subprocess.run([sys.executable, "-c", program, toolchain.CHANNEL], env=env).returncode == 0
    assert find_toolchain() is not None
