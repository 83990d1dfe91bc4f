"""`doctor`: what is found and what is missing."""

import platform
import re
import sys
from typing import Annotated

import typer

from playproof._cli.output import AsJson, emit, live_progress
from playproof._errors import LeanUnavailable
from playproof._installation import EXTRAS, install_command, installed_version

app = typer.Typer()

_PACKAGES = {extra: re.split(r"[\[<=>]", requirement)[0] for extra, requirement in EXTRAS.items()}


@app.command()
def doctor(
    install: Annotated[bool, typer.Option("--install", help="Install Lean now if it is missing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what is found and what is missing. Exits 4 without Lean."""
    from playproof._lean import LEAN_VERSION
    from playproof._lean.cache import cache_folder
    from playproof._lean.toolchain import ensure_toolchain, find_toolchain

    with live_progress():
        toolchain = ensure_toolchain() if install else find_toolchain()
    extras = {extra: installed_version(package) for extra, package in _PACKAGES.items()}
    found = {
        "playproof": installed_version("playproof"),
        "python": platform.python_version(),
        "arcengine": installed_version("arcengine"),
        "lean": toolchain and toolchain.lean,
        "cache": cache_folder(),
        "extras": extras,
    }
    missing = (
        "missing. The first proof installs it, as does `doctor --install`: 0.8 GB to download, 3.7 GB on disk"
    )
    lines = [
        f"playproof {found['playproof']} on Python {found['python']} ({sys.executable})",
        f"arcengine: {found['arcengine'] or 'missing'}",
        f"Lean {LEAN_VERSION}: {found['lean'] or missing}",
        f"Cache: {found['cache']}",
        *(
            f"Extra `{extra}`: {_PACKAGES[extra]} {version}"
            if version
            else f"Extra `{extra}`: missing. To add it: {install_command(EXTRAS[extra])}"
            for extra, version in extras.items()
        ),
    ]
    emit(found, "\n".join(lines), as_json=as_json)
    raise typer.Exit(0 if toolchain else LeanUnavailable.exit_code)
