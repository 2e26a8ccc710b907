"""The made-up company, and the three look-ups that every framework's workers get."""

import json
from pathlib import Path
from typing import Any, Callable

COMPANY: dict[str, Any] = json.loads(Path(__file__).with_name("company.json").read_text())


def look_up(table: str, kind: str, wanted: object) -> str:
    found = [{kind: key, **row} for key, row in COMPANY[table].items() if key.lower() in str(wanted).lower()]
    if not found:
        raise ValueError(f'There is no {kind} "{wanted}".')
    return "\n".join(map(json.dumps, found))


def find_employee(name: str) -> str:
    """Finds an employee by name."""
    return look_up("employees", "employee", name)


def find_order(number: int) -> str:
    """Finds an order by its number."""
    return look_up("orders", "order", number)


def find_product(name: str) -> str:
    """Finds a product by name."""
    return look_up("products", "product", name)


TOOLS: dict[str, Callable[..., str]] = {tool.__name__: tool for tool in (find_employee, find_order, find_product)}
