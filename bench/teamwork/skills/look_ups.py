"""The company's look-ups, as Muster skills."""

import sys
from pathlib import Path

from hermes_agent.skills import Skill

sys.path.append(str(Path(__file__).resolve().parent.parent))
import company  # noqa: E402


class FindEmployee(Skill):
    name = "find_employee"
    description = company.find_employee.__doc__

    async def execute(self, name: str) -> str:
        return company.find_employee(name)


class FindOrder(Skill):
    name = "find_order"
    description = company.find_order.__doc__

    async def execute(self, number: int) -> str:
        return company.find_order(number)


class FindProduct(Skill):
    name = "find_product"
    description = company.find_product.__doc__

    async def execute(self, name: str) -> str:
        return company.find_product(name)
