"""All that the page needs from running a model. `analyse` runs in the model's worker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from playproof._check import Report, Wrong, check
from playproof._child import watchdog
from playproof._language.model import Model, load
from playproof._language.types import Fields
from playproof._page.declarations import Declaration, declarations_of, explaining
from playproof._page.objects import Labeller, PixelLabel
from playproof._page.pictures import PictureTable, pixels_of
from playproof._prove.game_file import GameFile, generate
from playproof._record.steps import Record
from playproof._store.claims import Claims


class ModelView(NamedTuple):
    """One position as the model has it. The first three are pictures in the pictures."""

    drawing: int
    boxes: int
    fields: int
    explained_by: tuple[str, ...]
    wrong: str


@dataclass(frozen=True)
class ModelAnalysis:
    """`views` has one item for each position. `first_wrong` says, by level, where the model first fails."""

    doc: str
    parts: tuple[Declaration, ...]
    views: tuple[ModelView, ...]
    labels: tuple[PixelLabel, ...]
    pictures: PictureTable
    first_wrong: dict[int, Wrong]


def analyse(source: str, record: Record, claims: Claims | None) -> tuple[ModelAnalysis, GameFile | None]:
    model = load(source)
    file = generate(source, record, claims) if claims else None
    report = _report(model, record, file)
    pictures, labeller = PictureTable(), Labeller(model)
    shown: dict[tuple[int, Fields], tuple[int, int, int]] = {}
    views = []
    for board, state, names, wrong in _moments(model, report):
        key = id(board), state  # The report keeps every board alive, and boards are slow to hash.
        if key not in shown:
            with watchdog():
                drawn = model.draw(board, state)
                boxes, fields = labeller.maps(board, state, drawn)
            shown[key] = pictures.add(pixels_of(drawn)), pictures.add(boxes), pictures.add(fields)
        views.append(ModelView(*shown[key], names, wrong.cause if wrong else ""))
    wrongs = {visit.number: wrong for visit in reversed(report.visits) if (wrong := visit.first_wrong)}
    parts = declarations_of(model.program, report, claims.levels if claims else ())
    return ModelAnalysis(model.program.doc, parts, tuple(views), labeller.labels, pictures, wrongs), file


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
