from hermes_agent.skills import Skill


class Research(Skill):
    name = "research"
    description = "Explains a topic in three sentences."

    async def execute(self, topic: str) -> str:
        self.agent.logger.info("Researching %s", topic)
        return await self.agent.llm.invoke(f"Explain in three sentences: {topic}")
