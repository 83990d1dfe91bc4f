"""The data that the page's player reads."""

from collections.abc import Sequence
from copy import deepcopy

from playproof._page.analysis import ModelAnalysis, ModelView
from playproof._page.pictures import PictureTable
from playproof._page.positions import ReplayPosition
from playproof._record.book import Book, Moment
from playproof._record.screens import PALETTE
from playproof._record.steps import Outcome
from playproof._store.claims import Json

_BYTES_WITH_FRAMES = 3 << 20


def page_data(
    positions: Sequence[ReplayPosition], book: Book, analysis: ModelAnalysis | None
) -> dict[str, Json]:
    """Animation frames are left out, and `framesLeftOut` is set, if they would make the page too heavy."""
    pictures = deepcopy(analysis.pictures) if analysis else PictureTable()
    surprises, views = set(book.surprises), analysis.views if analysis else [None] * len(positions)
    rows = [
        _row(position, view, pictures, surprises) for position, view in zip(positions, views, strict=True)
    ]
    packed, left_out = pictures.packed(), False
    frames = {
        index: list(map(pictures.add, position.frames))
        for index, position in enumerate(positions)
        if position.frames
    }
    if frames:
        fuller = pictures.packed()
        left_out = sum(map(len, fuller.values())) + len(str(frames)) > _BYTES_WITH_FRAMES
        packed, frames = (packed, {}) if left_out else (fuller, frames)
    named = (part for part in analysis.parts if part.role != "helper") if analysis else ()
    return {
        "palette": PALETTE,
        "pictures": packed,
        "positions": rows,
        "frames": frames,
        "framesLeftOut": left_out,
        "labels": [(label.kind, label.field) for label in analysis.labels] if analysis else [],
        "sentences": [(part.name, part.doc) for part in named],
    }


def _row(
    position: ReplayPosition, view: ModelView | None, pictures: PictureTable, surprises: set[Moment]
) -> dict[str, Json]:
    """What is false or empty is left out."""
    row: dict[str, Json] = {"play": position.play, "level": position.level, "winning": int(position.winning)}
    if step := position.step:
        row |= {
            "step": step.number,
            "action": step.action,
            "outcome": step.outcome != Outcome.PLAYING and step.outcome,
            "surprise": int(Moment(position.play, step.number) in surprises),
        }
    if view:
        row |= {"model": view[:3], "by": view.explained_by, "wrong": view.wrong}
    return {"screen": pictures.add(position.screen)} | {key: value for key, value in row.items() if value}
