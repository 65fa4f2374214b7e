"""Simulated reaches with known submovements, and the program's features of them."""

import io
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
Trial = tuple[Array, Array]  # the times, and a row of coordinates for each


def minimum_jerk(times: Array, start: float, duration: float) -> Array:
    """The share of the way that has been covered."""
    phase = np.clip((times - start) / duration, 0, 1)
    return np.asarray(10 * phase**3 - 15 * phase**4 + 6 * phase**5)


def write_trials(folder: Path, trials: Sequence[Trial], **columns: Any) -> Path:
    folder.mkdir(exist_ok=True)
    names = {"participant": "p", "trial": range(len(trials))}
    pd.DataFrame(names | columns).to_csv(folder / "trials.csv", index=False)
    tables = [
        pd.DataFrame({"participant": "p", "trial": i, "t": times} | dict(zip("xyz", points.T)))
        for i, (times, points) in enumerate(trials)
    ]
    pd.concat(tables).to_csv(folder / "samples.csv", index=False)
    return folder


def extended_features(run: Callable[..., str], study: Path, *options: object) -> pd.DataFrame:
    """`run` takes the program's arguments and gives what it printed."""
    return pd.read_csv(io.StringIO(run("features", study, "--feature-set", "extended", *options)))
