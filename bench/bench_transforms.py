"""PCA, LLE and t-SNE beside scikit-learn: one thread, CPU time."""

import sys
import time
from typing import Any, Callable, Iterator

import numpy as np
from measure import print_table
from scipy.linalg import subspace_angles
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.manifold import TSNE, LocallyLinearEmbedding, trustworthiness
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from threadpoolctl import threadpool_limits
from transforming import divergence, transform


def tables(sizes: list[int]) -> Iterator[tuple[str, Any]]:
    for rows in sizes:
        features, _ = datasets.make_classification(
            rows, 40, n_informative=8, n_redundant=22, n_classes=4, class_sep=2, random_state=0
        )
        yield f"simulated, {rows} x 40", scale(features)
    yield "digits, 1797 x 64", scale(datasets.load_digits().data)


def time_peer(model: Any, rows: Any, tries: int) -> tuple[Any, float]:
    times = []
    for _ in range(tries):
        start = time.process_time()
        result = model.fit_transform(rows)
        times.append(time.process_time() - start)
    return result, min(times)


def speeds(peer: float, ours: float) -> list[str]:
    return [f"{peer:.4f}", f"{ours:.4f}", f"{peer / ours:.1f}x"]


def projection_row(name: str, rows: Any, chain: str, peers: list[Any], tries: int) -> list[str]:
    """Timed against the fastest of the peer's solvers, and compared with the first."""
    outcomes = [time_peer(peer, rows, tries) for peer in peers]
    ours, seconds = transform(chain, rows, tries=tries)
    # Where groups have no neighbours in common, the peer's result has a part that is constant.
    angle = np.max(subspace_angles(np.column_stack([ours, np.ones(len(rows))]), outcomes[0][0]))
    return [name, *speeds(min(taken for _, taken in outcomes), seconds), f"{angle:.0e}"]


def pca_rows(sizes: list[int]) -> Iterator[list[str]]:
    peers = [PCA(7, svd_solver=solver) for solver in ("full", "randomized", "arpack")]
    chains = [make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), p) for p in peers]
    for name, rows in tables(sizes):
        yield projection_row(name, rows, "components", peers, 9)
        yield projection_row("the same, with imputing and scaling", rows, "pca:7", chains, 9)


def lle_rows(sizes: list[int]) -> Iterator[list[str]]:
    roll = "Swiss roll, 2000 x 3", datasets.make_swiss_roll(2000, random_state=0)[0]
    for name, rows in [*tables(sizes), roll]:
        count = min(7, rows.shape[1] - 1)
        peer = LocallyLinearEmbedding(n_neighbors=12, n_components=count, random_state=0)
        yield projection_row(name, rows, f"none+lle:{count}:12", [peer], 3)


def tsne_row(name: str, rows: Any) -> list[str]:
    peer, peer_seconds = time_peer(TSNE(random_state=0), rows, 1)
    ours, seconds = transform("tsne", rows)
    assert np.array_equal(ours, transform("tsne", rows, threads=3)[0]), "threads changed the result"
    judges: list[Callable[[Any, Any], float]] = [trustworthiness, divergence]
    quality = [f"{judge(rows, peer):.3f} / {judge(rows, ours):.3f}" for judge in judges]
    return [name, *speeds(peer_seconds, seconds), *quality]


def main() -> None:
    sizes = [int(word) for word in sys.argv[1:]] or [200, 1000, 5000]
    header = ["table", "scikit-learn (s)", "handtrace (s)", "faster"]
    angle = "angle between results (rad)"
    print_table("PCA", [*header, angle], pca_rows(sizes))
    print_table("LLE", [*header, angle], lle_rows(sizes))
    quality = ["trustworthiness, theirs / ours", "KL divergence, theirs / ours"]
    print_table("t-SNE", header + quality, (tsne_row(*table) for table in tables(sizes)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
