from hermes_agent.collaboration import HIACPMessage, Performative
from hermes_agent.skills import Skill


class JudgeLength(Skill):
    name = "judge_length"
    description = "Has a teammate count the words in a text, and judges its length."

    async def execute(self, task: str) -> str:
        counter = await self.agent.collaboration.discover_agent_by_skill("count_words")
        if counter is None:
            return "Nobody can count words."
        request = HIACPMessage(
            receiver_id=counter,
            performative=Performative.REQUEST,
            content={"skill": "count_words", "parameters": {"text": task}},
        )
        reply = await self.agent.collaboration.send_and_wait(request, timeout=30)
        if reply is None or reply.performative != Performative.INFORM:
            return f"{counter} gave no count."
        return await self.agent.llm.invoke(f"Is {reply.content['result']} words too long for a title?")
