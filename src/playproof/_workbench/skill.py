"""`playproof skill`: puts the skill and an AGENTS.md into a project, and overwrites nothing."""

import os
from pathlib import Path
from typing import Literal

from playproof._errors import BadInput
from playproof._workbench.instructions import AGENTS, SKILL

type FileStatus = Literal["written", "current", "kept"]

_FILES = {
    "AGENTS.md": AGENTS,
    ".agents/skills/playproof/SKILL.md": SKILL,
    ".claude/skills/playproof/SKILL.md": SKILL,
}
_POINTER = "Before you play an ARC-AGI-3 game, read .agents/skills/playproof/SKILL.md."


def install_skill(project: Path) -> dict[str, FileStatus]:
    """What became of each file. One that is `kept` was there already, with other text."""
    return {name: _install(project / name, text.encode()) for name, text in _FILES.items()}


def installation_text(project: Path, statuses: dict[str, FileStatus]) -> str:
    lines = []
    for name, status in statuses.items():
        advice = f"Add this line to it: {_POINTER}" if name == "AGENTS.md" else "Delete it to get this one."
        said = {"written": "written", "current": "up to date", "kept": f"differs, and was kept. {advice}"}
        lines.append(f"{project / name}: {said[status]}")
    return "\n".join(lines)


def _install(path: Path, data: bytes) -> FileStatus:
    try:
        if os.path.lexists(path):
            return "current" if path.is_file() and path.read_bytes() == data else "kept"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
        try:
            path.write_bytes(data)
        except OSError:
            path.unlink()  # Half a file would later pass for the user's own.
            raise
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    return "written"
