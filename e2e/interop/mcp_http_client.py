"""Calls every tool with the official Python client over Streamable HTTP, and prints the results by tool."""

import asyncio
import json
import sys
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main(url: str, token: str, mode: str) -> None:
    seen: dict[str, Any] = {"progress": []}

    async def on_progress(_progress: float, _total: float | None, message: str | None) -> None:
        seen["progress"].append(message)

    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)
    async with http, Client(streamable_http_client(url, http_client=http), mode=mode) as client:

        async def call(tool: str, **arguments: object) -> Any:
            result = await client.call_tool(tool, arguments, progress_callback=on_progress)
            seen[tool] = json.loads(result.content[0].text)
            return seen[tool]

        seen["tools"] = [tool.name for tool in (await client.list_tools()).tools]
        target = (await call("channels_list"))["channels"][0]["target"]
        sent = await call("messages_send", target=f"{target}:new", message=f"Save {mode}.md")
        key = sent["session_key"]
        asked = (await call("events_wait", after_cursor=sent["cursor"], session_key=key))["event"]
        await call("permissions_list_open")
        await call("permissions_respond", id=asked["approval_id"], decision="allow-once")
        await call("team_run", run_id=sent["run_id"])
        await call("events_poll", session_key=key)
        messages = (await call("messages_read", session_key=key))["messages"]
        await call("attachments_fetch", session_key=key, message_id=messages[-1]["id"])
        await call("conversation_get", session_key=key)
        await call("conversations_list", platform=None, search=mode)
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
