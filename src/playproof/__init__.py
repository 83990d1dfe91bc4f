"""Learns the rules of an ARC-AGI-3 game by playing it, wins by planning, and has Lean certify the run.

The names below and `playproof.model` are the public API; docs/commands.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playproof._bench.benching import bench
    from playproof._errors import BadInput, FalseClaim, LeanUnavailable, PlayproofError, Undecided
    from playproof._record.steps import Action, Observation
    from playproof._runs.agent import Agent
    from playproof._runs.certifying import certify, learn
    from playproof._runs.challenging import challenge
    from playproof._runs.checking import check
    from playproof._runs.inputs import load_model
    from playproof._runs.online import Scorecard
    from playproof._runs.playing import play
    from playproof._runs.proving import prove
    from playproof._runs.publishing import publish
    from playproof._runs.simplifying import simplify
    from playproof._runs.verifying import verify

__all__ = [
    "Action",
    "Agent",
    "BadInput",
    "FalseClaim",
    "LeanUnavailable",
    "Observation",
    "PlayproofError",
    "Scorecard",
    "Undecided",
    "bench",
    "certify",
    "challenge",
    "check",
    "learn",
    "load_model",
    "play",
    "prove",
    "publish",
    "simplify",
    "verify",
]

# Imported on first use, so that the command line and child processes start quickly.
_HOMES = {
    "_bench.benching": ("bench",),
    "_errors": ("BadInput", "FalseClaim", "LeanUnavailable", "PlayproofError", "Undecided"),
    "_record.steps": ("Action", "Observation"),
    "_runs.agent": ("Agent",),
    "_runs.certifying": ("certify", "learn"),
    "_runs.challenging": ("challenge",),
    "_runs.checking": ("check",),
    "_runs.inputs": ("load_model",),
    "_runs.online": ("Scorecard",),
    "_runs.playing": ("play",),
    "_runs.proving": ("prove",),
    "_runs.publishing": ("publish",),
    "_runs.simplifying": ("simplify",),
    "_runs.verifying": ("verify",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"playproof.{home}"), name)
    raise AttributeError(f"module 'playproof' has no attribute {name!r}")
