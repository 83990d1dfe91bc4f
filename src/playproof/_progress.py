"""How long operations say what they are doing."""

from collections.abc import Callable

type Progress = Callable[[str], None]


def silent(message: str) -> None:
    """The default: say nothing."""
