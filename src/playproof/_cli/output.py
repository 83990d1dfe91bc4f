"""What commands share: common options, progress on standard error, and results on standard output."""

import dataclasses
import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from playproof._errors import BadInput, PlayproofError
from playproof._grade_text import grade_lines
from playproof._progress import Progress

if TYPE_CHECKING:
    from playproof._store.summary import Summary

AsJson = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, and progress on standard error.")
]
Games = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder in which to look up a game's id.")]
NoProof = Annotated[bool, typer.Option("--no-proof", help="Leave Lean out. `certify RUN` can add it later.")]
Out = Annotated[Path, typer.Option(metavar="RUN", help="A new or empty folder for the run.")]
RecordArgument = Annotated[
    Path, typer.Argument(metavar="RECORD", help="A run folder, an archive or a recording.")
]
RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")]
RecordedGame = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="The game, for its baselines or to rebuild missing frames."),
]

_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def live_progress() -> Iterator[Progress]:
    """One line, rewritten on a terminal. Elsewhere, a new line when the words before a colon change."""
    last = ("", 0.0)

    def show(message: str) -> None:
        nonlocal last
        stage, now = message.split(":")[0], time.monotonic()
        if sys.stderr.isatty():
            from shutil import get_terminal_size

            start = "\n" if last[0] not in ("", stage) else ""
            end = "" if ":" in message else "\n"
            text = plain(message)[: get_terminal_size().columns - 1]
            print(f"{start}\r\x1b[K{text}", end=end, file=sys.stderr, flush=True)
            last = ("" if end else stage, now)
        elif stage != last[0] or now - last[1] > _SECONDS_BETWEEN_LINES:
            print(plain(message), file=sys.stderr, flush=True)
            last = (stage, now)

    try:
        yield show
    except KeyboardInterrupt:
        raise BadInput("interrupted; what was saved stays usable") from None
    finally:
        if sys.stderr.isatty() and last[0]:
            print(file=sys.stderr)


def emit(result: object, text: str, *, as_json: bool) -> None:
    print(json.dumps(jsonable(result)) if as_json else plain(text))


def fail(error: PlayproofError, *, as_json: bool) -> NoReturn:
    print(plain(f"playproof: {error}"), file=sys.stderr)
    if as_json:
        print(json.dumps({"error": str(error), "exit_code": error.exit_code}))
    sys.exit(error.exit_code)


def plain(text: str) -> str:
    """Names and sentences from a game or a model must not drive the terminal."""
    return "".join(letter if letter == "\n" or letter.isprintable() else "?" for letter in text)


def jsonable(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: jsonable(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return jsonable(value._asdict())
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(jsonable, value))
    return str(value) if isinstance(value, Path) else value


def summary_text(summary: "Summary") -> str:
    score = "" if summary.score is None else f", first-play score {summary.score:.2f}"
    lines = [
        f"{summary.game}: {summary.levels_cleared} of {summary.levels} levels cleared "
        f"in {summary.actions:,} actions{score}."
    ]
    if summary.levels_cleared < summary.levels and (stopped := summary.facts.get("stopped")):
        lines.append(f"It stopped because {stopped}.")
    if summary.levels_certified:
        drawn = f"drawing {summary.pixels_drawn:.2%} of pixels"
        drawn += f" and {summary.changed_pixels_drawn:.2%} of changed ones"
        drawn = "pixel-exact" if summary.pixels_drawn == 1 else drawn
        lines.append(f"Lean certified {summary.levels_certified} of them, {drawn}.")
    else:
        lines.append("No level is certified.")
    if summary.levels_cleared or summary.levels_certified:
        lines += grade_lines(summary.grades)
    if any(minimum is not None for minimum in summary.minima):
        minima = ", ".join("?" if minimum is None else str(minimum) for minimum in summary.minima)
        lines.append(f"Fewest actions per level, proved under this model: {minima}.")
    return "\n".join(lines)


def place_lines(out: Path) -> list[str]:
    files = {"archive": out / "archive.zip", "page": out / "index.html"}
    return [f"The {what}: {path.absolute()}" for what, path in files.items() if path.exists()]


def emit_run(summary: "Summary", out: Path, *, as_json: bool) -> None:
    emit(summary, "\n".join([summary_text(summary), *place_lines(out)]), as_json=as_json)
