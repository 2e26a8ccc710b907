"""CrewAI, as its docs set up a lead with workers: a hierarchical crew with a manager agent."""

import os

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", OTEL_SDK_DISABLED="true", CREWAI_TRACING_ENABLED="false")

from crewai import LLM, Agent, Crew, Process, Task  # noqa: E402
from crewai.tools import tool  # noqa: E402
from job import Job, Json  # noqa: E402


def answer(job: Job) -> str:
    llm = LLM(model=f"ollama/{job.model}", base_url=job.url)

    def agent(spec: Json, **more: object) -> Agent:
        return Agent(role=spec["name"], goal=spec["description"], backstory=spec["instructions"], llm=llm, **more)

    lead, *workers = job.agents
    crew = Crew(
        agents=[agent(worker, tools=[tool(function) for function in job.tools_of(worker)]) for worker in workers],
        tasks=[Task(description=job.prompt, expected_output="A short answer.")],
        manager_agent=agent(lead, allow_delegation=True),
        process=Process.hierarchical,
    )
    return crew.kickoff().raw
