"""Muster, as docs/small-models.md sets it up, through `muster run`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from company import COMPANY

HERE = Path(__file__).resolve().parent
CLI = HERE.parent.parent / "out" / "main" / "cli.js"


def team_for(url: str, model: str) -> dict[str, object]:
    workers = [
        {**{key: value for key, value in worker.items() if key != "tool"}, "skills": [worker["tool"]], "relay": True}
        for worker in COMPANY["workers"]
    ]
    settings = {"name": model, "base_url": url, "tool_mode": "constrained", "temperature": 0, "context_tokens": 4096}
    return {
        "version": 1,
        "name": "Company",
        "lead": "lead",
        "model": settings,
        "agents": [COMPANY["lead"], *workers],
        "edges": [{"from": "lead", "to": worker["id"], "share_context": True} for worker in workers],
    }


def answer(prompt: str, url: str, model: str) -> str:
    # The team file lies beside `skills/`, which is how a team finds its own skills.
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.NamedTemporaryFile("w", dir=HERE, suffix=".team.json") as team,
    ):
        json.dump(team_for(url, model), team)
        team.flush()
        command = ["node", str(CLI), "run", team.name, prompt, "--json"]
        done = subprocess.run(command, env={**os.environ, "MUSTER_HOME": home}, capture_output=True, text=True)
    result = json.loads(done.stdout)
    if result["status"] != "completed":
        raise RuntimeError(result["error"])
    return str(result["answer"])
