"""CrewAI, as its docs set up a lead with workers: a hierarchical crew with a manager agent."""

import os

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", OTEL_SDK_DISABLED="true", CREWAI_TRACING_ENABLED="false")

from company import COMPANY, TOOLS  # noqa: E402
from crewai import LLM, Agent, Crew, Process, Task  # noqa: E402
from crewai.tools import tool  # noqa: E402


def answer(prompt: str, url: str, model: str) -> str:
    llm = LLM(model=f"ollama/{model}", base_url=url, temperature=0)

    def agent(spec: dict[str, str], **more: object) -> Agent:
        return Agent(role=spec["name"], goal=spec["description"], backstory=spec["instructions"], llm=llm, **more)

    crew = Crew(
        agents=[agent(worker, tools=[tool(TOOLS[worker["tool"]])]) for worker in COMPANY["workers"]],
        tasks=[Task(description=prompt, expected_output="A short answer.")],
        manager_agent=agent(COMPANY["lead"], allow_delegation=True),
        process=Process.hierarchical,
    )
    return crew.kickoff().raw
