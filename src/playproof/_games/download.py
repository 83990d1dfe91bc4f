"""Fetches a public game with the official toolkit, which runs in a child process as it runs the game too."""

import logging
import os
from importlib.util import find_spec
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof._child import Child
from playproof._errors import BadInput
from playproof._games.find import list_games
from playproof._games.local import MEMORY_BYTES
from playproof._games.service import Service
from playproof._installation import missing_extra

_SECONDS = 120


def require_toolkit() -> None:
    if find_spec("arc_agi") is None:
        raise missing_extra("online", "the official toolkit does the downloading")


def download(service: Service, game_id: str, folder: Path) -> None:
    """Into `<id>/<version>` under the folder, whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".download-", dir=folder.absolute()) as name:
        with Child("the toolkit", memory_bytes=MEMORY_BYTES) as child:
            said = child.call(_fetch, service.url, service.key, game_id, name, seconds=_SECONDS)
        if [game.id for game in list_games(Path(name))] != [game_id]:
            raise BadInput(f"the toolkit could not download {game_id}: {said or 'it gave no reason'}")
        fetched = next(Path(name).rglob("metadata.json")).parent
        target = folder / fetched.relative_to(name)
        target.mkdir(parents=True, exist_ok=True)
        for file in sorted(fetched.iterdir(), key=lambda file: file.suffix == ".json"):
            file.replace(target / file.name)


def _fetch(url: str, key: str, game_id: str, folder: str) -> str:
    """The toolkit's first complaint, if it made one."""
    # The toolkit lets these, and a .env where it starts, overrule its arguments, even into competition mode.
    os.environ.update(OPERATION_MODE="normal", ARC_BASE_URL=url, ARC_API_KEY=key)
    os.chdir(folder)
    from arc_agi import Arcade

    logger, heard = logging.Logger("toolkit", logging.WARNING), BufferingHandler(1000)
    logger.addHandler(heard)
    Arcade(arc_api_key=key, arc_base_url=url, environments_dir=folder, logger=logger).make(game_id)
    return heard.buffer[0].getMessage()[:300] if heard.buffer else ""
