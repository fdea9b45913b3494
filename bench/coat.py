"""Learning from ratings that people chose to give, and ranking items that they were given at random."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import ndcg_score, roc_auc_score

from bench.programs import print_table, sought

SEEDS = 10
CONFIGS = {
    "uncorrected": "training = { correction = 0, reception = false }",
    "propensities only": "training = { correction = 1, doubly_robust = false, reception = false }",
    "doubly robust only": "training = { correction = 1, doubly_robust = true, reception = false }",
    "default": "",
}


def accuracy(test: pd.DataFrame) -> list[float]:
    people = [person for _, person in test.groupby("user") if person.liked.nunique() == 2]
    return [
        float(np.mean([roc_auc_score(person.liked, person.score) for person in people])),
        float(roc_auc_score(test.liked, test.score)),
        float(np.mean([ndcg_score([person.liked], [person.score], k=5) for person in people])),
    ]


def measure(data: Path, scratch: Path) -> None:
    coat = data / "coat"
    random = pd.read_csv(coat / "random.csv").assign(random=True, liked=lambda it: it.rating >= 4)
    results: dict[str, list[list[float]]] = {name: [] for name in CONFIGS}
    for seed in range(SEEDS):
        store, given = scratch / f"coat-{seed}", random.sample(frac=0.05, random_state=seed)
        given.drop(columns="liked").to_csv(scratch / "given.csv", index=False)
        sought(store, "import", "items", coat / "items.csv")
        sought(store, "import", "events", coat / "self-selected.csv", scratch / "given.csv")
        for name, text in CONFIGS.items():
            (scratch / "config.toml").write_text(text)
            config = f"--config={scratch / 'config.toml'}"
            sought(store, config, "train", f"--seed={seed}")
            sought(store, config, "recommend", "--all", "-n300", "--out", scratch / "lists.csv")
            # A coat that the person had rated already is in no list, and is left out.
            results[name].append(accuracy(random.drop(given.index).merge(pd.read_csv(scratch / "lists.csv"))))
    print_table(
        f"Coat: mean and deviation over {SEEDS} seeds",
        ["Model", "AUC within a person", "AUC of all pairs", "NDCG@5"],
        [
            [name, *(f"{np.mean(it):.3f} ± {np.std(it):.3f}" for it in np.transpose(runs))]
            for name, runs in results.items()
        ],
    )
