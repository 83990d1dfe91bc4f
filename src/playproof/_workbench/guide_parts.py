"""The guide in parts, since agents' clients cut a long result short."""

import re
import textwrap
from collections.abc import Iterator

from playproof._errors import BadInput

_BODY_BYTES = 8_500
_CONTENTS_BYTES = 800
# Where a text may be cut, best first: before a section or a subsection, then after a paragraph or a line.
_CUTS = (r"(?m)^(?=## )", r"(?m)^(?=### )", r"(?<=\n\n)", r"(?<=\n)", r"")
_HEADING = re.compile(r"^## (.*)", re.MULTILINE)


def guide_part(text: str, number: int) -> str:
    """One part, under 10 KB with the list of all the parts that ends it."""
    bodies = split(text)
    if not 1 <= number <= len(bodies):
        raise BadInput(f"the guide has parts 1 to {len(bodies)}")
    onward = f" Read part {number + 1} next." if number < len(bodies) else ""
    contents = textwrap.shorten(_contents(bodies), _CONTENTS_BYTES)
    return f"{bodies[number - 1]}\n[Part {number} of {len(bodies)}.{onward} {contents}]"


def split(text: str) -> list[str]:
    """Parts that join to give the text. A section is cut only if it is too long for a part of its own."""
    bodies = [""]
    for piece in _pieces(text, _CUTS):
        if _fits(bodies[-1] + piece):
            bodies[-1] += piece
        else:
            bodies.append(piece)
    return bodies


def _pieces(text: str, cuts: tuple[str, ...]) -> Iterator[str]:
    if _fits(text):
        yield text
    else:
        for piece in re.split(cuts[0], text):
            yield from _pieces(piece, cuts[1:])


def _fits(text: str) -> bool:
    return len(text.encode()) <= _BODY_BYTES


def _contents(bodies: list[str]) -> str:
    entries, latest = [], ""
    for number, body in enumerate(bodies, 1):
        headings = _HEADING.findall(body)
        continued = [f"{latest}, continued"] if latest and not _HEADING.match(body) else []
        entries.append(f"Part {number}: {'; '.join(continued + headings)}.")
        latest = headings[-1] if headings else latest
    return " ".join(entries)
