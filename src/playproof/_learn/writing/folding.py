"""Breaks the long lines of a printed model, so that the printer can write each statement on one."""

import re
import textwrap
from collections.abc import Iterator
from itertools import accumulate, pairwise

WIDTH = 110

_INDENT = "    "
_LOOSEST_FIRST = ("for", "else", "or", "and")
_SHORT_ITEM = 20


def folded(source: str) -> str:
    """The same program. No string in it may hold a bracket or a comma, unless its line is short enough."""
    lines = ((line.lstrip(), line.removesuffix(line.lstrip())) for line in source.split("\n"))
    return "\n".join(piece for text, indent in lines for piece in _pieces(text, indent, is_bracketed=False))


def _pieces(text: str, indent: str, *, is_bracketed: bool) -> Iterator[str]:
    if len(indent + text) <= WIDTH:
        yield indent + text
    elif is_bracketed and (operands := _operands(text)):
        for operand in operands:
            yield from _pieces(operand, indent, is_bracketed=True)
    elif text.startswith("return ") and _operands(text):
        yield f"{indent}return ("
        yield from _pieces(text.removeprefix("return "), indent + _INDENT, is_bracketed=True)
        yield f"{indent})"
    elif span := _widest_brackets(text):
        yield from _pieces(text[: span.start], indent, is_bracketed=False)
        yield from _contents(text[span], indent + _INDENT)
        yield from _pieces(text[span.stop :], indent, is_bracketed=False)
    else:
        yield indent + text


def _contents(text: str, indent: str) -> Iterator[str]:
    """An item a line, or as many as fit if all are short. The rows of a sprite stay under each other."""
    items = [item.removesuffix(",") + "," for item in _cut(text, "(?<=,) ")]
    if len(items) == 1 or len(_cut(text, " (?=for )")) > 1:
        yield from _pieces(text, indent, is_bracketed=True)
    elif max(map(len, items)) <= _SHORT_ITEM and '"' not in text:
        unbreakable = " ".join(item.replace(" ", "\0") for item in items)
        for line in textwrap.wrap(unbreakable, WIDTH - len(indent), break_on_hyphens=False):
            yield indent + line.replace("\0", " ")
    else:
        for item in items:
            yield from _pieces(item, indent, is_bracketed=True)


def _operands(text: str) -> list[str]:
    """Cut before each use of the loosest operator, if there is one."""
    return next((parts for word in _LOOSEST_FIRST if len(parts := _cut(text, f" (?={word} )")) > 1), [])


def _cut(text: str, space: str) -> list[str]:
    """At each space that matches the pattern and lies in no brackets."""
    depths = _depths(text)
    places = [found.start() for found in re.finditer(space, text) if not depths[found.start()]]
    return [text[start + 1 : stop] for start, stop in pairwise([-1, *places, len(text)])]


def _depths(text: str) -> list[int]:
    return list(accumulate((letter in "([") - (letter in ")]") for letter in text))


def _widest_brackets(text: str) -> slice | None:
    """What they hold. Brackets that only hold other brackets, as in `stack((a, b))`, count as one."""
    opened, spans = list[int](), set[tuple[int, int]]()
    for place, letter in enumerate(text):
        if letter in "([":
            opened.append(place + 1)
        elif letter in ")]" and opened:
            spans.add((opened.pop(), place))
    start, stop = max(sorted(spans), key=lambda span: span[1] - span[0], default=(0, 0))
    while (start + 1, stop - 1) in spans:
        start, stop = start + 1, stop - 1
    return slice(start, stop) if start < stop else None
