"""Time and memory. Each time is the best of three turns, taken in alternation with the peer's."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import faiss
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bench.peers import Interactions, load_into_duckdb
from bench.programs import RELEASE, Run, print_table, seconds_of, sought

FACTORS, REGULARISATION, CONFIDENCE, ITERATIONS = 64, 50.0, 8.0, 8
TURNS = 3


@dataclass
class Size:
    people: int
    items: int
    events: int

    def simulate(self, scratch: Path) -> Path:
        log = scratch / "simulated.csv"
        with log.open("w") as out:
            sizes = map(str, (self.people, self.items, self.events))
            subprocess.run([RELEASE / "examples" / "log", *sizes], stdout=out, check=True)
        return log


def fresh_import(store: Path, log: Path) -> Run:
    shutil.rmtree(store, ignore_errors=True)
    # So that earlier writes are not charged to this one.
    os.sync()
    return sought(store, "import", "events", log)


def kernels(pairs: Path) -> list[float]:
    """Seconds for one ALS iteration, and for everyone's top 10."""
    settings = map(str, (FACTORS, REGULARISATION, CONFIDENCE, ITERATIONS))
    output = subprocess.check_output([RELEASE / "examples" / "kernels", pairs, *settings], text=True)
    return [float(seconds) for seconds in output.split()]


def compare(log: Path, scratch: Path) -> None:
    store, pairs, lists = scratch / "store", scratch / "pairs", scratch / "lists.csv"
    events = pd.read_csv(log, usecols=["user", "item"], engine="pyarrow")
    taken = Interactions(events)
    np.column_stack(taken.matrix.nonzero()).astype(np.uint32).tofile(pairs)
    model = taken.fit(FACTORS, REGULARISATION, CONFIDENCE, ITERATIONS)
    index = faiss.IndexFlatIP(FACTORS)
    index.add(model.item_factors)

    def implicit_iteration() -> float:
        # The difference leaves out what `fit` does before its first iteration.
        fits = [seconds_of(partial(taken.fit, FACTORS, REGULARISATION, CONFIDENCE, n)) for n in (0, 3)]
        return (fits[1] - fits[0]) / 3

    def implicit_lists() -> float:
        with threadpool_limits(1, "blas"):
            alone = seconds_of(lambda: taken.recommend(model, 10))
        return min(alone, seconds_of(lambda: taken.recommend(model, 10)))

    fresh_import(store, log)
    tuned = sought(store, "train")
    shutil.move(store, trained := scratch / "trained")
    timers: dict[str, Callable[[], float]] = {
        "import": lambda: fresh_import(store, log).seconds,
        "DuckDB": lambda: seconds_of(lambda: load_into_duckdb(log, scratch / "events.duckdb")),
        "ALS iteration": lambda: kernels(pairs)[0],
        "implicit's iteration": implicit_iteration,
        "interest top 10 for everyone": lambda: kernels(pairs)[1],
        "recommend --all": lambda: sought(trained, "recommend", "--all", "--out", lists).seconds,
        "implicit's batch call": implicit_lists,
        "faiss flat, no exclusions": lambda: seconds_of(lambda: index.search(model.user_factors, 10)),
    }
    turns = [{name: timer() for name, timer in timers.items()} for _ in range(TURNS)]
    best = {name: min(turn[name] for turn in turns) for name in timers}
    races = [
        ("import", "DuckDB"),
        ("ALS iteration", "implicit's iteration"),
        ("interest top 10 for everyone", "implicit's batch call"),
        ("interest top 10 for everyone", "faiss flat, no exclusions"),
        ("recommend --all", "implicit's batch call"),
    ]
    print_table(
        f"Speed on {len(events):,} events, {len(taken.users):,} people and {len(taken.items):,} items",
        ["Work", "Sought", "Peer", "Its time", "Ratio"],
        [[a, f"{best[a]:.3f} s", b, f"{best[b]:.3f} s", f"{best[b] / best[a]:.1f}×"] for a, b in races],
    )
    print(f"\ntrain, tuning included: {tuned.seconds:.1f} s and {tuned.mebibytes:.0f} MiB")


def growth(size: Size, scratch: Path) -> None:
    """The same work on a tenth of the people and events, and on all."""
    store, runs = scratch / "store", []
    for share in (10, 1):
        log = Size(size.people // share, size.items, size.events // share).simulate(scratch)
        runs.append(
            {
                "import": fresh_import(store, log),
                "train": sought(store, "train"),
                "train --no-tune": sought(store, "train", "--no-tune"),
                "recommend --all": sought(store, "recommend", "--all", "--out", scratch / "lists.csv"),
            }
        )
    small, large = runs
    print_table(
        "Growth",
        ["Work", f"{size.events // 10:,} events", f"{size.events:,} events", "Time ratio"],
        [
            [name, *(f"{run[name].seconds:.2f} s, {run[name].mebibytes:.0f} MiB" for run in runs)]
            + [f"{large[name].seconds / small[name].seconds:.1f}×"]
            for name in small
        ],
    )
