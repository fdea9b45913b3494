"""The peers, set up as their own documentation advises."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits


class Interactions:
    """Who took what, as the matrix that `implicit` learns from."""

    def __init__(self, log: pd.DataFrame) -> None:
        rows, self.users = pd.factorize(log["user"])
        columns, self.items = pd.factorize(log["item"])
        self.matrix = csr_matrix((np.ones(len(log), np.float32), (rows, columns)))

    def fit(self, factors: int, regularisation: float, confidence: float, iterations: int) -> AlternatingLeastSquares:
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(
                factors=factors, regularization=regularisation, alpha=confidence, iterations=iterations, random_state=0
            )
            model.fit(self.matrix, show_progress=False)
        return model

    def recommend(self, model: AlternatingLeastSquares, n: int) -> np.ndarray:
        return np.asarray(model.recommend(np.arange(len(self.users)), self.matrix, N=n)[0])

    def lists(self, model: AlternatingLeastSquares, n: int) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "user": np.repeat(self.users, n),
                "item": self.items[self.recommend(model, n).ravel()],
                "rank": np.tile(np.arange(1, n + 1), len(self.users)),
            }
        )


def load_into_duckdb(log: Path, database: Path) -> None:
    database.unlink(missing_ok=True)
    with duckdb.connect(database) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute("CREATE TABLE events AS FROM read_csv(?)", [str(log)])
