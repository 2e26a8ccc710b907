from hermes_agent.skills import Skill


class Letters(Skill):
    """The skill goes by its attribute, not by this file's name."""

    name = "count_letters"
    description = "Counts the letters in a text."

    async def execute(self, text: str) -> int:
        return sum(char.isalpha() for char in text)
