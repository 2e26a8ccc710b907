"""A proxy in front of Ollama that counts and judges every model call in the same way, whoever makes it."""

import json
import threading
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import jsonschema
from company import COMPANY

# The longest task needs three teammates. A run that goes past this is ended, and counts as endless.
MAX_CALLS = 14
COWORKERS = {worker["name"].lower() for worker in COMPANY["workers"]}
Json = dict[str, Any]


@dataclass
class Call:
    request: Json
    text: str
    tool_calls: list[Json]
    prompt_tokens: int
    output_tokens: int
    started: float
    ended: float


def read_call(request: Json, body: bytes, started: float) -> Call:
    """Reads Ollama's own reply, streamed or not, or that of its OpenAI endpoint."""
    chunks = [json.loads(line) for line in body.splitlines()]
    last = chunks[-1]
    if "choices" in last:
        messages = [last["choices"][0]["message"]]
        tokens = last["usage"]["prompt_tokens"], last["usage"]["completion_tokens"]
    else:
        messages = [chunk.get("message", {}) for chunk in chunks]
        tokens = last.get("prompt_eval_count", 0), last.get("eval_count", 0)
    text = "".join(message.get("content") or "" for message in messages)
    calls = [call["function"] for message in messages for call in message.get("tool_calls") or []]
    return Call(request, text, calls, *tokens, started, time.monotonic())


def fits(value: object, schema: Json) -> bool:
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
        jsonschema.validate(parsed, schema)
    except (ValueError, jsonschema.ValidationError):
        return False
    # CrewAI's schema takes any text for a teammate.
    return "coworker" not in parsed or str(parsed["coworker"]).strip().lower() in COWORKERS


def is_invalid(call: Call) -> bool:
    """A reply that breaks its schema, calls a tool or teammate wrongly, leaves a call as text, or is empty."""
    if isinstance(call.request.get("format"), dict):
        return not fits(call.text, call.request["format"])
    if not call.tool_calls:
        return not call.text.strip() or "<tool_call>" in call.text
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in call.request.get("tools") or []}
    return not all(one["name"] in schemas and fits(one["arguments"], schemas[one["name"]]) for one in call.tool_calls)


class Meter(ThreadingHTTPServer):
    def __init__(self, ollama: str) -> None:
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.ollama = ollama
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.endless = False
        self.turn = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self) -> None:
        self.calls, self.endless = [], False


class Forwarder(BaseHTTPRequestHandler):
    server: Meter

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        with self.server.turn:
            status, kind, body = self.forward(sent)
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def forward(self, sent: bytes) -> tuple[int, str, bytes]:
        meter, started, is_chat = self.server, time.monotonic(), "/chat" in self.path
        if is_chat and len(meter.calls) >= MAX_CALLS:
            meter.endless = True
            return 400, "application/json", b'{"error": "This task has used up its model calls."}'
        request = urllib.request.Request(meter.ollama + self.path, sent or None, {"content-type": "application/json"})
        try:
            with urllib.request.urlopen(request) as response:
                kind, body = response.headers["content-type"], response.read()
        except urllib.error.HTTPError as error:
            return error.code, "application/json", error.read()
        if is_chat:
            meter.calls.append(read_call(json.loads(sent), body, started))
        return 200, kind, body

    def log_message(self, format: str, *args: object) -> None:
        pass
