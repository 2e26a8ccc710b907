"""HIACP messages."""

from __future__ import annotations

from datetime import datetime, timezone
from enum import Enum
from typing import Any
from uuid import uuid4


class Performative(str, Enum):
    REQUEST = "REQUEST"
    DELEGATE_TASK = "DELEGATE_TASK"
    QUERY_REF = "QUERY_REF"
    INFORM = "INFORM"
    ACCEPT = "ACCEPT"
    REFUSE = "REFUSE"
    FAILURE = "FAILURE"
    CANCEL = "CANCEL"
    CFP = "CFP"
    PROPOSE = "PROPOSE"


class HIACPMessage:
    """Takes any envelope field, and fills in those that are left out. Unknown fields become attributes."""

    def __init__(
        self,
        receiver_id: str,
        performative: Performative | str,
        content: dict[str, Any] | None = None,
        **envelope: Any,
    ) -> None:
        self.protocol_version = "1.0"
        self.message_id = str(uuid4())
        self.conversation_id = str(uuid4())
        self.sender_id: str | None = None
        self.receiver_id = receiver_id
        self.performative = Performative(performative.upper())
        self.content = {} if content is None else content
        self.timestamp = datetime.now(timezone.utc).isoformat()
        self.in_reply_to: str | None = None
        self.reply_by: str | None = None
        self.content_type: str | None = None
        vars(self).update(envelope)

    def to_dict(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if value is not None}
        return {**fields, "performative": Performative(self.performative).value}

    def __repr__(self) -> str:
        return f"HIACPMessage({self.to_dict()})"
