"""`doctor`: what is found and what is missing."""

import platform
import sys
from importlib import metadata
from typing import Annotated

import typer

from playproof._cli.output import AsJson, emit, live_progress
from playproof._errors import LeanUnavailable
from playproof._lean.toolchain import LEAN_VERSION, cache_folder, ensure_toolchain, find_toolchain

app = typer.Typer()

_EXTRAS = {"llm": "pydantic-ai-slim", "mcp": "mcp", "dask": "distributed", "online": "arc-agi"}


@app.command()
def doctor(
    install: Annotated[bool, typer.Option("--install", help="Install Lean now if it is missing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what is found and what is missing. Exits 4 without Lean."""
    with live_progress():
        toolchain = ensure_toolchain() if install else find_toolchain()
    extras = {extra: _version(package) for extra, package in _EXTRAS.items()}
    found = {
        "playproof": _version("playproof"),
        "python": platform.python_version(),
        "arcengine": _version("arcengine"),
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
            f"Extra `{extra}`: {f'{_EXTRAS[extra]} {version}' if version else 'missing'}"
            for extra, version in extras.items()
        ),
    ]
    emit(found, "\n".join(lines), as_json=as_json)
    raise typer.Exit(0 if toolchain else LeanUnavailable.exit_code)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
