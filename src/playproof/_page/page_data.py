"""The data that the page's scripts read."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import asdict

from playproof._page.analysis import ModelAnalysis, ModelView
from playproof._page.levels import LevelRow
from playproof._page.pictures import PictureTable, deflated
from playproof._page.positions import ReplayPosition, positions_of
from playproof._record.blank_wins import is_blank_win
from playproof._record.book import Moment
from playproof._record.palette import PALETTE
from playproof._record.steps import Outcome
from playproof._store.claims import Json
from playproof._store.run import Run

_BYTES_WITH_FRAMES = 3 << 20


def page_data(run: Run, analysis: ModelAnalysis | None, levels: Sequence[LevelRow]) -> dict[str, Json]:
    positions, surprises = list(positions_of(run.record)), set(run.book.surprises)
    pictures = copy(analysis.pictures) if analysis else PictureTable()
    views = analysis.views if analysis else [None] * len(positions)
    rows = [_row(*pair, pictures, surprises) for pair in zip(positions, views, strict=True)]
    data = {"palette": PALETTE, "positions": rows, **_pictures_and_frames(positions, pictures)}
    return data | _model_data(analysis, levels) if analysis else data


def _pictures_and_frames(positions: Sequence[ReplayPosition], pictures: PictureTable) -> dict[str, Json]:
    """Animation frames are left out if they would make the page too heavy."""
    more = copy(pictures)
    frames = {at: list(map(more.add, each.frames)) for at, each in enumerate(positions) if each.frames}
    whole = {"pictures": more.packed(), "frames": frames, "framesLeftOut": False}
    if frames and len(str(whole)) > _BYTES_WITH_FRAMES:
        return {"pictures": pictures.packed(), "frames": {}, "framesLeftOut": True}
    return whole


def _model_data(analysis: ModelAnalysis, levels: Sequence[LevelRow]) -> dict[str, Json]:
    playable = analysis.playable
    return {
        "labels": [(label.kind, label.field) for label in analysis.labels],
        "emptied": analysis.emptied,
        "sentences": [(part.name, part.doc) for part in analysis.parts if part.role != "helper"],
        "endings": {part.role: part.name for part in analysis.parts if part.role in ("goal", "loss")},
        "values": deflated(json.dumps(playable.values, separators=(",", ":")).encode()),
        "starts": list(map(asdict, playable.starts)),
        "byTarget": playable.by_target,
        "humans": {level.number: level.human for level in levels},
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
            "blank": int(is_blank_win(step)),
            "surprise": int(Moment(position.play, step.number) in surprises),
        }
    if view:
        row |= {"model": view.pictures, "by": view.explained_by, "state": view.state}
        row |= {"wrong": view.wrong, "reread": int(view.reread)}
    return {"screen": pictures.add(position.screen)} | {key: value for key, value in row.items() if value}
