"""What a skill sees as `self.agent`."""

from __future__ import annotations

import base64
import logging
from pathlib import Path
from typing import Any

from hermes_agent.collaboration import HIACPMessage, Performative

from .channel import Channel, Json


def _given(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _outgoing(message: HIACPMessage) -> Json:
    """The rest of the envelope is the engine's to fill in: it vouches for the sender and the conversation."""
    return _given(
        receiver_id=message.receiver_id,
        performative=Performative(message.performative),
        content=message.content,
        content_type=message.content_type,
    )


class Collaboration:
    def __init__(self, channel: Channel) -> None:
        self._ask = channel.ask

    async def discover(
        self, capability: str, limit: int | None = None, threshold: float | None = None
    ) -> list[Json]:
        return await self._ask("discover", capability, _given(limit=limit, threshold=threshold))

    async def discover_agent_by_skill(self, skill_name: str) -> str | None:
        """An agent that has exactly this skill. One that is merely similar could not run it."""
        for agent in await self.discover(skill_name):
            if any(capability["name"] == skill_name for capability in agent["capabilities"]):
                return agent["agent_id"]
        return None

    async def send(self, message: HIACPMessage) -> str:
        message.message_id = await self._ask("send", _outgoing(message))
        return message.message_id

    async def send_and_wait(self, message: HIACPMessage, timeout: float | None = None) -> HIACPMessage | None:
        fields = await self._ask("sendAndWait", _outgoing(message), timeout)
        if fields is None:
            return None
        reply = HIACPMessage(**fields)
        message.message_id = reply.in_reply_to or message.message_id
        message.conversation_id = reply.conversation_id
        return reply

    async def run(self, agent: str, payload: Any, timeout: float | None = None) -> Any:
        return await self._ask("run", agent, payload, timeout)

    async def run_skill(
        self, agent: str, skill: str, parameters: Json | None = None, timeout: float | None = None
    ) -> Any:
        return await self._ask("runSkill", agent, skill, parameters, timeout)

    async def check(self, request_id: str) -> Json:
        return await self._ask("check", request_id)

    async def handoff(self, agent: str, payload: Any = None) -> None:
        await self._ask("handoff", agent, payload)

    async def broadcast(self, topic: str, payload: Any) -> list[str]:
        return await self._ask("broadcast", topic, payload)

    async def helpers(self, tasks: list[Json]) -> list[Json]:
        return await self._ask("helpers", tasks)

    async def vote(self, question: str, options: list[str], **rules: Any) -> Json:
        return await self._ask("vote", _given(question=question, options=options, **rules))

    async def read_notes(self) -> dict[str, str]:
        return await self._ask("readNotes")

    async def write_note(self, key: str, text: str) -> None:
        await self._ask("writeNote", key, text)

    async def ask_user(self, question: str, options: list[str] | None = None) -> str:
        return await self._ask("askUser", question, options)


class Model:
    def __init__(self, channel: Channel) -> None:
        self._ask = channel.ask

    async def invoke(self, prompt: str) -> str:
        return await self._ask("model", prompt)


class Files:
    """The workspace's files, as the built-in skills use them."""

    def __init__(self, channel: Channel) -> None:
        self._ask = channel.ask

    async def list(self, path: str | Path = ".", pattern: str | None = None) -> Json:
        return await self._ask("list", path, pattern)

    async def read(self, path: str | Path) -> str:
        return (await self._ask("read", path))["text"]

    async def read_bytes(self, path: str | Path) -> bytes:
        return base64.b64decode((await self._ask("readBytes", path))["base64"])

    async def write(self, path: str | Path, text: str) -> Json:
        return await self._ask("write", path, text)

    async def edit(self, path: str | Path, old_text: str, new_text: str) -> Json:
        return await self._ask("edit", path, old_text, new_text)


class Agent:
    def __init__(self, channel: Channel, call: Json) -> None:
        self._ask = channel.ask
        self.agent_id: str = call["agent_id"]
        self.name = self.agent_id
        self.settings: Json = call["settings"]
        self.workspace = Path(call["workspace"])
        self.logger = logging.getLogger(f"agent.{self.agent_id}")
        self.logger.setLevel(logging.DEBUG)
        self.files = Files(channel)
        self.llm = Model(channel)
        self.collaboration = self.collaborate = Collaboration(channel)

    async def attach(self, path: str | Path) -> Json:
        return await self._ask("attach", path)
