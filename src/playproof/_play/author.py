"""`Author`: all that a session knows of whoever plays."""

from abc import abstractmethod
from typing import NamedTuple, Protocol

from playproof._progress import Progress
from playproof._record.book import Book
from playproof._record.steps import Action, Play, Record
from playproof._store.facts import Facts, Stop, StopCause


class WrittenModel(NamedTuple):
    source: str
    book: Book


class Author(Protocol):
    """Chooses the actions of a play, and may write its model. The defaults are for one that only plays."""

    credit: str = "nobody"
    """Whom the run names as its model's author."""
    given_model: str | None = None
    """The model that it had before the play began."""
    writes_model: bool = False
    status: str = ""
    """What it was doing when it last chose, in a few words."""

    @abstractmethod
    def choose(self, play: Play) -> Action | None:
        """The next action, or None to give up."""

    def why_it_gave_up(self) -> Stop:
        return Stop(StopCause.GAVE_UP, self.status)

    def conclude(self, record: Record, progress: Progress) -> None:
        """The play has ended in good order, and this is all of it."""
        return

    def written_model(self) -> WrittenModel | None:
        """Its model as it stands, even if the play was cut short."""
        return None

    def facts(self) -> Facts:
        return Facts()

    def close(self) -> None:
        """End any process that it started."""
        return
