"""The HTTP service under wrk, which shares the machine with it."""

import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from urllib.request import Request, urlopen

import pandas as pd
from threadpoolctl import threadpool_limits

from bench.peers import Interactions
from bench.programs import RELEASE, print_table, seconds_of, sought
from bench.speed import CONFIDENCE, FACTORS, REGULARISATION, Size, fresh_import

USUAL, LARGE = Size(20_000, 100_000, 4_000_000), Size(60_000, 1_000_000, 12_000_000)
CONNECTIONS, SECONDS, SOAK_ROUNDS = 8, 10, 6


@dataclass
class Load:
    per_second: float
    median_ms: float
    p99_ms: float

    def cells(self) -> list[str]:
        return [f"{self.per_second:,.0f}", f"{self.median_ms:.2f} ms", f"{self.p99_ms:.1f} ms"]


@dataclass
class Service:
    url: str
    key: str
    pid: int

    def load(self, connections: int, *script: str | int) -> Load:
        flags = ["-t1", f"-c{connections}", f"-d{SECONDS}", "--timeout", "30", f"-HAuthorization: Bearer {self.key}"]
        command = ["wrk", *flags, "-s", str(Path(__file__).with_name("requests.lua")), self.url, "--"]
        output = subprocess.check_output(command + list(map(str, script)), text=True)
        *figures, errors = map(float, output.splitlines()[-1].split())
        if errors:
            raise RuntimeError(output)
        return Load(*figures)

    def train(self) -> None:
        urlopen(Request(f"{self.url}/v1/train", b"{}", {"Authorization": f"Bearer {self.key}"})).close()

    def mebibytes(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) >> 10


@contextmanager
def serving(store: Path, scratch: Path) -> Iterator[Service]:
    key, config = secrets.token_hex(), scratch / "config.toml"
    config.write_text("[server]\ntrain_automatically = false\n")
    command = [str(RELEASE / "sought"), f"--store={store}", f"--config={config}", "serve", "--listen=127.0.0.1:0"]
    environment = os.environ | {"SOUGHT_API_KEY": key, "SOUGHT_LOG": "warn"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            announcement = process.stdout.readline() if process.stdout else ""
            yield Service(re.findall(r"http://\S+", announcement)[0], key, process.pid)
        finally:
            process.terminate()


def prepare(size: Size, scratch: Path) -> tuple[Path, Path, int]:
    """A log, a store that is trained on it, and the number of items in the model."""
    store, log = scratch / "store", size.simulate(scratch)
    fresh_import(store, log)
    return log, store, sought(store, "train", "--no-tune", "--factors", str(FACTORS)).result["items"]


def implicit_ms(log: Path) -> float:
    """The median time of one `recommend` call, with the better choice of BLAS threads."""
    taken = Interactions(pd.read_csv(log, usecols=["user", "item"], engine="pyarrow"))
    model = taken.fit(FACTORS, REGULARISATION, CONFIDENCE, 3)

    def call_ms(user: int) -> float:
        row = taken.matrix[user]
        return 1000 * seconds_of(lambda: model.recommend(user, row))

    def median_ms(threads: int | None) -> float:
        with threadpool_limits(threads, "blas"):
            return sorted(map(call_ms, range(2000)))[1000]

    return min(median_ms(1), median_ms(None))


def excluded_ms(store: Path, scratch: Path) -> list[float]:
    """The median time of a list, before and after the person blocks 19 of the catalogue's 20 topics."""
    items, blocks, people = scratch / "items.csv", scratch / "blocks.csv", 2000
    items.write_text("item,topics\n" + "".join(f"v{n},{n % 20}\n" for n in range(USUAL.items)))
    rows = (f"viewer-{person},block,topic:{topic}\n" for person in range(people) for topic in range(19))
    blocks.write_text("user,type,target\n" + "".join(rows))
    times = []
    for records, file in [("items", items), ("declarations", blocks)]:
        sought(store, "import", records, file)
        with serving(store, scratch) as service:
            times.append(service.load(1, "lists", people).median_ms)
    return times


def measure(scratch: Path) -> None:
    log, store, items = prepare(USUAL, scratch)
    theirs = implicit_ms(log)
    usual, excluded = excluded_ms(shutil.copytree(store, scratch / "copy"), scratch)
    with serving(store, scratch) as service:
        alone = service.load(1, "lists", USUAL.people)
        rows = [[f"{items:,} items, one connection", *alone.cells()]]
        rows.append([f"{items:,} items", *service.load(CONNECTIONS, "lists", USUAL.people).cells()])
        (training := Thread(target=service.train)).start()
        rows.append([f"{items:,} items, while training", *service.load(CONNECTIONS, "lists", USUAL.people).cells()])
        training.join()
        rows.append([f"{items:,} items, tuned model", *service.load(CONNECTIONS, "lists", USUAL.people).cells()])
    with serving(store, scratch) as service:
        soak = [
            (service.load(CONNECTIONS, "events", USUAL.people, USUAL.items), service.mebibytes())
            for _ in range(SOAK_ROUNDS)
        ]
    _, store, items = prepare(LARGE, scratch)
    with serving(store, scratch) as service:
        rows.append([f"{items:,} items", *service.load(CONNECTIONS, "lists", LARGE.people).cells()])

    print_table(f"POST /v1/recommend, {CONNECTIONS} connections", ["Case", "Requests/s", "Median", "p99"], rows)
    print(f"\nimplicit's recommend call: {theirs:.2f} ms, {theirs / alone.median_ms:.1f}× one whole request")
    print(f"With 95% of the catalogue excluded: {excluded:.2f} ms, {excluded / usual:.1f}× the usual")
    print_table(
        "POST /v1/events, in batches of 100 with ids",
        ["Until second", "Events/s", "Median", "p99", "Memory"],
        [
            [str(SECONDS * done), f"{100 * load.per_second:,.0f}", *load.cells()[1:], f"{memory} MiB"]
            for done, (load, memory) in enumerate(soak, 1)
        ],
    )
