"""The report page: one file, which asks the network for nothing."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from playproof._audit import wording
from playproof._audit.exhibits import Exhibit
from playproof._audit.findings import Audit
from playproof._page.images import png_url
from playproof._record.screens import SIDE, as_grid
from playproof._record.steps import CLICK_ID
from playproof._store.folder import refuse_if_used, write_file

PAGE = "index.html"

_SIGNATURE = '<meta name="generator" content="playproof audit">'
_MOST_FRAMES = 300


def check_folder(out: Path) -> None:
    """An earlier report may be replaced, and nothing else."""
    if not ((out / PAGE).is_file() and _SIGNATURE.encode() in (out / PAGE).read_bytes()):
        refuse_if_used(out)


def write_report(out: Path, result: Audit, exhibits: Sequence[Sequence[Exhibit]]) -> None:
    """`exhibits` has those of each of `result.levels`."""
    environment = Environment(
        loader=PackageLoader("playproof._audit", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"png": png_url, "frames": _frames, "outline": _outline}
    script, style = (
        files("playproof._audit").joinpath("page", name).read_text() for name in ("report.js", "report.css")
    )
    page = environment.get_template("report.html").render(
        result=result,
        shown=list(zip(result.levels, exhibits)),
        wording=wording,
        signature=_SIGNATURE,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_file(out / PAGE, page.encode(errors="replace"))


def _frames(exhibit: Exhibit) -> list[dict[str, object]]:
    """The end of a replay. A fault's last action has no screen, and keeps the one before it."""
    frames: list[dict[str, object]] = []
    total = len(exhibit.actions)
    for count in range(max(0, total - _MOST_FRAMES), total + 1):
        action = exhibit.actions[count - 1] if count else None
        label = f"{count} of {total}: {action}" if action else "The level’s start"
        frames.append(
            {
                "image": png_url(exhibit.screens[min(count, len(exhibit.screens) - 1)]),
                "label": label + " fails" * (count >= len(exhibit.screens)),
                "click": action[1:] if action and action.id == CLICK_ID else None,
            }
        )
    return frames


def _outline(marked: bytes) -> str:
    """An SVG path over the pixels that are not marked."""
    edges = np.diff(as_grid(marked) == 0, axis=1, prepend=False, append=False)
    ends = np.flatnonzero(edges).reshape(-1, 2).tolist()
    return "".join(f"M{a % (SIDE + 1)} {a // (SIDE + 1)}h{b - a}v1h{a - b}z" for a, b in ends)
