"""`sought estimate` beside Open Bandit Pipeline."""

import sys
import time
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.programs import print_table, sought

ITEMS, RANKS, SWITCH = 34, 3, 5.0
COLUMNS = ["timestamp", "item_id", "position", "click", "propensity_score"]


def obp_estimates(log: pd.DataFrame, policy: NDArray, rewards: NDArray) -> dict[str, float]:
    """With 100 bootstrap samples for each interval, which is the least of its defaults."""
    # Only its policy learners need PyTorch.
    for module in ["torch", "obp.policy", "obp.simulator"]:
        sys.modules.setdefault(module, MagicMock())
    from obp import ope

    inputs = {
        "reward": log.click.to_numpy(),
        "action": log.item_id.to_numpy(),
        "position": log.position.to_numpy() - 1,
        "pscore": log.propensity_score.to_numpy(),
        "action_dist": np.broadcast_to(policy, (len(log), ITEMS, RANKS)),
        "estimated_rewards_by_reg_model": np.broadcast_to(rewards, (len(log), ITEMS, RANKS)),
    }
    estimators = {
        "ips": ope.InverseProbabilityWeighting(),
        "snips": ope.SelfNormalizedInverseProbabilityWeighting(),
        "dm": ope.DirectMethod(),
        "dr": ope.DoublyRobust(),
        "switch_dr": ope.SwitchDoublyRobust(lambda_=SWITCH),
    }
    for estimator in estimators.values():
        estimator.estimate_interval(**inputs, n_bootstrap_samples=100, random_state=0)
    return {name: estimator.estimate_policy_value(**inputs) for name, estimator in estimators.items()}


def write(table: NDArray, column: str, path: Path) -> Path:
    rows = [(item, rank + 1, table[item, rank]) for item in range(ITEMS) for rank in range(RANKS)]
    pd.DataFrame(rows, columns=["item", "rank", column]).to_csv(path, index=False)
    return path


def compare(data: Path, scratch: Path) -> None:
    rng = np.random.default_rng(0)
    policy, rewards = rng.dirichlet(np.ones(ITEMS), RANKS).T, rng.uniform(0, 0.01, (ITEMS, RANKS))
    tables: list[Any] = ["--policy", write(policy, "probability", scratch / "policy.csv")]
    tables += ["--rewards", write(rewards, "reward", scratch / "rewards.csv"), f"--switch={SWITCH}"]
    logs = [data / "open-bandit" / f"{name}.csv.gz" for name in ["random", "bts"]]
    million = pd.read_csv(logs[1], index_col=0).sample(1_000_000, replace=True, random_state=0)
    million.to_csv(scratch / "million-all-columns.csv")
    million[COLUMNS].to_csv(scratch / "million.csv", index=False)
    obp_estimates(million[:100], policy, rewards)

    rows = []
    for path in [*logs, scratch / "million.csv", scratch / "million-all-columns.csv"]:
        ours = sought(scratch / "none", "estimate", path, "--preset=open-bandit", *tables)
        start = time.perf_counter()
        theirs = obp_estimates(pd.read_csv(path, usecols=COLUMNS[1:]), policy, rewards)
        seconds = time.perf_counter() - start
        gap = max(abs(ours.result["estimates"][name]["value"] - value) for name, value in theirs.items())
        rows.append(
            [path.name, f"{gap:.0e}", f"{ours.seconds:.2f} s", f"{seconds:.2f} s", f"{seconds / ours.seconds:.1f}×"]
        )
    print_table("Five estimates with intervals", ["Log", "Greatest difference", "Sought", "obp", "Ratio"], rows)
