"""A model against a record: a verdict on every step."""

from playproof._check.judge import check, check_visit
from playproof._check.report import Report, StepVerdict, Truth, VisitVerdict, Wrong

__all__ = ["Report", "StepVerdict", "Truth", "VisitVerdict", "Wrong", "check", "check_visit"]
