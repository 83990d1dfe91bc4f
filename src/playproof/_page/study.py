"""All that the page needs from running a model. `study` runs in the model's worker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from playproof._check import Report, Wrong, check
from playproof._child import watchdog
from playproof._language.model import Model, load
from playproof._language.types import Fields
from playproof._page.album import Album, pixels_of
from playproof._page.objects import Label, Labeller
from playproof._page.parts import Part, explaining, parts_of
from playproof._prove.game_file import GameFile, generate
from playproof._record.steps import Record
from playproof._store.claims import Claims


class View(NamedTuple):
    """One stop as the model has it. The first three are pictures in the album."""

    drawing: int
    boxes: int
    fields: int
    explained_by: tuple[str, ...]
    wrong: str


@dataclass(frozen=True)
class Study:
    """`views` has one item for each stop. `first_wrong` says, by level, where the model first fails."""

    doc: str
    parts: tuple[Part, ...]
    views: tuple[View, ...]
    labels: tuple[Label, ...]
    album: Album
    first_wrong: dict[int, Wrong]


def study(source: str, record: Record, claims: Claims | None) -> tuple[Study, GameFile | None]:
    model = load(source)
    file = generate(source, record, claims) if claims else None
    report = _report(model, record, file)
    album, labeller = Album(), Labeller(model)
    pictures: dict[tuple[int, Fields], tuple[int, int, int]] = {}
    views = []
    for board, state, names, wrong in _moments(model, report):
        key = id(board), state  # The report keeps every board alive, and boards are slow to hash.
        if key not in pictures:
            with watchdog():
                drawn = model.draw(board, state)
                boxes, fields = labeller.maps(board, state, drawn)
            pictures[key] = album.add(pixels_of(drawn)), album.add(boxes), album.add(fields)
        views.append(View(*pictures[key], names, wrong.cause if wrong else ""))
    wrongs = {visit.number: wrong for visit in reversed(report.visits) if (wrong := visit.first_wrong)}
    parts = parts_of(model.program, report, claims.levels if claims else ())
    return Study(model.program.doc, parts, tuple(views), labeller.labels, album, wrongs), file


def _report(model: Model, record: Record, file: GameFile | None) -> Report:
    """Certified levels are shown from the start states that Lean was given."""
    certified = {(visit.play, visit.number): visit for visit in (file.replayed.visits if file else ())}
    if file and len(certified) == len(list(record.visits())):
        return file.replayed
    report = check(model, record)
    return replace(report, visits=tuple(certified.get((v.play, v.number), v) for v in report.visits))


def _moments(model: Model, report: Report) -> Iterator[tuple[Fields, Fields, tuple[str, ...], Wrong | None]]:
    for visit in report.visits:
        yield visit.level.board, visit.start, (), visit.opening_wrong
        for step in visit.steps:
            yield step.board, step.state, explaining(model.program, step), step.wrong
