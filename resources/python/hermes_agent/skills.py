"""The base class of a skill."""

from __future__ import annotations

from typing import Any, Literal


class Skill:
    """Set `name` and `description`, and write `execute`. Its annotated parameters are the skill's schema."""

    name: str
    description: str
    #: With any but "read", a call waits for approval. A skill that sets none runs unasked.
    effect: Literal["read", "idempotent", "write"]

    def __init__(self, agent: Any = None) -> None:
        self.agent = agent

    async def execute(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no execute method.")
