from hermes_agent.skills import Skill


class WriteCode(Skill):
    name = "write_code"
    description = "Writes a short Python example on a topic."

    async def execute(self, topic: str, background: str = "") -> str:
        return await self.agent.llm.invoke(f"{background}\n\nWrite a short Python example of: {topic}")
