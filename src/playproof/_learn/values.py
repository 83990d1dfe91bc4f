"""The learner knows the layout of the models that it writes, and indexes their values freely."""

from typing import Any

type Value = Any
