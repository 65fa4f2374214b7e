"""Simulated paths that share two corridors, and the grouping of segments in plain NumPy."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

Array = NDArray[np.float64]
CORRIDORS = {
    "low": np.array([[100.0, 0, 0], [300, 0, 40]]),
    "high": np.array([[300.0, 150, 60], [120, 220, 0]]),
}


def write_paths(folder: Path, count: int, axes: int, scale: float = 1) -> None:
    """Of five trials, two go through each corridor, between random places; one wanders."""
    random, tables, routes = np.random.default_rng(2), [], []
    for trial in range(count):
        routes.append(["low", "high", "low", "high", "none"][trial % 5])
        corners = random.uniform(-100, 400, (4, 3))
        if routes[-1] != "none":
            corners[1:3] = CORRIDORS[routes[-1]] + random.normal(0, 2, (2, 3))
            corners[[0, 3]] = corners[1:3] + random.normal(0, 70, (2, 3))
        share = np.linspace(0, 3, 97)
        places = {"xyz"[i]: scale * np.interp(share, range(4), corners[:, i]) for i in range(axes)}
        tables.append(
            pd.DataFrame({"participant": trial % 4, "trial": trial, "t": share / 3, **places})
        )
    folder.mkdir()
    samples = pd.concat(tables)
    samples.to_csv(folder / "samples.csv", index=False)
    trials = samples[["participant", "trial"]].drop_duplicates().assign(route=routes)
    trials.to_csv(folder / "trials.csv", index=False)


def segment_distances(starts: Array, ends: Array) -> Array:
    """Perpendicular + parallel + angle distance for every pair."""
    lengths = np.linalg.norm(ends - starts, axis=1)
    units = (ends - starts) / lengths[:, None]
    rows = []
    for start, unit, length in zip(starts, units, lengths):
        offsets = np.array([starts - start, ends - start])
        along = offsets @ unit
        off = np.linalg.norm(offsets - along[..., None] * unit, axis=2)
        perpendicular = (off**2).sum(axis=0) / np.maximum(off.sum(axis=0), 1e-300)
        parallel = np.minimum(abs(along), abs(along - length)).min(axis=0)
        angle = lengths * np.sin(np.arccos(np.clip(units @ unit, 0, 1)))
        rows.append(perpendicular + parallel + angle)
    matrix = np.array(rows)
    return np.where(lengths[:, None] >= lengths, matrix, matrix.T)


def group_segments(table: pd.DataFrame, radius: float, least: int) -> Array:
    """A cluster, or NaN, for each row of cluster_segments.csv, as docs/trajectories.md has it."""
    starts, ends = (table.filter(like=side).fillna(0).to_numpy() for side in ("from_", "to_"))
    distances, lengths = segment_distances(starts, ends), np.linalg.norm(ends - starts, axis=1)
    near = distances <= radius
    cores = np.array([i for i in np.argsort(lengths) if near[i].sum() >= least])
    while True:
        count, labels = connected_components(near[np.ix_(cores, cores)])
        dropped: list[int] = []
        for own in (cores[labels == label] for label in range(count)):
            if np.linalg.norm((ends - starts)[own].sum(axis=0)) < 0.95 * lengths[own].sum():
                dropped += list(own[: -(-len(own) * 15 // 100)])
        if not dropped:
            nearest = labels[distances[:, cores].argmin(axis=1)]
            return np.where(near[:, cores].any(axis=1), nearest, np.nan)
        cores = cores[~np.isin(cores, dropped)]
