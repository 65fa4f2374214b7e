"""Runs the library's transforms on arrays, and judges a t-SNE picture."""

import tempfile
from pathlib import Path
from typing import Any, Optional

import numpy as np
from measure import BUILD, run
from scipy.spatial.distance import pdist
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.metrics import pairwise_distances


def transform(
    chain: str,
    rows: Any,
    training: Optional[int] = None,
    classes: Any = 0,
    threads: int = 1,
    tries: int = 1,
    build: Path = BUILD,
) -> tuple[Any, float]:
    """All rows, transformed by a fit to the first `training`, and the CPU seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        table, result = Path(folder, "table"), Path(folder, "result")
        np.column_stack([np.broadcast_to(classes, len(rows)), rows]).astype(float).tofile(table)
        sizes = rows.shape[1], training or len(rows), threads, tries
        seconds = float(run(build / "bench" / "transforms", chain, table, *sizes, result))
        return np.fromfile(result).reshape(len(rows), -1), seconds


def divergence(rows: Any, picture: Any, perplexity: float = 30) -> float:
    """t-SNE's Kullback-Leibler divergence, over all pairs, from scikit-learn's affinities."""
    wanted = _joint_probabilities(pairwise_distances(rows, squared=True), perplexity, 0)
    closeness = 1 / (1 + pdist(picture, "sqeuclidean"))
    return float(2 * wanted @ np.log(wanted * 2 * closeness.sum() / closeness))
