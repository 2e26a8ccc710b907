"""Serves the runner's requests, one at a time."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import logging
import os
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from hermes_agent.skills import Skill

from .agent import Agent
from .channel import Channel, Json, MusterError, call_open, to_json
from .loader import imported_files, load_skills
from .schema import arguments_for, schema_of


class LogHandler(logging.Handler):
    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self._channel = channel

    def emit(self, record: logging.LogRecord) -> None:
        levels = {logging.ERROR: "error", logging.WARNING: "warn", logging.INFO: "info"}
        level = next((name for least, name in levels.items() if record.levelno >= least), "debug")
        try:
            self._channel.send({"type": "log", "level": level, "text": self.format(record)})
        except Exception:
            self.handleError(record)


def problem_of(error: BaseException) -> Json:
    if isinstance(error, MusterError):
        return error.problem
    message = f"{type(error).__name__}: {error}"[:10_000]
    problem = {"code": "skill_failed", "message": message, "retryable": False}
    if isinstance(error, ModuleNotFoundError):
        problem["message"] += "."
        problem["hint"] = f"Install it for {sys.executable}, or set MUSTER_PYTHON to a Python that has it."
    return problem


def traceback_of(error: BaseException) -> str:
    """The last frames of the skill's own code, without those of this host and of Python's import system."""
    report = traceback.TracebackException.from_exception(error)
    ours = (str(Path(__file__).parent), "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)][-5:]
    return "".join(report.format()).rstrip()


def end_printed_line() -> None:
    """The runner logs whole lines, and would keep an unfinished one until the next call."""
    with contextlib.suppress(OSError):
        os.write(2, b"\n")


class Host:
    def __init__(self, channel: Channel, loop: asyncio.AbstractEventLoop) -> None:
        self._channel = channel
        self._loop = loop
        self._classes: dict[str, type[Skill]] = {}
        self._instances: dict[str, Skill] = {}
        self._made_for: list[Any] = []
        self._environment = dict(os.environ)
        self._max_chars = 0
        self._task: asyncio.Task[None] | None = None

    def load(self, message: Json) -> None:
        """Runs before the event loop does, since a module may start one of its own."""
        self._max_chars = message["max_chars"]
        try:
            self._classes = {kind.name: kind for kind in load_skills(Path(message["path"]))}
            self._environment = dict(os.environ)
            self._done([self._describe(kind) for kind in self._classes.values()])
        except BaseException as error:
            self._failed(error)

    def receive(self, message: Json) -> None:
        if message["type"] == "execute":
            self._task = self._loop.create_task(self._serve(message))
        elif message["type"] == "abort" and self._task:
            self._task.cancel()

    @staticmethod
    def _describe(kind: type[Skill]) -> Json:
        description = getattr(kind, "description", kind.__doc__ or "")
        effect = getattr(kind, "effect", None)
        sends_to = getattr(kind, "sends_to", None)
        return {
            "name": kind.name,
            "description": description,
            "parameters": schema_of(kind.execute),
            **({"unasked": True} if effect is None else {"effect": effect}),
            **({} if sends_to is None else {"sends_to": sends_to}),
        }

    async def _serve(self, call: Json) -> None:
        is_open = threading.Event()
        is_open.set()
        call_open.set(is_open)
        try:
            skill = self._instance(call)
            result = skill.execute(**arguments_for(type(skill).execute, call["arguments"]))
            if inspect.isawaitable(result):
                result = await result
            if len(result if isinstance(result, str) else to_json(result)) > self._max_chars:
                text = f"The result of {call['name']} has more than {self._max_chars} characters."
                raise MusterError({"code": "too_large", "message": text, "retryable": False})
            self._done(result)
        except BaseException as error:
            self._failed(error)
        finally:
            is_open.clear()

    def _instance(self, call: Json) -> Skill:
        """A skill keeps its attributes from call to call, as long as it serves the same agent in the same way."""
        os.chdir(call["workspace"])
        made_for = [call["agent_id"], call["workspace"], call["settings"]]
        if made_for != self._made_for:
            self._made_for, self._instances = made_for, {}
            os.environ.clear()
            os.environ.update(self._environment)
            os.environ.update({key: str(value) for key, value in call["settings"].items() if key.isupper()})
        name = call["name"]
        if name not in self._instances:
            self._instances[name] = self._classes[name](Agent(self._channel, call))
        return self._instances[name]

    def _done(self, value: Any) -> None:
        end_printed_line()
        self._channel.send({"type": "done", "value": value, "imports": imported_files()})

    def _failed(self, error: BaseException) -> None:
        end_printed_line()
        if not isinstance(error, (MusterError, asyncio.CancelledError)):
            self._channel.send({"type": "log", "level": "error", "text": traceback_of(error)})
        self._channel.send({"type": "failed", "problem": problem_of(error)})


def main() -> None:
    channel = Channel()
    logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=[LogHandler(channel)])
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    host = Host(channel, loop)
    host.load(channel.receive())

    def receive(message: Json) -> None:
        loop.call_soon_threadsafe(host.receive, message)

    threading.Thread(target=channel.listen, args=[receive], daemon=True).start()
    loop.run_forever()
