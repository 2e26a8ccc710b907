"""Calls a published team with the official A2A SDK, over both bindings, and prints what it saw as JSON."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator

import httpx
from a2a.client import Client, ClientConfig, create_client
from a2a.helpers import get_artifact_text, get_message_text, new_text_message
from a2a.types import CancelTaskRequest, GetTaskRequest, ListTasksRequest, Role, SendMessageRequest, StreamResponse, TaskState


def send(client: Client, text: str, task_id: str | None = None) -> AsyncIterator[StreamResponse]:
    return client.send_message(SendMessageRequest(message=new_text_message(text, task_id=task_id, role=Role.ROLE_USER)))


async def visit(url: str, key: str, binding: str) -> dict[str, object]:
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False) as http:
        config = {"httpx_client": http, "supported_protocol_bindings": [binding]}
        client = await create_client(url, ClientConfig(**config))
        blocking = await create_client(f"{url}/agents/notary", ClientConfig(streaming=False, **config))

        asked = [event async for event in send(client, "ask")]
        answered = [event async for event in send(client, "Oslo", asked[0].task.id)]
        chunks = [event.artifact_update.artifact for event in answered if event.HasField("artifact_update")]

        hanging: list[StreamResponse] = []
        async for event in send(client, "hang"):
            hanging.append(event)
            if event.HasField("artifact_update"):
                cancelled = await client.cancel_task(CancelTaskRequest(id=hanging[0].task.id))

        [whole] = [event.task async for event in send(blocking, "stamp")]
        stored = await client.get_task(GetTaskRequest(id=asked[0].task.id))
        return {
            "question": get_message_text(asked[-1].status_update.status.message),
            "answer": "".join(get_artifact_text(chunk) for chunk in chunks),
            "history": [get_message_text(message) for message in stored.history],
            "streamed": get_artifact_text(hanging[1].artifact_update.artifact),
            "states": [
                TaskState.Name(status.state)
                for status in (asked[-1].status_update.status, stored.status, cancelled.status, hanging[-1].status_update.status)
            ],
            "public": get_artifact_text(whole.artifacts[0]),
            "listed": (await client.list_tasks(ListTasksRequest(context_id=stored.context_id))).total_size,
        }


async def main(url: str, key: str) -> None:
    print(json.dumps(await asyncio.gather(*(visit(url, key, binding) for binding in ("JSONRPC", "HTTP+JSON")))))


asyncio.run(main(*sys.argv[1:]))
