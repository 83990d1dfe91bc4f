"""What a tool gives back, whichever front end called it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reply:
    """`text` says everything. `data` and `exit_code` repeat the gist for the command line."""

    text: str
    data: dict[str, object] = field(default_factory=dict)
    png: bytes | None = None
    exit_code: int = 0


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def at_most(limit: int, lines: list[str], rest: str) -> list[str]:
    """The first lines, and one that says how many more there are."""
    return lines if len(lines) <= limit else [*lines[:limit], f"... and {len(lines) - limit:,} more{rest}"]
