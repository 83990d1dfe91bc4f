"""Learns the rules of an ARC-AGI-3 game by playing it, wins by planning, and has Lean certify the run.

The names below and `playproof.model` are the public API; docs/commands.md describes them.
"""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command line and child processes start quickly. The stub
# beside this file gives type checkers the same names.
_HOMES = {
    "_audit.auditing": ("audit",),
    "_bench.benching": ("bench",),
    "_errors": ("BadInput", "FalseClaim", "LeanUnavailable", "PlayproofError", "Undecided"),
    "_record.steps": ("Action", "Observation"),
    "_play.agent": ("Agent",),
    "_certify.certifying": ("certify", "learn"),
    "_challenge.challenging": ("challenge",),
    "_certify.checking": ("check",),
    "_inputs": ("load_model",),
    "_play.online": ("Scorecard",),
    "_play.playing": ("play",),
    "_certify.proving": ("prove",),
    "_page.publishing": ("publish",),
    "_workbench.api": ("Workbench",),
    "_workbench.reply": ("Reply",),
    "_workbench.simplifying": ("simplify",),
    "_verifying": ("verify",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            if not home.startswith(("_errors", "_record")):
                import_module("playproof._installation").require_posix()
            return getattr(import_module(f"playproof.{home}"), name)
    raise AttributeError(f"module 'playproof' has no attribute {name!r}")
