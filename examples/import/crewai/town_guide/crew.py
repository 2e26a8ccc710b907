from crewai import Agent, Crew, Process, Task
from crewai.project import CrewBase, agent, crew, task
from crewai_tools import SerperDevTool

from .tools import TramTimesTool


@CrewBase
class TownGuide:
    @agent
    def scout(self) -> Agent:
        return Agent(config=self.agents_config["scout"], tools=[SerperDevTool()])

    @agent
    def day_planner(self) -> Agent:
        return Agent(config=self.agents_config["planner"], tools=[TramTimesTool()])

    @task
    def find_sights(self) -> Task:
        return Task(config=self.tasks_config["find_sights"])

    @task
    def plan_days(self) -> Task:
        return Task(config=self.tasks_config["plan_days"], agent=self.day_planner())

    @crew
    def crew(self) -> Crew:
        # process=Process.hierarchical would need a manager
        return Crew(agents=self.agents, tasks=self.tasks, process=Process.sequential)
