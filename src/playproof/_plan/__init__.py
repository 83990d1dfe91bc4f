"""Search over a model or any other space of states: found, exhausted or out of budget."""

from playproof._plan.loop import Order, Search, Space
from playproof._plan.planner import plan, shortest_win
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Result, ShortestWin, Statistics

__all__ = [
    "Exhausted",
    "Found",
    "Limits",
    "Order",
    "OutOfBudget",
    "Result",
    "Search",
    "ShortestWin",
    "Space",
    "Statistics",
    "plan",
    "shortest_win",
]
