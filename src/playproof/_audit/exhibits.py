"""What the report page shows of a level. None of it is in the JSON."""

from dataclasses import dataclass

from playproof._audit.findings import Route
from playproof._record.screens import Screen


@dataclass(frozen=True)
class Exhibit:
    """One picture, or a replay of `actions`. `marked` has a byte for each pixel, and picks some out."""

    title: str
    caption: str
    screens: tuple[Screen, ...]
    actions: Route = ()
    marked: bytes | None = None


def differing(one: Screen, other: Screen) -> bytes:
    return bytes(first != second for first, second in zip(one, other))
