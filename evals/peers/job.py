"""A lookup job, as the evaluation sends it to every framework."""

import json
import urllib.request
from dataclasses import dataclass, field
from typing import Any, Callable

Json = dict[str, Any]


@dataclass
class Job:
    url: str
    model: str
    services: str
    prompt: str
    agents: list[Json]
    tools: list[Json]
    steps: list[Json] = field(default_factory=list)

    def tools_of(self, agent: Json) -> list[Callable[[str], str]]:
        return [self.function_for(agent, tool) for tool in self.tools if tool["name"] in agent["skills"]]

    def function_for(self, agent: Json, tool: Json) -> Callable[[str], str]:
        def look_up(query: str) -> str:
            call: Json = {"name": tool["name"], "arguments": {"query": query}}
            with urllib.request.urlopen(f"{self.services}/call", json.dumps(call).encode()) as response:
                reply = json.load(response)
            if reply["failed"]:
                raise ValueError(reply["text"])
            self.steps.append({**call, "agent": agent["id"], "result": reply["text"]})
            return str(reply["text"])

        look_up.__name__, look_up.__doc__ = tool["name"], tool["description"]
        return look_up
