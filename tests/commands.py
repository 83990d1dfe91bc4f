"""Runs the command line as a user does."""

import os
import subprocess
import sys


def run_command(*arguments, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "playproof", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=900,
    )
