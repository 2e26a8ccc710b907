"""Lines of JSON to and from the runner, which describes them in host-messages.ts."""

from __future__ import annotations

import asyncio
import dataclasses
import itertools
import json
import os
import threading
from concurrent.futures import Future
from contextvars import ContextVar
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any, Callable
from uuid import UUID

Json = dict[str, Any]

# Set while a call is open. Tasks that a call starts inherit it, and so can tell when their call is over.
call_open: ContextVar[threading.Event | None] = ContextVar("call_open", default=None)


class MusterError(Exception):
    """A refusal or failure that Muster reported. `code` says which."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["message"])
        self.problem = problem
        self.code: str = problem["code"]


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, (set, frozenset)):
        return list(value)
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, (Decimal, UUID, os.PathLike)):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    for method in ("to_dict", "model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"A value of type {type(value).__name__} is not JSON.")


def to_json(value: Any) -> str:
    return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False, separators=(",", ":"))


class Channel:
    """Takes over standard input and output, so that neither a skill nor its subprocesses can reach them."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._writing = threading.Lock()
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Json]] = {}

    def send(self, message: Json) -> None:
        # The first line break ends whatever a start-up file printed.
        line = f"\n{to_json(message)}\n".encode("utf-8", "replace")
        with self._writing:
            self._output.write(line)
            self._output.flush()

    async def ask(self, method: str, *args: Any) -> Any:
        """Calls one of the runner's services, from any thread's event loop."""
        is_open = call_open.get()
        if is_open and not is_open.is_set():
            raise RuntimeError(f"{method} can be used only during a call.")
        number = next(self._ids)
        answer: Future[Json] = Future()
        self._waiting[number] = answer
        self.send({"type": "ask", "id": number, "method": method, "args": args})
        result = await asyncio.wrap_future(answer)
        if not result["ok"]:
            raise MusterError(result["problem"])
        return result.get("value")

    def receive(self) -> Json:
        return json.loads(self._input.readline())

    def listen(self, receive: Callable[[Json], object]) -> None:
        """Blocks, and ends the process when the runner is gone."""
        for line in self._input:
            message = json.loads(line)
            if message["type"] != "answer":
                receive(message)
                continue
            answer = self._waiting.pop(message["id"])
            if answer.set_running_or_notify_cancel():
                answer.set_result(message["result"])
        os._exit(0)
