"""The data that the page's player reads."""

from collections.abc import Sequence
from copy import deepcopy

from playproof._page.album import Album
from playproof._page.stops import Stop
from playproof._page.study import Study, View
from playproof._record.book import Book, Moment
from playproof._record.screens import PALETTE
from playproof._record.steps import Outcome
from playproof._store.claims import Json

_BYTES_WITH_FRAMES = 3 << 20


def tape_of(stops: Sequence[Stop], book: Book, study: Study | None) -> dict[str, Json]:
    """Animation frames are left out, and `framesLeftOut` is set, if they would make the page too heavy."""
    album = deepcopy(study.album) if study else Album()
    surprises, views = set(book.surprises), study.views if study else [None] * len(stops)
    rows = [_row(stop, view, album, surprises) for stop, view in zip(stops, views, strict=True)]
    packed, left_out = album.packed(), False
    frames = {index: list(map(album.add, stop.frames)) for index, stop in enumerate(stops) if stop.frames}
    if frames:
        fuller = album.packed()
        left_out = sum(map(len, fuller.values())) + len(str(frames)) > _BYTES_WITH_FRAMES
        packed, frames = (packed, {}) if left_out else (fuller, frames)
    named = (part for part in study.parts if part.role != "helper") if study else ()
    return {
        "palette": PALETTE,
        "album": packed,
        "stops": rows,
        "frames": frames,
        "framesLeftOut": left_out,
        "labels": [(label.kind, label.field) for label in study.labels] if study else [],
        "sentences": [(part.name, part.doc) for part in named],
    }


def _row(stop: Stop, view: View | None, album: Album, surprises: set[Moment]) -> dict[str, Json]:
    """What is false or empty is left out."""
    row: dict[str, Json] = {"play": stop.play, "level": stop.level, "winning": int(stop.winning)}
    if step := stop.step:
        row |= {
            "step": step.number,
            "action": step.action,
            "outcome": step.outcome != Outcome.PLAYING and step.outcome,
            "surprise": int(Moment(stop.play, step.number) in surprises),
        }
    if view:
        row |= {"model": view[:3], "by": view.explained_by, "wrong": view.wrong}
    return {"screen": album.add(stop.screen)} | {key: value for key, value in row.items() if value}
