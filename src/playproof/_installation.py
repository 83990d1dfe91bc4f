"""How playproof is installed: its version, the system that it needs, and its optional packages."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from playproof._errors import BadInput

EXTRAS = {
    "llm": "pydantic-ai-slim[anthropic,google,openai]>=2.82,<3",
    "mcp": "mcp>=2.4,<3",
    "dask": "distributed>=2025.1",
    "online": "arc-agi>=0.9.9,<0.10",
}
"""Each extra's main package, which brings the rest. Asking for it works however playproof was installed."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn an import that fails in the block into the command that installs the extra."""
    try:
        yield
    except ImportError as error:
        raise missing_extra(extra, str(error)) from None


def missing_extra(extra: str, cause: str) -> BadInput:
    return BadInput(f"this needs the extra `{extra}` ({cause}). Run: {install_command(EXTRAS[extra])}")


def install_command(requirement: str) -> str:
    """A shell command that installs into the Python that runs playproof. Environments of uv have no pip."""
    if find_spec("pip") is None:
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, requirement])
    return shlex.join([sys.executable, "-m", "pip", "install", requirement])


def installed_version(package: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def require_posix() -> None:
    """File locks and the caps on child processes need modules that Windows lacks."""
    if find_spec("fcntl") is None:
        raise BadInput(
            "playproof does not run on Windows itself: run `wsl --install`, "
            "then install and run it inside WSL, the Windows Subsystem for Linux"
        )
