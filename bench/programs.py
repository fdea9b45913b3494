"""Running Sought, and reporting on it."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELEASE = Path(__file__).parent.parent / "target" / "release"
# A child's peak memory starts at its parent's, so a small process stands between us and Sought.
WITH_PEAK = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@dataclass
class Run:
    result: Any
    seconds: float
    mebibytes: float


def sought(store: Path, *arguments: str | Path) -> Run:
    command = [RELEASE / "sought", "--json", "--store", store, *arguments]
    done = subprocess.run([sys.executable, "-c", WITH_PEAK, *command], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    result, usage = done.stdout.splitlines()
    seconds, peak = map(float, usage.split())
    return Run(json.loads(result), seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|", flush=True)
