"""AutoGen AgentChat, as its README sets up a lead with experts: each worker is an AgentTool."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.tools import AgentTool
from autogen_core.models import ModelInfo
from autogen_ext.models.ollama import OllamaChatCompletionClient
from job import Job

ABILITIES = ModelInfo(vision=False, function_calling=True, json_output=True, family="unknown", structured_output=True)


async def ask(job: Job) -> str:
    client = OllamaChatCompletionClient(model=job.model, host=job.url, model_info=ABILITIES)
    first, *others = job.agents
    workers = [
        AssistantAgent(
            agent["id"],
            client,
            description=agent["description"],
            system_message=agent["instructions"],
            tools=list(job.tools_of(agent)),
        )
        for agent in others
    ]
    lead = AssistantAgent(
        first["id"],
        client,
        system_message=first["instructions"],
        tools=[AgentTool(worker, return_value_as_last_message=True) for worker in workers],
        max_tool_iterations=10,
    )
    return (await lead.run(task=job.prompt)).messages[-1].to_text()


def answer(job: Job) -> str:
    return asyncio.run(ask(job))
