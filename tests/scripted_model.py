"""An OpenAI-compatible server on loopback that says what it is told to.

with ScriptedModel("The cap rates differ.") as model:
    settings = Settings(llm_base_url=model.url, llm_model="scripted")
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PIECE_CHARACTERS = 5


def event(finish_reason=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n"


@dataclass
class ScriptedModel:
    """The fields may be changed between requests."""

    reply: str = ""
    """The answer, or the error's message when the status is not 200."""
    status: int = 200
    cut: bool = False
    """End the stream with no finish reason."""
    finish_reason: str = "stop"
    hang: bool = False
    """After the reply, say nothing until the client hangs up, then set `hung_up`."""
    body: str | None = None
    """Send exactly this instead of a well-formed stream."""
    refuses_max_tokens: bool = False

    requests: list[dict] = field(default_factory=list)
    headers: list[dict] = field(default_factory=list)
    hung_up: threading.Event = field(default_factory=threading.Event)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def events(self):
        if self.body is not None:
            yield self.body
            return
        yield event(role="assistant")
        for start in range(0, len(self.reply), PIECE_CHARACTERS):
            yield event(content=self.reply[start : start + PIECE_CHARACTERS])
        if not (self.cut or self.hang):
            yield event(self.finish_reason)
            yield "data: [DONE]\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        script = self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script.requests.append(request)
        script.headers.append(dict(self.headers))
        if self.path != "/v1/chat/completions":
            self._refuse(404, "No such path.")
        elif script.refuses_max_tokens and "max_tokens" in request:
            self._refuse(400, "Use 'max_completion_tokens' instead of 'max_tokens'.")
        elif script.status != 200:
            self._refuse(script.status, script.reply or "Scripted failure.")
        else:
            self._send(200, "text/event-stream", script.events(), script.hang)

    def _refuse(self, status, message):
        self._send(status, "application/json", [json.dumps({"error": {"message": message}})])

    def _send(self, status, content_type, parts, hang=False):
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            for part in parts:
                self.wfile.write(part.encode())
            if hang and not self.rfile.read(1):
                self.server.script.hung_up.set()
        except ConnectionError:
            self.server.script.hung_up.set()

    def log_message(self, *_):
        """Keep the test output clean."""
