"""The conversation with a language model, saved a message a line as it happens."""

from pathlib import Path

from pydantic import ValidationError
from pydantic_ai.messages import (
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
)

from playproof._errors import BadInput
from playproof._record.lines import read_file

TRANSCRIPT = "transcript.jsonl"


class Transcript:
    """`context` is what the model sees: all from the last message with a system prompt. Totals cover all."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / TRANSCRIPT
        self.context: list[ModelMessage] = []
        self.requests = self.tokens = self.context_tokens = 0
        self.cost: float | None = None
        data = read_file(self._path) if self._path.is_file() else b""
        *lines, torn = data.split(b"\n")
        self._size = len(data) - len(torn)
        for number, line in enumerate(lines, 1):
            try:
                (message,) = ModelMessagesTypeAdapter.validate_json(b"[" + line + b"]")
            except (ValidationError, ValueError):
                raise BadInput(
                    f"{self._path}, line {number} is damaged; move the file away to go on"
                ) from None
            self._count(message)

    def add(self, message: ModelMessage) -> None:
        line = ModelMessagesTypeAdapter.dump_json([message])[1:-1] + b"\n"
        try:
            with self._path.open("ab") as file:
                file.truncate(self._size)  # A kill may have left half a line.
                file.write(line)
        except OSError as error:
            raise BadInput(f"cannot write to {self._path}: {error.strerror}") from None
        self._size += len(line)
        self._count(message)

    def _count(self, message: ModelMessage) -> None:
        if isinstance(message, ModelRequest) and any(
            isinstance(part, SystemPromptPart) for part in message.parts
        ):
            self.context, self.context_tokens = [], 0
        self.context.append(message)
        if isinstance(message, ModelResponse):
            self.requests += 1
            self.context_tokens = message.usage.total_tokens
            self.tokens += self.context_tokens
            if message.usage.cost is not None:
                self.cost = (self.cost or 0) + float(message.usage.cost)
