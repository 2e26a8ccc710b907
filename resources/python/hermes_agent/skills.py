"""The base class of a skill."""

from __future__ import annotations

from typing import Any, Literal


class Skill:
    """Set `name` and `description`, and write `execute`. Its annotated parameters are the skill's schema."""

    name: str
    description: str
    #: With any but "read", a call waits for approval. A skill that sets none runs unasked.
    effect: Literal["read", "idempotent", "write"]
    #: The host that it sends its arguments to. Once the chat holds private text, a call then needs approval.
    sends_to: str

    def __init__(self, agent: Any = None) -> None:
        self.agent = agent

    async def execute(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no execute method.")
