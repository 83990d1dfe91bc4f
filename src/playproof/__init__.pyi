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
