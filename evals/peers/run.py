"""Reads a job from stdin, runs it with the framework that is named, and prints the outcome as its last line."""

import importlib
import json
import sys
import time

from job import Job


def main() -> None:
    framework = importlib.import_module(f"with_{sys.argv[1]}")
    job = Job(**json.load(sys.stdin))
    answer, error, started = None, None, time.monotonic()
    try:
        answer = framework.answer(job)
    except Exception as failure:  # A framework's crash is that job's result.
        error = str(failure)
    print("\n" + json.dumps({"answer": answer, "error": error, "seconds": time.monotonic() - started, "steps": job.steps}))


if __name__ == "__main__":
    main()
