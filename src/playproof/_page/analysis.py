"""All that the page needs from running a model. `analyse` runs in the model's worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from playproof._check import Report, Wrong, check
from playproof._child import watchdog
from playproof._language.model import Model, load
from playproof._language.types import Drawing, Fields
from playproof._page.behaviour import SortedRules, behaviour_of, refutations
from playproof._page.declarations import Declaration, declarations_of, explaining, without_coverage_claims
from playproof._page.objects import EmptiedField, Labeller, PixelLabel
from playproof._page.pictures import PictureTable, pixels_of
from playproof._page.starts import PlayableStart, StateRows, playable_starts, state_rows
from playproof._page.to_javascript import model_script
from playproof._page.values import TableRow, ValueTable
from playproof._plan.moves import ignores_coordinates
from playproof._prove.game_file import GameFile, generate
from playproof._record.steps import Record
from playproof._store.claims import Claims

_DRAWINGS_KEPT = 20_000


class ModelView(NamedTuple):
    """One position as the model has it.

    `pictures` are its drawing and its map of boxes. `reread` says that the check read the state
    from the screen after this step. `state` is what the check went on from, either way.
    """

    pictures: tuple[int, int]
    explained_by: tuple[str, ...]
    wrong: str
    reread: bool
    state: StateRows


@dataclass(frozen=True)
class Agreement:
    """The model against the whole record. The last two are the shares of pixels that it draws."""

    steps: int
    steps_right: int
    pixels: float
    changed_pixels: float


@dataclass(frozen=True)
class PlayableModel:
    """`by_target` says that the rules tell clicks apart only by their target.

    `reveals` says that a board is only what the record showed of it.
    """

    script: str
    values: list[TableRow]
    starts: tuple[PlayableStart, ...]
    by_target: bool
    reveals: bool


@dataclass(frozen=True)
class ModelAnalysis:
    """`views` has one item for each position. `first_wrong` says, by level, where the model first fails."""

    description: str
    parts: tuple[Declaration, ...]
    behaviour: SortedRules
    refuted: dict[str, tuple[int, int]]
    agreement: Agreement
    views: tuple[ModelView, ...]
    labels: tuple[PixelLabel, ...]
    emptied: tuple[EmptiedField, ...]
    pictures: PictureTable
    first_wrong: dict[int, Wrong]
    playable: PlayableModel


def analyse(source: str, record: Record, claims: Claims | None) -> tuple[ModelAnalysis, GameFile | None]:
    model = load(source)
    with _drawing_once(model):
        return _analysis(source, model, record, claims)


@contextmanager
def _drawing_once(model: Model) -> Iterator[None]:
    """The proof, the check and the page each draw every state, and drawing is most of a step's cost."""
    draw, drawings = model.draw, dict[tuple[int, Fields], Drawing]()
    numbers, boards = dict[Fields, int](), dict[int, tuple[Fields, int]]()

    def remembering(board: Fields, state: Fields) -> Drawing:
        if id(board) not in boards:  # Boards are slow to hash. This keeps each alive, so ids stay distinct.
            boards[id(board)] = board, numbers.setdefault(board, len(numbers))
        key = boards[id(board)][1], model.without_history(state)
        drawing = drawings.get(key) or draw(board, state)
        if len(drawings) < _DRAWINGS_KEPT:
            drawings[key] = drawing
        return drawing

    model.draw = remembering
    try:
        yield
    finally:
        model.draw = draw


def _analysis(
    source: str, model: Model, record: Record, claims: Claims | None
) -> tuple[ModelAnalysis, GameFile | None]:
    file = generate(source, record, claims) if claims else None
    program, report, claims = model.program, _report(model, record, file), claims or Claims()
    pictures, labeller, values = PictureTable(), Labeller(program), ValueTable()
    views = tuple(_views(model, report, pictures, labeller, values))
    starts = tuple(playable_starts(values, program, record, report, claims))
    emptied = tuple(labeller.emptied(values))
    analysis = ModelAnalysis(
        description=without_coverage_claims(program.doc),
        parts=declarations_of(program, report, claims.levels),
        behaviour=behaviour_of(model, record, report),
        refuted=refutations(model, record, report),
        agreement=Agreement(
            report.steps, report.steps_right, report.pixels_drawn, report.changed_pixels_drawn
        ),
        views=views,
        labels=labeller.labels,
        emptied=emptied,
        pictures=pictures,
        first_wrong={
            visit.number: wrong for visit in reversed(report.visits) if (wrong := visit.first_wrong)
        },
        playable=PlayableModel(
            model_script(program), values.rows, starts, ignores_coordinates(program), bool(program.reveal)
        ),
    )
    return analysis, file


def _report(model: Model, record: Record, file: GameFile | None) -> Report:
    """Certified levels are shown from the start states that Lean was given."""
    certified = {(visit.play, visit.number): visit for visit in (file.replayed.visits if file else ())}
    if file and len(certified) == len(list(record.visits())):
        return file.replayed
    report = check(model, record)
    return replace(report, visits=tuple(certified.get((v.play, v.number), v) for v in report.visits))


def _views(
    model: Model, report: Report, pictures: PictureTable, labeller: Labeller, values: ValueTable
) -> Iterator[ModelView]:
    def drawn(board: Fields, state: Fields) -> tuple[int, int]:
        with watchdog():
            drawing = model.draw(board, state)
        return pictures.add(pixels_of(drawing)), pictures.add(labeller.boxes(board, state))

    for visit in report.visits:
        cause = visit.opening_wrong.cause if visit.opening_wrong else ""
        rows = state_rows(values, model.program, visit.level, visit.start)
        yield ModelView(drawn(visit.level.board, visit.start), (), cause, False, rows)
        for step in visit.steps:
            yield ModelView(
                pictures=drawn(step.board, step.state),
                explained_by=explaining(model.program, step),
                wrong=step.wrong.cause if step.wrong else "",
                reread=not step.predicted and step.now[1] is not step.state,
                state=state_rows(values, model.program, *step.now),
            )
