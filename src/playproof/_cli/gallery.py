"""`gallery`."""

from pathlib import Path
from typing import Annotated

import typer

from playproof._cli.output import AsJson, Games, emit, live_progress
from playproof._errors import BadInput

app = typer.Typer()


@app.command()
def gallery(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these games.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the site goes.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="A gallery other than the shipped one.")
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Then verify each archive; with --games, on its game too.")
    ] = False,
    games: Games = None,
    as_run: Annotated[
        bool, typer.Option("--open", help="Write one game to --out as a run folder, to work on it.")
    ] = False,
    add: Annotated[Path | None, typer.Option(metavar="RUN", help="Store a certified run instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Build the site of the shipped runs, with no Lean, game or network."""
    from playproof._gallery import building

    source, ids = source or building.SHIPPED, ids or []
    if add:
        if out or ids or verify or as_run:
            raise BadInput("--add goes only with --from")
        folder = building.add_run(source, add)
        return emit({"folder": folder}, f"Stored in {folder}", as_json=as_json)
    if out is None:
        raise BadInput("say where to write, with --out")
    if as_run:
        if len(ids) != 1 or verify:
            raise BadInput("--open takes one game's id, and no --verify")
        building.open_run(source, ids[0], out)
        return emit({"folder": out}, f"Written. Next: playproof certify {out}", as_json=as_json)
    with live_progress() as progress:
        folders = building.build_site(source, ids, out, progress)
        verified = list(building.verify_site(folders, games, progress)) if verify else []
    index = (out / "index.html").absolute()
    lines = [
        f"{result.summary.game}: {len(result.theorems)} theorems verified, in {result.cpu_seconds:.0f} s of "
        f"Lean's CPU and {result.peak_megabytes:,} MB."
        for result in verified
    ]
    pages = [(folder / "index.html").absolute() for folder in folders]
    found = {"index": index, "pages": pages, "verified": verified}
    return emit(found, "\n".join([*lines, f"The gallery: {index}"]), as_json=as_json)
