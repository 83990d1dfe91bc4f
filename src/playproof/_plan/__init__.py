"""Search over a model: found, exhausted or out of budget."""

from playproof._plan.planner import plan
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result

__all__ = ["Exhausted", "Found", "Limits", "OutOfBudget", "Result", "plan"]
