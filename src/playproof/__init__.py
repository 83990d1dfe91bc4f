"""Learns the rules of an ARC-AGI-3 game by playing it, wins by planning, and has Lean certify the run.

The names below and `playproof.model` are the public API; docs/commands.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playproof._audit.auditing import audit
    from playproof._bench.benching import bench
    from playproof._certify.certifying import certify, learn
    from playproof._certify.checking import check
    from playproof._certify.proving import prove
    from playproof._challenge.challenging import challenge
    from playproof._errors import BadInput, FalseClaim, LeanUnavailable, PlayproofError, Undecided
    from playproof._inputs import load_model
    from playproof._page.publishing import publish
    from playproof._play.agent import Agent
    from playproof._play.online import Scorecard
    from playproof._play.playing import play
    from playproof._record.steps import Action, Observation
    from playproof._verifying import verify
    from playproof._workbench.api import Workbench
    from playproof._workbench.reply import Reply
    from playproof._workbench.simplifying import simplify

__all__ = [
    "Action",
    "Agent",
    "BadInput",
    "FalseClaim",
    "LeanUnavailable",
    "Observation",
    "PlayproofError",
    "Reply",
    "Scorecard",
    "Undecided",
    "Workbench",
    "audit",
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


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            if not home.startswith(("_errors", "_record")):
                import_module("playproof._installation").require_posix()
            return getattr(import_module(f"playproof.{home}"), name)
    raise AttributeError(f"module 'playproof' has no attribute {name!r}")
