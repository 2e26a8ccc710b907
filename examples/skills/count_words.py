from hermes_agent.skills import Skill


class CountWords(Skill):
    name = "count_words"
    description = "Counts the words in a text."

    async def execute(self, text: str, min_length: int = 1) -> int:
        return sum(len(word) >= min_length for word in text.split())
