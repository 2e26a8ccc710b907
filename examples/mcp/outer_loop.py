"""The outer test-first loop, as a coding assistant runs it with a Muster team. Needs `pip install mcp`."""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

HERE = Path(__file__).resolve().parent
CLI = HERE.parent.parent / "out" / "main" / "cli.js"
MODULE = "slug.py"

Json = dict[str, Any]


def confirmed(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


class Conversation:
    """A new conversation with a team's lead."""

    def __init__(self, client: Client, approve_all: bool) -> None:
        self.client = client
        self.approve_all = approve_all
        self.key = ""

    async def call(self, tool: str, **arguments: object) -> Json:
        result = await self.client.call_tool(tool, arguments)
        return json.loads(result.content[0].text)

    async def say(self, message: str) -> Json:
        """Sends a message, answers the approvals that it leads to, and gives the event that ends the turn."""
        target = self.key or (await self.call("channels_list"))["channels"][0]["target"] + ":new"
        sent = await self.call("messages_send", target=target, message=message)
        if "error" in sent:
            return {"status": "failed", "content": sent["error"]}
        self.key, cursor = sent["session_key"], sent["cursor"]
        while True:
            event = (await self.call("events_wait", after_cursor=cursor, session_key=self.key))["event"]
            if event is None:
                continue
            cursor = event["cursor"]
            if event["type"] == "approval_requested":
                await self.decide(event)
            elif event["type"] == "message" and event["role"] == "assistant":
                print(f"The lead says: {event['content']}")
                return event

    async def decide(self, approval: Json) -> None:
        preview = approval["preview"]
        print(f"{approval['agent_id']} asks: {preview['title']}\n{preview['body']}")
        allowed = self.approve_all or confirmed("Allow?")
        decision = "allow-once" if allowed else "deny"
        answer = await self.call("permissions_respond", id=approval["approval_id"], decision=decision)
        print(answer.get("error", f"Answered: {decision}"))

    async def module_of(self, event: Json) -> Path | None:
        found = await self.call("attachments_fetch", session_key=self.key, message_id=event["message_id"])
        return next((Path(file["path"]) for file in found["attachments"] if file["name"] == MODULE), None)


def failure_of(module: Path | None) -> str | None:
    """Runs the tests on a copy of the module. It is a model's code, and nothing confines it here."""
    if module is None:
        return f"{MODULE} was not saved."
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(module, folder)
        shutil.copy(HERE / "test_slug.py", folder)
        command = [sys.executable, "-m", "unittest"]
        try:
            tests = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
        except subprocess.TimeoutExpired:
            return "The tests did not end within a minute."
    return tests.stderr if tests.returncode else None


async def main(team: str, rounds: int, approve_all: bool) -> int:
    arguments = [str(CLI), "mcp", "serve", "--team", team]
    server = StdioServerParameters(command="node", args=arguments, env=dict(os.environ))
    spec = (HERE / "spec.md").read_text(encoding="utf-8")
    async with Client(server, client_info=Implementation(name="Outer loop", version="1")) as client:
        lead = Conversation(client, approve_all)
        message = spec
        for number in range(1, rounds + 1):
            ending = await lead.say(message)
            if ending["status"] != "completed":
                print(f"The team did not finish: {ending['content']}")
                return 1
            module = await lead.module_of(ending)
            failure = failure_of(module)
            if failure is None:
                print(f"Round {number}: the tests pass.")
                await lead.say("All tests pass. The work is accepted.")
                print(f"Signed off: {module}")
                return 0
            print(f"Round {number}: the tests fail.")
            message = f"The tests fail. Mend {MODULE}.\n\n```\n{failure}\n```\n\n{spec}"
    print("Not signed off.")
    return 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", default=str(HERE / "coders.team.yaml"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--yes", action="store_true", help="allow every write, and run the code unread")
    options = parser.parse_args()
    sys.exit(asyncio.run(main(options.team, options.rounds, options.yes)))
