"""Runs the tasks with one framework, and adds a line for each to results/FRAMEWORK.jsonl. It skips those done."""

import argparse
import importlib
import json
import re
from pathlib import Path
from typing import Any, Callable

from meter import Meter, is_invalid

HERE = Path(__file__).resolve().parent
Json = dict[str, Any]


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def attempt(task: Json, answer: Callable[[str], str], meter: Meter) -> Json:
    meter.reset()
    text, error = "", None
    try:
        text = answer(task["prompt"])
    except Exception as failure:  # A framework's crash is that task's result.
        error = str(failure)[:200]
    calls = meter.calls
    has_all = all(re.search(rf"\b{wanted}\b", text, re.IGNORECASE) for wanted in task["expect"])
    return {
        "id": task["id"],
        "solved": has_all and not meter.endless,
        "endless": meter.endless,
        "invalid_calls": sum(map(is_invalid, calls)),
        "model_calls": len(calls),
        "prompt_tokens": sum(call.prompt_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
        "seconds": round(calls[-1].ended - calls[0].started, 1) if calls else 0,
        "answer": text,
        "error": error,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=["muster", "crewai", "autogen"])
    parser.add_argument("--model", default="smollm2-tools")
    parser.add_argument("--ollama", default="http://127.0.0.1:11434")
    parser.add_argument("--only", type=int, nargs="+", help="try these tasks and print each model call; record nothing")
    options = parser.parse_args()

    framework = importlib.import_module(f"with_{options.framework}")
    meter = Meter(options.ollama)
    results = HERE / "results" / f"{options.framework}.jsonl"
    results.parent.mkdir(exist_ok=True)
    done = {result["id"] for result in read_lines(results)}
    for task in read_lines(HERE / "tasks.jsonl"):
        if task["id"] not in options.only if options.only else task["id"] in done:
            continue
        result = attempt(task, lambda prompt: framework.answer(prompt, meter.url, options.model), meter)
        print(task["prompt"], json.dumps(result), sep="\n", flush=True)
        if options.only:
            for call in meter.calls:
                print(f"  {call.request['messages'][0]['content'][:16]!r}: {call.text!r} {call.tool_calls or ''}")
        else:
            with results.open("a") as file:
                print(json.dumps(result), file=file)


if __name__ == "__main__":
    main()
