"""The models of classifiers/fit.h beside scikit-learn and XGBoost: one thread, CPU time.

Give models' names to time only those. Both sides do the same work: the peer gets the same caps on
rows. Where OpenBLAS does not know the processor, set OPENBLAS_CORETYPE to its best kernel.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from measure import BUILD, ROOT, print_table
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

sys.path.append(str(ROOT / "tests" / "support"))
from fitting import run_fit, simulate  # noqa: E402

SIZES = [(5000, 15, 2), (5000, 40, 15), (50_000, 100, 1)]  # rows, columns, outputs
LARGEST = (200_000, 200, 1)
MOST_ROWS = {"knn": 20_000, "svm": 4000}
TREES = 20  # a forest's time is proportional to them, and the peer takes minutes for 100


def peer_of(model: str, rows: Any) -> Any:
    draws = min(len(rows), 20_000)
    return {
        "linear": Ridge(),
        "logistic": LogisticRegression(class_weight="balanced", max_iter=1000),
        "tree": DecisionTreeRegressor(min_samples_leaf=3),
        "forest": RandomForestRegressor(
            TREES, min_samples_leaf=3, max_features=0.34, max_samples=draws
        ),
        "xgboost": XGBRegressor(n_jobs=1, tree_method="hist"),
        "knn": KNeighborsRegressor(),
        "svm": MultiOutputRegressor(SVR(gamma=1 / rows.var(axis=0).sum())),
    }[model]


def time_peer(model: str, rows: Any, answers: Any, new: Any) -> tuple[Any, list[float]]:
    peer, most = peer_of(model, rows), MOST_ROWS.get(model)
    if model == "forest" and answers.shape[1] == 1:
        answers = answers[:, 0]
    start = time.process_time()
    peer.fit(rows[:most], answers[:most])
    fitted = time.process_time()
    predicted = peer.predict(new)
    done = time.process_time()
    for row in new[:20]:
        peer.predict(row[None])
    return predicted, [fitted - start, done - fitted, (time.process_time() - done) / 20]


def compare(model: str, count: int, columns: int, outputs: int) -> list[object]:
    (rows, answers), (new, truth) = (simulate(n, columns, outputs, n) for n in (count, 2000))
    if model == "logistic":
        answers, truth = (np.digitize(values[:, 0], [0, 0.8]) for values in (answers, truth))
    name = "linear" if model == "logistic" else model
    with tempfile.TemporaryDirectory() as folder:
        arguments = Path(folder), name, rows, answers, new, f"trees {TREES}"
        ours, seconds = run_fit(BUILD / "bench" / "fits", *arguments)
    theirs, peer_seconds = time_peer(model, rows, answers, new)
    if model == "logistic":
        errors = [np.mean(found != truth) for found in (ours.argmax(axis=1), theirs)]
    else:
        errors = [np.abs(found.reshape(truth.shape) - truth).mean() for found in (ours, theirs)]
    times = (
        f"{own * unit:.{1 if own * unit >= 1 else 2}f} ({other / own:.1f}x)"
        for own, other, unit in zip(seconds, peer_seconds, (1e3, 1e3, 1e6))
    )
    both = f"{sum(peer_seconds[:2]) / sum(seconds[:2]):.1f}x"
    return [
        model,
        f"{count:,} x {columns}",
        outputs,
        *times,
        both,
        "{:.3f} ({:.3f})".format(*errors),
    ]


def main() -> None:
    threadpool_limits(1)
    models = sys.argv[1:] or ["linear", "logistic", "tree", "forest", "xgboost", "knn", "svm"]
    print_table(
        "Simulated rows (in brackets: how many times as long the peer takes, or its error)",
        [
            "model",
            "rows x columns",
            "outputs",
            "fit, ms",
            "2,000 rows, ms",
            "one row, us",
            "fit and 2,000",
            "error",
        ],
        (
            compare(model, *size)
            for model in models
            for size in SIZES + ([LARGEST] if model in ("linear", "xgboost") else [])
        ),
    )


if __name__ == "__main__":
    main()
