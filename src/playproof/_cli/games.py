"""`games`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playproof._cli.output import AsJson, emit, live_progress
from playproof._cli.playing import ServiceUrl
from playproof._errors import BadInput
from playproof._progress import Progress

if TYPE_CHECKING:
    from playproof._games.game import GameSource
    from playproof._games.remote import Listed

app = typer.Typer()

_TOOLKIT_FOLDER = Path("environment_files")


@app.command()
def games(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="With --download, only these.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--games", metavar="DIR", help="The default is environment_files.")
    ] = None,
    online: Annotated[bool, typer.Option("--online", help="Also list the official service's games.")] = False,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the public games into the folder.")
    ] = False,
    service: ServiceUrl = None,
    as_json: AsJson = False,
) -> None:
    """List the games at hand, or download the public ones."""
    from playproof._games.find import list_games
    from playproof._games.practice import PRACTICE_GAMES

    if (ids and not download) or (service and not (online or download)):
        raise BadInput("ids go with --download, and --service with --online or --download")
    place = folder or _TOOLKIT_FOLDER
    found: list[tuple[str, GameSource | Listed]] = [("practice", game) for game in PRACTICE_GAMES.values()]
    with live_progress() as progress:
        if download:
            _download(service, ids or [], place, progress)
        if folder or place.is_dir():
            found += [(str(place), game) for game in list_games(place)]
        if online:
            from playproof._games.remote import served_games
            from playproof._games.service import Service

            found += [("online", game) for game in served_games(Service(service))]
    width = max(len(game.id) for _, game in found)
    emit(
        {"games": [{"id": game.id, "where": where, "baselines": game.baselines} for where, game in found]},
        "\n".join(f"{game.id:<{width}}  {where}" for where, game in found),
        as_json=as_json,
    )


def _download(url: str | None, ids: list[str], folder: Path, progress: Progress) -> None:
    from playproof._games.download import download, require_toolkit
    from playproof._games.find import list_games
    from playproof._games.remote import served_game, served_games
    from playproof._games.service import Service

    require_toolkit()
    service = Service(url)
    at_hand = {game.id for game in list_games(folder)} if folder.is_dir() else set()
    for game in [served_game(service, name) for name in ids] or served_games(service):
        if game.id not in at_hand:
            progress(f"Downloading {game.id}")
            download(service, game.id, folder)
