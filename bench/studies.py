"""What Sought infers from simulated logs, beside the truth."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.programs import RELEASE, print_table, sought

ESTIMATORS = ["ips", "snips", "dm", "dr", "switch_dr"]


def study(name: str, runs: int) -> dict[str, list[Any]]:
    done = subprocess.run([RELEASE / "examples" / "study", name, str(runs)], capture_output=True, check=True)
    cases = defaultdict(list)
    for line in done.stdout.splitlines():
        for case, run in json.loads(line).items():
            cases[case].append(run)
    return cases


def coverage(runs: int) -> None:
    rows = []
    for case, each in (study("estimates", runs) | study("reordering", runs)).items():
        known = [run for run in each if run["result"]["estimates"]["ips"]["value"] is not None]
        truth = np.array([run["truth"] for run in known])
        tables = {name: pd.DataFrame([run["result"]["estimates"][name] for run in known]) for name in ESTIMATORS}
        covered = [f"{np.mean((it.low <= truth) & (truth <= it.high)):.1%}" for it in tables.values()]
        logged = np.mean([run["result"]["logged"]["all"]["value"] for run in known])
        means = [logged, truth.mean(), tables["dr"].value.mean(), (tables["dr"].high - tables["dr"].low).mean() / 2]
        unsupported = np.mean([run["result"]["unsupported"] for run in known])
        rows.append([case, str(len(known)), *(f"{it:.4f}" for it in means), f"{unsupported:.0%}", *covered])
    header = ["Candidate", "Runs", "Logged", "Truth", "DR", "DR's margin", "Unsupported", *ESTIMATORS]
    print_table("How often the 95% interval holds the truth", header, rows)


def interleaving(runs: int) -> None:
    rows = []
    for case, each in study("interleaving", runs).items():
        better = ["rival" if run["truth"][1] > run["truth"][0] else "current" for run in each]
        winners = [run["result"]["winner"] for run in each]
        right = sum(winner == truth for winner, truth in zip(winners, better, strict=True))
        ratio = np.mean([run["truth"][1] / run["truth"][0] for run in each])
        rows.append([case, f"{ratio:.2f}", *map(str, [right, winners.count(None), runs - right - winners.count(None)])])
    print_table("Interleaving", ["Rival", "Its true clicks, as a ratio", "Right", "No verdict", "Wrong"], rows)


def calibration(scratch: Path) -> None:
    for scenario in ["autoplay", "lean-back"]:
        each = study(scenario, 5)["calibration"]
        truth = pd.DataFrame([run["truth"] for run in each]).mean().sort_values(ascending=False)
        classes = [run["result"]["classes"] for run in each]
        weights = pd.DataFrame([{name: it[name]["weight"]["value"] for name in truth.index} for it in classes]).mean()
        print_table(
            f"calibrate in {scenario}: rank correlation {truth.corr(weights, method='spearman'):.2f}",
            ["Class", "True value of its videos", "Weight"],
            [[str(name), f"{value:.2f}", f"{weights[name]:.2f}"] for name, value in truth.items()],
        )
        # The weights come from seed 0, and are tried on others.
        changes = [
            f"--with=configs.calibrated.intentionality.{name}={weight}"
            for name, weight in each[0]["result"]["intentionality"].items()
        ]
        policies = sought(scratch, "simulate", scenario, "--policies=sought", "--seed=10", *changes).result["policies"]
        utility, gain = policies["sought"]["utility"]["value"], policies["calibrated"]["difference"]
        print(
            f"\nAdopting them moves utility from {utility:.3f} by {gain['value']:+.3f} ± {gain['high'] - gain['value']:.3f}"
        )


def measure(scratch: Path) -> None:
    coverage(200)
    interleaving(20)
    calibration(scratch)
