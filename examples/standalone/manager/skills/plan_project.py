from hermes_agent.collaboration import HIACPMessage, Performative
from hermes_agent.skills import Skill


class PlanProject(Skill):
    name = "plan_project"
    description = "Has a topic researched, and then a code example written for it."

    async def execute(self, topic: str) -> str:
        summary = await self.use("research", topic=topic)
        code = await self.use("write_code", topic=topic, background=summary)
        return f"{summary}\n\n{code}"

    async def use(self, skill: str, **parameters: str) -> str:
        teammate = await self.agent.collaboration.discover_agent_by_skill(skill)
        if teammate is None:
            raise RuntimeError(f"Nobody has the skill {skill}. Start that agent.")
        request = HIACPMessage(
            receiver_id=teammate,
            performative=Performative.REQUEST,
            content={"skill": skill, "parameters": parameters},
        )
        reply = await self.agent.collaboration.send_and_wait(request, timeout=600)
        if reply is None or reply.performative != Performative.INFORM:
            raise RuntimeError(f"{teammate} gave no result.")
        return str(reply.content["result"])
