"""Sought beside its peers, on the same input in the same run."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from bench import accuracy, bandit, coat, service, simulation, speed, studies


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    suites = ["speed", "growth", "service", "simulation", "studies", "accuracy", "bandit", "coat"]
    parser.add_argument("suite", nargs="?", choices=suites, help="default: all")
    parser.add_argument("--people", type=int, default=70_000)
    parser.add_argument("--items", type=int, default=20_000)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--log", type=Path, help="time this CSV, with the columns user, item and time")
    options = parser.parse_args()
    size = speed.Size(options.people, options.items, options.events)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.suite in (None, "speed"):
            speed.compare(options.log or size.simulate(scratch), scratch)
        if options.suite in (None, "growth"):
            speed.growth(size, scratch)
        if options.suite in (None, "service"):
            if shutil.which("wrk"):
                service.measure(scratch)
            else:
                print("Service skipped: wrk is not installed.")
        if options.suite in (None, "simulation"):
            simulation.measure(scratch)
        if options.suite in (None, "studies"):
            studies.measure(scratch)
        for suite, run in [("accuracy", accuracy.compare), ("bandit", bandit.compare), ("coat", coat.measure)]:
            if options.suite not in (None, suite):
                continue
            if data := os.environ.get("SOUGHT_DATA"):
                run(Path(data), scratch)
            else:
                print(f"{suite} skipped: SOUGHT_DATA does not name the folder of public data sets.")


main()
