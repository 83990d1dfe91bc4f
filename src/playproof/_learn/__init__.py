"""The built-in author. It sees observations only, never a game or its name. docs/learner.md is the guide."""

from playproof._learn.exploring.explorer import Explorer
from playproof._learn.learner import Learner

__all__ = ["Explorer", "Learner"]
