"""AutoGen AgentChat, as its README sets up a lead with experts: each worker is an AgentTool."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.tools import AgentTool
from autogen_core.models import ModelInfo
from autogen_ext.models.ollama import OllamaChatCompletionClient
from company import COMPANY, TOOLS

ABILITIES = ModelInfo(vision=False, function_calling=True, json_output=True, family="unknown", structured_output=True)


async def ask(prompt: str, url: str, model: str) -> str:
    client = OllamaChatCompletionClient(model=model, host=url, model_info=ABILITIES, options={"temperature": 0})
    workers = [
        AssistantAgent(
            worker["id"],
            client,
            description=worker["description"],
            system_message=worker["instructions"],
            tools=[TOOLS[worker["tool"]]],
        )
        for worker in COMPANY["workers"]
    ]
    lead = AssistantAgent(
        "lead",
        client,
        system_message=COMPANY["lead"]["instructions"],
        tools=[AgentTool(worker, return_value_as_last_message=True) for worker in workers],
        max_tool_iterations=10,
    )
    return (await lead.run(task=prompt)).messages[-1].to_text()


def answer(prompt: str, url: str, model: str) -> str:
    return asyncio.run(ask(prompt, url, model))
