"""`Scorecard`: plays on the official service. Nothing else in playproof reaches it unasked."""

from collections.abc import Callable
from types import TracebackType
from typing import Self

from playproof._errors import BadInput
from playproof._games.remote import Card, RemoteSource, served_game, served_games
from playproof._games.service import Service
from playproof._inputs import warn
from playproof._play.session import Session
from playproof._store.claims import Json
from playproof._store.facts import Facts

THINKING_SECONDS = 300.0
"""The longest wait between two actions. The service closes a scorecard after 15 idle minutes."""


class Scorecard:
    """One scorecard, for any number of `play(..., online=scorecard)`. It is opened by the first of them.

    `url` is by default ARC_BASE_URL or the official service, and `key` ARC_API_KEY or an anonymous one.
    """

    def __init__(self, *, url: str | None = None, key: str | None = None, competition: bool = False) -> None:
        self._service, self._competition = Service(url, key), competition
        self._card: Card | None = None
        self._unchecked: list[RemoteSource] = []
        self._closed = False
        if self._service.anonymous:
            warn("ARC_API_KEY is not set, so the scorecard is anonymous")

    def games(self) -> tuple[str, ...]:
        """The ids of the games that the service offers."""
        return tuple(game.id for game in served_games(self._service))

    def close(self) -> dict[str, Json] | None:
        """The final scorecard as the service gives it. None if nothing was played, or it could not be had."""
        self._closed = True
        if self._card is None:
            return None
        try:
            self._card.close()
        except BadInput as error:
            warn(f"the scorecard {self._card.id} could not be closed: {error}")
        while self._unchecked:
            _compared(self._unchecked.pop())
        return self._card.final

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _session(self, name: str, new_session: Callable[..., Session]) -> Session:
        if self._closed:
            raise BadInput("the scorecard is closed")
        listed = served_game(self._service, name)
        if listed.id != name and "-" in name:
            warn(f"{name} is not served, so {listed.id} is played")
        self._card = self._card or Card(self._service, competition=self._competition)
        source = RemoteSource(self._card, listed)
        return new_session(
            source, replayed=False, thinking_seconds=THINKING_SECONDS, final_facts=lambda: self._facts(source)
        )

    def _facts(self, source: RemoteSource) -> Facts:
        """What the service says of an ended play. If it won't say yet, closing compares the counts."""
        counted = _compared(source)
        if counted is None:
            self._unchecked.append(source)
        return Facts(service=self._service.url, scorecard=source.card.id) | (counted or Facts())


class OneGameScorecard(Scorecard):
    """Closes as soon as its play ends, so that it doesn't wait for Lean and can always be read."""

    def _facts(self, source: RemoteSource) -> Facts:
        self.close()
        return super()._facts(source)


def _compared(source: RemoteSource) -> Facts | None:
    if source.game is None or (entry := source.card.entry(source.game.guid)) is None:
        return None
    ours, theirs = source.game.answered, entry["actions"]
    if ours != theirs:
        warn(f"the scorecard counts {theirs:,} actions on {source.id}, and the recording has {ours:,}")
    return Facts(scorecard_actions=theirs, scorecard_agrees=ours == theirs, scorecard_score=entry["score"])
