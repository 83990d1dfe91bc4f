"""How values and sentences are written in a printed model."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from playproof.model import Box, Grid

COLOUR_NAMES = (
    *("WHITE", "SILVER", "GREY", "SLATE", "CHARCOAL", "BLACK", "MAGENTA", "PINK"),
    *("RED", "BLUE", "CYAN", "YELLOW", "ORANGE", "MAROON", "GREEN", "PURPLE"),
)


def colour(value: int) -> str:
    return COLOUR_NAMES[value]


def word(value: int) -> str:
    return COLOUR_NAMES[value].lower()


def words(values: Iterable[int], conjunction: str = "or") -> str:
    return listed([word(value) for value in values], conjunction)


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def row(items: Iterable[object]) -> str:
    texts = [str(item) for item in items]
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


def colours(values: Iterable[int]) -> str:
    return row(map(colour, values))


def box(value: Box) -> str:
    return f"Box{row(value)}"


def grid(value: Grid) -> str:
    return f"Grid{row(astuple(value))}"


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def stacked(pictures: Iterable[str]) -> str:
    texts = list(pictures)
    return f"stack({row(texts)})" if len(texts) > 1 else "".join(texts) or "NOWHERE"


def replaced(record: str, changes: Iterable[str]) -> str:
    """`changes` are keyword arguments."""
    return f"replace({', '.join([record, *changes])})"


def indented(text: str) -> str:
    return "\n".join(f"    {line}" if line else line for line in text.split("\n"))


def level_fact(name: str, kind: str, values: Sequence[str]) -> tuple[str, str]:
    """A constant's declaration and the expression that reads it: a table only if the levels differ."""
    if len(set(values)) == 1:
        return f"{name}: {kind} = {values[0]}", name
    table = f"{name}_BY_LEVEL"
    return f"{table}: tuple[{kind}, ...] = {row(values)}", f"{table}[min(level, {len(values)}) - 1]"
