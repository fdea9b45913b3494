"""Accuracy on public logs. One function scores everyone's lists."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from bench.peers import Interactions
from bench.programs import print_table, sought

HELD_OUT, FEWEST_ITEMS = 5, 15
# Factors, regularisation and confidence. The peer keeps its best score on the test itself.
PEER_SETTINGS = list(itertools.product((16, 64, 128), (1.0, 10.0, 30.0, 100.0), (1.0, 4.0, 10.0, 30.0)))


def timed_logs(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    names = ["user", "item", "rating", "time"]
    yield "movielens-small", pd.read_csv(data / "movielens-small/ratings.csv", names=names, header=0, dtype=str)
    tweets = data / "movietweetings/ratings.dat"
    yield "movietweetings", pd.read_csv(tweets, names=names, sep="::", engine="python", dtype=str)
    sales = pd.read_csv(data / "online-retail/onlineretail.csv.gz", dtype=str).dropna(subset="CustomerID")
    sales = sales[sales["Quantity"].astype(float) > 0]
    seconds = (pd.to_datetime(sales["InvoiceDate"]) - pd.Timestamp(0)) // pd.Timedelta(seconds=1)
    yield "online-retail", pd.DataFrame({"user": sales["CustomerID"], "item": sales["StockCode"], "time": seconds})


def split(log: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    shuffled = log.astype({"time": int}).sample(frac=1, random_state=0)
    firsts = shuffled.sort_values("time", kind="stable").drop_duplicates(["user", "item"])
    by_user = firsts.groupby("user")
    is_test = (by_user.cumcount(ascending=False) < HELD_OUT) & (by_user["item"].transform("size") >= FEWEST_ITEMS)
    return firsts[~is_test], firsts[is_test]


def ndcg_and_recall(lists: pd.DataFrame, test: pd.DataFrame, k: int) -> tuple[float, float]:
    chosen = test.groupby("user").size()
    hits = lists.astype({"rank": int}).merge(test[["user", "item"]])
    gains = (1 / np.log2(hits["rank"] + 1)).groupby(hits["user"]).sum()
    ideal = chosen.clip(upper=k).map(lambda count: (1 / np.log2(np.arange(count) + 2)).sum())
    return (gains / ideal).sum() / len(chosen), (hits.groupby("user").size() / chosen).sum() / len(chosen)


def sought_lists(train: pd.DataFrame, k: int, scratch: Path) -> pd.DataFrame:
    store, log, lists = scratch / "store", scratch / "train.csv", scratch / "lists.csv"
    shutil.rmtree(store, ignore_errors=True)
    train.to_csv(log, index=False)
    sought(store, "import", "events", log)
    sought(store, "train")
    sought(store, "recommend", "--all", "-n", str(k), "--out", lists)
    return pd.read_csv(lists, dtype=str)


def compare(data: Path, scratch: Path) -> None:
    rows, ratios = [], []
    for name, log in timed_logs(data):
        train, test = split(log)
        taken = Interactions(train)
        peer_lists = (taken.lists(taken.fit(*settings, iterations=15), 10) for settings in PEER_SETTINGS)
        theirs = max(ndcg_and_recall(lists, test, 10)[0] for lists in peer_lists)
        ours = ndcg_and_recall(sought_lists(train, 10, scratch), test, 10)[0]
        ratios.append(ours / theirs)
        rows.append([name, f"{ours:.4f}", f"{theirs:.4f}", f"{ours / theirs:.2f}×"])
    rows.append(["geometric mean", "", "", f"{np.exp(np.log(ratios).mean()):.2f}×"])
    print_table("NDCG@10", ["Data", "Sought", f"implicit, best of {len(PEER_SETTINGS)}", "Ratio"], rows)

    train, test = (pd.read_csv(data / f"gowalla/{part}.csv.gz", dtype=str) for part in ("train", "test"))
    ndcg, recall = ndcg_and_recall(sought_lists(train, 20, scratch), test, 20)
    print(f"\ngowalla: Recall@20 {recall:.4f}, NDCG@20 {ndcg:.4f}")
