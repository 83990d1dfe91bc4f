"""The toolkit's own server on 127.0.0.1, behind a front that can lose requests and answers."""

import json
import logging
import threading
from collections import defaultdict, deque
from contextlib import chdir, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from outside_kit import stairs

KEY = "test-key"
NOT_FOUND = (400, {"error": "SERVER_ERROR", "message": "game stairs-v1 not found"})


def _toolkit_app(folder, competition):
    with chdir(folder):  # Importing the toolkit reads any .env in the working folder.
        from arc_agi import Arcade, OperationMode
        from arc_agi.server import create_app

    def routed(response, _key):
        response.set_cookie("route", "this-server")
        return response

    files = {f"{name}-v1": stairs(folder, name=name) for name in ("stairs", "steps")}
    arcade = Arcade(
        arc_api_key=KEY,
        arc_base_url="http://127.0.0.1:9",
        operation_mode=OperationMode.OFFLINE,
        environments_dir=str(folder),
        recordings_dir=str(folder / "recordings"),
        logger=logging.Logger("toolkit", logging.CRITICAL),
    )
    app, _ = create_app(arcade, competition_mode=competition, add_cookie=routed)
    # Only the hosted service has this route.
    app.add_url_rule("/api/games/<name>/source", "source", lambda name: files[name].read_text())
    return app


class _Front(BaseHTTPRequestHandler):
    """A fault is a status to answer with, "request" or "answer" to lose one, or "twice" to double it.

    A pair is a status and its JSON, and a dictionary replaces fields of the real answer.
    """

    def do_GET(self):
        state, path = self.server.state, self.path.removeprefix("/api/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = state.faults[path].popleft() if state.faults[path] else None
        state.asked.append(path)
        if path.startswith("cmd/") and self.headers.get("Cookie") != "route=this-server":
            fault = 400
        if isinstance(fault, int | tuple):
            status, said = fault if isinstance(fault, tuple) else (fault, {})
            headers = [("Retry-After", "0"), ("Location", f"/elsewhere{self.path}")]
            self._answer(status, json.dumps(said).encode(), headers)
            return
        changes, fault = (fault, None) if isinstance(fault, dict) else (None, fault)
        for _ in range({"request": 0, "twice": 2}.get(fault, 1)):
            state.carried_out.append(path)
            client = state.app.test_client(use_cookies=False)
            reply = client.open(self.path, method=self.command, headers=self.headers.items(), data=body)
        if changes:
            reply.data = json.dumps(reply.json | changes)
        if fault not in ("request", "answer"):
            self._answer(reply.status_code, reply.data, [h for h in reply.headers if h[0] == "Set-Cookie"])

    do_POST = do_GET

    def _answer(self, status, body, headers):
        self.send_response(status)
        for header in (*headers, ("Content-Length", len(body))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, *, competition=False):
    folder.mkdir()
    app = _toolkit_app(folder, competition)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Front) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        server.state = SimpleNamespace(url=url, app=app, faults=defaultdict(deque), asked=[], carried_out=[])
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.state
        finally:
            server.shutdown()
