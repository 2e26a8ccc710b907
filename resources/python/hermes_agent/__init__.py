"""What Hermes-style skills import."""

from .collaboration import HIACPMessage, Performative
from .skills import Skill

__all__ = ["HIACPMessage", "Performative", "Skill"]
