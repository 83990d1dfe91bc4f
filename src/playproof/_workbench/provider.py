"""Requests to a language model: its settings, retries, prices, and keeping keys out of what comes back."""

import os
import re
import time
import warnings
from contextlib import suppress
from dataclasses import replace

from pydantic_ai import exceptions as failures
from pydantic_ai.direct import model_request_sync
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from playproof._errors import BadInput
from playproof._progress import Progress

ATTEMPTS = 7
FIRST_WAIT_SECONDS = 2.0
REQUEST_SECONDS = 600.0

_LONGEST_WAIT_SECONDS = 120.0
_ANTHROPIC_REPLY_TOKENS = 32_000  # That API wants a figure, and a whole model must fit in it.
_BYTES_A_TOKEN = 3
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SHORTEST_SECRET = 8
_LONGEST_ERROR = 400
_FINAL = (failures.ModelRequestRejectedError, failures.ModelQuotaExceededError)


class Unanswered(BadInput):
    """The provider gave no answer, and waiting longer would not help."""


class Rejected(Unanswered):
    """The provider will not take this conversation. It may take a shorter one."""


class OutOfTime(Unanswered):
    """The play's time ran out before an answer came."""


class Provider:
    """Uses pydantic-ai's direct requests. Its agents would also look for new versions over the network."""

    def __init__(self, llm: str | Model, progress: Progress) -> None:
        try:
            self.model = infer_model(llm)
        except (failures.UserError, ImportError, ValueError) as error:
            raise BadInput(f"cannot use the language model {llm!r:.100}: {_said(error)}") from None
        self.name = f"{self.model.system}:{self.model.model_name}"
        self._progress = progress

    @property
    def is_priced(self) -> bool:
        usage = RequestUsage(input_tokens=1)
        sample = ModelResponse(
            [], usage=usage, model_name=self.model.model_name, provider_name=self.model.system
        )
        return self._priced(sample).usage.cost is not None

    def ask(
        self, messages: list[ModelMessage], tools: list[ToolDefinition], deadline: float
    ) -> ModelResponse:
        """Rate limits, time-outs and broken answers are retried, each time after twice the wait."""
        attempt = 0
        while True:
            attempt += 1
            try:
                return self._cleaned(self._request(messages, tools, deadline), messages)
            except failures.ContentFilterError:
                return ModelResponse([], finish_reason="content_filter")
            except (failures.AgentRunError, failures.UserError) as error:
                status = getattr(error, "status_code", 500)
                if isinstance(error, (*_FINAL, failures.UserError)) or (
                    status < 500 and status not in (408, 409, 429)
                ):
                    kind = Rejected if status in (400, 413, 422) else Unanswered
                    raise kind(f"{self.name} turned the request down: {_said(error)}") from None
                if attempt >= ATTEMPTS:
                    raise Unanswered(f"{self.name} failed {attempt} times in a row: {_said(error)}") from None
                wait = max(FIRST_WAIT_SECONDS * 2 ** (attempt - 1), getattr(error, "retry_after", None) or 0)
                wait = min(wait, _LONGEST_WAIT_SECONDS)
                if time.monotonic() + wait >= deadline:
                    raise OutOfTime from None
                self._progress(f"Trying again in {wait:g} s: {_said(error)}")
                time.sleep(wait)

    def _request(
        self, messages: list[ModelMessage], tools: list[ToolDefinition], deadline: float
    ) -> ModelResponse:
        seconds = max(0.01, min(REQUEST_SECONDS, deadline - time.monotonic()))
        settings = ModelSettings(cache=True, thinking=True, max_retries=0, request_timeout=seconds)
        if self.model.system == "anthropic":
            settings["max_tokens"] = _ANTHROPIC_REPLY_TOKENS
        # Caching and reasoning are asked of every model, and those that lack them need not say so.
        with warnings.catch_warnings(action="ignore"):
            parameters = ModelRequestParameters(function_tools=tools)
            return model_request_sync(
                self.model, messages, model_settings=settings, model_request_parameters=parameters
            )

    def _cleaned(self, response: ModelResponse, asked: list[ModelMessage]) -> ModelResponse:
        if not response.usage.total_tokens:  # Some local servers count nothing, and the caps must still bite.
            usage = RequestUsage(input_tokens=_estimate(asked), output_tokens=_estimate([response]))
            response = replace(response, usage=usage)
        text = ModelMessagesTypeAdapter.dump_json(
            [replace(self._priced(response), provider_url=None)]
        ).decode()
        (cleaned,) = ModelMessagesTypeAdapter.validate_json(_scrubbed(text))
        assert isinstance(cleaned, ModelResponse)
        return cleaned

    def _priced(self, response: ModelResponse) -> ModelResponse:
        """By the name that the provider gave the model, or else by the one that we asked for."""
        for name in (response.model_name, self.model.model_name):
            if response.usage.cost is None:
                with suppress(LookupError, ValueError):
                    cost = replace(response, model_name=name).cost().total_price
                    response = replace(response, usage=replace(response.usage, cost=cost))
        return response


def _estimate(messages: list[ModelMessage]) -> int:
    return len(ModelMessagesTypeAdapter.dump_json(messages)) // _BYTES_A_TOKEN


def _said(error: Exception) -> str:
    text = re.sub(r"(?<=://)[^/\s@]+@", "", _scrubbed(str(error)))
    return " ".join(text.split())[:_LONGEST_ERROR]


def _scrubbed(text: str) -> str:
    """A provider may echo a key, as in an error that says it is wrong."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET:
            text = text.replace(value, f"[{name}]")
    return text
