"""The questions that a run's next certification must answer."""

from dataclasses import dataclass

from playproof._record.lines import read_file
from playproof._store.claims import Question
from playproof._store.folder import RunFolder, read_claims
from playproof._store.run import from_json, to_json

WAITING = "questions.json"


@dataclass(frozen=True)
class WaitingQuestions:
    """Asked with `--no-proof`, and not yet put before Lean."""

    questions: tuple[Question, ...] = ()


def asked_of(folder: RunFolder) -> tuple[Question, ...]:
    answered = (finding.question for finding in read_claims(folder.path).findings if finding.asked)
    return tuple(dict.fromkeys((*answered, *_waiting(folder))))


def keep_for_later(folder: RunFolder, question: Question) -> None:
    folder.write(WAITING, to_json(WaitingQuestions(tuple(dict.fromkeys((*_waiting(folder), question))))))


def _waiting(folder: RunFolder) -> tuple[Question, ...]:
    file = folder.path / WAITING
    return from_json(WaitingQuestions, read_file(file), str(file)).questions if file.is_file() else ()
