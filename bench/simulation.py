"""Sought against each baseline, on simulated people."""

from pathlib import Path
from typing import Any

from bench.programs import print_table, sought

SCENARIOS = ["autoplay", "declarations", "clickbait", "matthew", "lean-back"]
AUTOPLAY_RATES = [0, 0.25, 0.5, 0.75, 1]


def with_interval(measure: dict[str, float], digits: int = 2) -> str:
    return f"{measure['value']:.{digits}f} ± {measure['high'] - measure['value']:.{digits}f}"


def cells(result: Any) -> list[str]:
    utilities = [f"{policy['utility']['value']:.2f}" for policy in result["policies"].values()]
    return [*utilities, with_interval(result["gap"]["closed"])]


def measure(scratch: Path) -> None:
    cases = {name: [name] for name in SCENARIOS}
    steady = ["autoplay", "--with=site.ramp=false"]
    cases |= {f"autoplay at {rate}": [*steady, f"--with=site.autoplay={rate}"] for rate in AUTOPLAY_RATES}
    runs = {name: sought(scratch, "simulate", *arguments) for name, arguments in cases.items()}
    policies = runs["autoplay"].result["policies"]
    print_table(
        "True utility of a visit",
        ["Scenario", *policies, "Gap closed", "Time"],
        [[name, *cells(run.result), f"{run.seconds:.0f} s"] for name, run in runs.items()],
    )

    def trend(rounds: list[dict[str, float]]) -> str:
        first, last = (sum(each["value"] for each in part) / 3 for part in (rounds[:3], rounds[-3:]))
        return f"{first:.2f} → {last:.2f}"

    metrics = ["utility", "watch_time", "plays", "clicks"]
    print_table(
        "autoplay, from the first three rounds to the last three",
        ["Policy", *metrics],
        [[name, *(trend(policy["rounds"][metric]) for metric in metrics)] for name, policy in policies.items()],
    )
    ablations = sought(scratch, "simulate", "autoplay", "--policies=sought", "--ablations").result["policies"]
    print_table(
        "autoplay, with one mechanism off",
        ["Policy", "Change in utility"],
        [[name, with_interval(policy["difference"], 3)] for name, policy in ablations.items() if name != "sought"],
    )
    sizes = ["--with=people=10000", "--with=rounds=50", "--with=seeds=1"]
    large = sought(scratch, "simulate", "autoplay", "--policies=sought", *sizes)
    print(f"\n10,000 people for 50 rounds: {large.seconds:.0f} s and {large.mebibytes:.0f} MiB")
