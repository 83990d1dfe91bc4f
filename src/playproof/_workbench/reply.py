"""What a tool gives back, whichever front end called it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Pixels = NDArray[np.int8]
"""Colours indexed `[y, x]`, with `UNKNOWN` where nothing was seen or drawn."""
UNKNOWN = -1


@dataclass(frozen=True, repr=False)
class Reply:
    """`text` says everything. `data` and `exit_code` repeat the gist, and `pixels` is the picture shown."""

    text: str
    data: dict[str, object] = field(default_factory=dict)
    png: bytes | None = None
    exit_code: int = 0
    pixels: Pixels | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        """A notebook or a REPL shows what the command would print."""
        return self.text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def at_most(limit: int, lines: list[str], rest: str) -> list[str]:
    """The first lines, and one that says how many more there are."""
    return lines if len(lines) <= limit else [*lines[:limit], f"... and {len(lines) - limit:,} more{rest}"]
