"""Requests to the official service: the key, cookies, the rate limit, and what may safely be sent twice."""

import json
import os
import re
import shlex
import socket
import ssl
import threading
import time
from collections import deque
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPRedirectHandler, Request, build_opener

from playproof._errors import BadInput
from playproof._record.limits import MAX_LINE_BYTES

OFFICIAL_URL = "https://three.arcprize.org"
REQUESTS_PER_MINUTE = 590  # The service allows 600.
ANSWER_SECONDS = 30.0
PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0)

_MINUTE = 60.0
_REQUEST_TIMEOUT, _TOO_MANY_REQUESTS = 408, 429
_GAME_NOT_FOUND = re.compile(r"\bgame\b.*\bnot found\b", re.IGNORECASE)
_NEVER_CONNECTED = (ConnectionRefusedError, socket.gaierror)


class Unanswered(BadInput):
    """A request went out, and nothing says whether it was carried out."""


class Declined(BadInput):
    """The service answered that it would not do it."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def game_was_not_found(said: str) -> bool:
    """A server that has lost sight of a game for a moment says so before it acts."""
    return bool(_GAME_NOT_FOUND.search(said))


class _NotTaken(BadInput):
    """The request certainly had no effect, so it may be sent again."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = min(pause, _MINUTE)


class _StayPut(HTTPRedirectHandler):
    """A redirect would take the key elsewhere."""

    def redirect_request(self, *_: object) -> None:
        return None


class Service:
    """`url` and `key` default to ARC_BASE_URL and ARC_API_KEY. With no key, an anonymous one is asked for."""

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        self.url = _checked(url or os.environ.get("ARC_BASE_URL") or OFFICIAL_URL)
        self._opener = build_opener(HTTPCookieProcessor(), _StayPut())
        self._sent: deque[float] = deque(maxlen=REQUESTS_PER_MINUTE)
        self._turn = threading.Lock()
        self._reached = False
        self.key = (key or os.environ.get("ARC_API_KEY", "")).strip()
        self.anonymous = not self.key
        if self.anonymous:
            try:
                self.key = str(self.get("games/anonkey")["api_key"])
            except (Declined, KeyError, TypeError) as error:
                if isinstance(error, Declined) and error.status < 400:
                    raise
                raise BadInput(f"{self.url} gives no anonymous key: set ARC_API_KEY") from None
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput("the API key is not printable ASCII")

    def get(self, path: str) -> Any:
        return self._ask(path, None, repeatable=True)

    def post(self, path: str, body: dict[str, object], *, repeatable: bool = False) -> Any:
        """Unless it is `repeatable`, it is sent again only if it certainly had no effect."""
        return self._ask(path, json.dumps(body).encode(), repeatable)

    def _ask(self, path: str, body: bytes | None, repeatable: bool) -> Any:
        pauses = iter(PAUSES)
        while True:
            try:
                return self._once(path, body)
            except (_NotTaken, Unanswered) as error:
                # A service that has never answered is more likely a wrong address than a hiccup.
                pause = next(pauses, None) if self._reached else None
                if pause is None or not (repeatable or isinstance(error, _NotTaken)):
                    raise
                time.sleep(max(pause, error.pause if isinstance(error, _NotTaken) else 0))

    def _once(self, path: str, body: bytes | None) -> Any:
        headers = {"X-API-Key": self.key, "Accept": "application/json", "Content-Type": "application/json"}
        self._wait_for_turn()
        try:
            with self._opener.open(
                Request(f"{self.url}/api/{path}", body, headers), timeout=ANSWER_SECONDS
            ) as reply:
                self._reached = True
                return json.loads(reply.read(MAX_LINE_BYTES))
        except HTTPError as error:
            self._reached = True
            with error:
                raise self._failure(path, error) from None
        except (OSError, HTTPException, ValueError, RecursionError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(error, URLError) and isinstance(
                cause, (*_NEVER_CONNECTED, ssl.SSLCertVerificationError)
            ):
                raise _NotTaken(f"cannot reach {self.url}: {cause}") from None
            raise Unanswered(f"{self.url} gave no usable answer to {path} ({str(cause)[:200]})") from None

    def _failure(self, path: str, error: HTTPError) -> Exception:
        try:
            said = f": {str(json.loads(error.read(1 << 16))['message'])[:200]}"
        except (OSError, HTTPException, ValueError, KeyError, TypeError, RecursionError):
            said = ""
        message = f"{self.url} answered {error.code} to {path}{said}".replace(self.key or "\0", "<key>")
        if 300 <= error.code < 400:
            return Declined(f"{message}. {self._redirection(path, error)}", error.code)
        if error.code == _TOO_MANY_REQUESTS:
            wait = error.headers.get("Retry-After", "")
            return _NotTaken(
                f"{message}; the rate limit did not lift", float(wait) if wait.isdecimal() else 0
            )
        if error.code >= 500 or error.code == _REQUEST_TIMEOUT:
            return Unanswered(message)
        return Declined(message, error.code)

    def _redirection(self, path: str, error: HTTPError) -> str:
        try:
            target = urlsplit(urljoin(error.url, error.headers.get("Location", "")))
        except ValueError:
            return "It redirects to an unreadable address"
        base = f"{target.scheme}://{target.netloc}{target.path.removesuffix(f'/api/{path}').rstrip('/')}"
        moved = target.geturl().replace(self.key or "\0", "<key>")
        return (
            f"It has moved to {moved!r:.200}, and the key is not sent on unasked. "
            f"If you trust that address, give --service {shlex.quote(base[:200])} or set ARC_BASE_URL"
        )

    def _wait_for_turn(self) -> None:
        with self._turn:
            if len(self._sent) == self._sent.maxlen:
                time.sleep(max(0.0, self._sent[0] + _MINUTE - time.monotonic()))
            self._sent.append(time.monotonic())


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and "@" not in parts.netloc
        )
    except ValueError:
        usable = False
    if not usable:
        raise BadInput("the service's address must be http://HOST or https://HOST, with no user name")
    return url.rstrip("/")
