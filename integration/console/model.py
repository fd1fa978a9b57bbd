"""Stands in for Ollama, since a real model cannot be made to invent a number, or to wait, on cue."""

import contextlib
import http.server
import json
import threading

MARKUP = "<img src=x onerror=alert()> [here](javascript:alert())"


class ScriptedModel(http.server.ThreadingHTTPServer):
    """Searches once, and then answers, but only while may_answer is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.prompts: list[str] = []
        self.may_answer = threading.Event()
        self.may_answer.set()


class Handler(http.server.BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = {} if self.path == "/api/show" else {"done": True, "done_reason": "stop", "message": self.message(request)}
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    def message(self, request: dict) -> dict:
        if not request.get("format"):
            if request["messages"][-1]["role"] == "tool":
                return {"content": "DONE"}
            return {"tool_calls": [{"function": {"name": "find", "arguments": {"text": "too many"}}}]}
        self.server.prompts.append(request["messages"][-1]["content"])
        self.server.may_answer.wait()
        found = request["format"]["properties"]["observed"]["items"]["properties"]["evidence"]["enum"][0]
        statements = ["13 entries say that there are too many clients", "Checkout was down for 45 minutes"]
        return {"content": json.dumps({"observed": [{"statement": s, "evidence": found} for s in statements], "hypotheses": [MARKUP]})}

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def scripted_model():
    with ScriptedModel() as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.may_answer.set()
            model.shutdown()
