"""Prints the table of docs/small-models.md from results/*.jsonl."""

import math
import random
from statistics import mean

from run import HERE, Json, read_lines

FRAMEWORKS = {"muster": "Muster", "autogen": "AutoGen", "crewai": "CrewAI"}
MEANS = {"model_calls": "Model calls", "prompt_tokens": "Prompt tokens", "output_tokens": "Output tokens", "seconds": "Seconds"}
Z_95 = 1.96
RESAMPLES = 10_000


def share_solved(results: list[Json]) -> str:
    """With Wilson's interval, which holds for small counts."""
    count, solved = len(results), sum(result["solved"] for result in results)
    centre = (solved + Z_95**2 / 2) / (count + Z_95**2)
    half = Z_95 * math.sqrt(solved * (count - solved) / count + Z_95**2 / 4) / (count + Z_95**2)
    return f"{solved} of {count} ({max(0, centre - half):.0%}–{centre + half:.0%})"


def mean_of(results: list[Json], key: str) -> str:
    """With a bootstrap interval over the tasks."""
    values, chance = [result[key] for result in results], random.Random(1)
    means = sorted(mean(chance.choices(values, k=len(values))) for _ in range(RESAMPLES))
    digits = 1 if key == "model_calls" else 0
    low, high = means[RESAMPLES // 40], means[-RESAMPLES // 40]
    return f"{mean(values):,.{digits}f} ({low:,.{digits}f}–{high:,.{digits}f})"


def main() -> None:
    tasks = read_lines(HERE / "tasks.jsonl")
    heads = ["Tasks", "Framework", "Solved", "Invalid calls", "Endless runs", *MEANS.values()]
    rows = [heads, ["---"] * len(heads)]
    for group in sorted({task["set"] for task in tasks}):
        ids = {task["id"] for task in tasks if task["set"] == group}
        for framework, name in FRAMEWORKS.items():
            results = [result for result in read_lines(HERE / "results" / f"{framework}.jsonl") if result["id"] in ids]
            if not results:
                continue
            totals = [str(sum(result[key] for result in results)) for key in ("invalid_calls", "endless")]
            means = [mean_of(results, key) for key in MEANS]
            rows.append([group.capitalize(), name, share_solved(results), *totals, *means])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
