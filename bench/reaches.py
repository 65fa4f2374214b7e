"""Simulated reaches with known submovements, and the program's features of them."""

import io
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.integrate import cumulative_trapezoid
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import least_squares
from scipy.stats import lognorm

Array = NDArray[np.float64]
Random = np.random.Generator
Trial = tuple[Array, Array]  # the times, and a row of coordinates for each


def minimum_jerk(times: Array, start: float | Array, duration: float | Array) -> Array:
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


def from_speed(speed: Callable[[Array], Any]) -> Callable[[Array], Array]:
    """Turns a speed over phases from 0 to 3 into the share of the way covered."""
    grid = np.linspace(0, 3, 30001)
    covered = cumulative_trapezoid(speed(grid), grid, initial=0)
    return lambda phase: np.interp(phase, grid, covered / covered[-1])


def beta_bell(rise: float, fall: float) -> Callable[[Array], Array]:
    return from_speed(lambda p: p**rise * np.maximum(1 - p, 0) ** fall)


BELLS: dict[str, Callable[[Array], Any]] = {
    "minimum jerk": lambda phase: minimum_jerk(phase, 0, 1),
    "beta, peak at 40%": beta_bell(2, 3),
    "beta, peak at 33%": beta_bell(2, 4),
    "beta, peak at 57%": beta_bell(2, 1.5),
    "half a sine": from_speed(lambda p: np.sin(np.pi * np.minimum(p, 1))),
    "Gaussian": from_speed(lambda p: np.exp(-(((p - 0.6) / 0.18) ** 2) / 2)),
    "lognormal, 0.2": from_speed(lambda p: lognorm.pdf(p, 0.2, -0.3, 0.8)),
    "lognormal, 0.35": from_speed(lambda p: lognorm.pdf(p, 0.35, 0, 0.5)),
}

# From the share of the way and a bend, the place along and across a chord of length 1.
PATHS: dict[str, Callable[[Array, float], Any]] = {
    "straight": lambda s, bend: np.c_[s, 0 * s],
    "parabola": lambda s, bend: np.c_[s, 4 * bend * s * (1 - s)],
    "sine": lambda s, bend: np.c_[s, bend * np.sin(np.pi * s)],
    "arc": lambda s, bend: np.c_[np.sin(8 * bend * s), 1 - np.cos(8 * bend * s)] / (8 * bend),
    "hook": lambda s, bend: np.c_[s, 6.75 * bend * s * s * (1 - s)],
    "S": lambda s, bend: np.c_[s, bend / 4 * np.sin(2 * np.pi * s)],
}


def steady(random: Random, times: Array) -> Array:
    return float(random.choice([0, 0.05, 0.2, 0.5, 1, 2])) * random.normal(size=(len(times), 2))


def tremor(random: Random, times: Array) -> Array:
    phases = random.uniform(0, 7, 2) + 2 * np.pi * np.outer(times, random.uniform(6, 12, 2))
    return np.asarray(random.uniform(0.1, 1) * np.sin(phases) + steady(random, times))


def filtered(random: Random, times: Array) -> Array:
    """As in data that another program has smoothed."""
    noise = gaussian_filter1d(random.normal(size=(len(times), 2)), 0.02 / times[1], axis=0)
    return np.asarray(random.uniform(0.05, 0.5) * noise / noise.std())


NOISES = {"white": steady, "tremor": tremor, "filtered": filtered}
FLAWS = [*NOISES, "whole pixels", "unsteady clock"]


def single_reach(random: Random, bell: str, path: str, flaw: str = "white") -> Trial:
    """400 units long, at a random rate, duration, bend and level of noise."""
    rate, duration = random.choice([30, 60, 120, 250, 500, 1000]), random.uniform(0.25, 1.2)
    times = np.arange(0, 0.6 + 1.6 * duration, 1 / rate)
    true_times = times + (flaw == "unsteady clock") * random.normal(0, 0.002, len(times))
    share = BELLS[bell]((true_times - random.uniform(0.2, 0.3)) / duration)
    points = 400 * PATHS[path](share, random.uniform(0.02, 0.25))
    points += NOISES.get(flaw, steady)(random, times)
    return times, points.round() if flaw == "whole pixels" else points


def chain(random: Random, count: int, axes: int, noise: float) -> tuple[Trial, Array]:
    """A reach and its corrections, all pure; and a row of start, duration and shift for each."""
    pieces, start = np.zeros((count, 2 + axes)), 0.2
    for i, piece in enumerate(pieces):
        direction = np.eye(axes)[0] + random.normal(0, 0.4, axes)
        length = random.uniform(30, 60) if i else 400
        piece[:2] = start, random.uniform(0.15, 0.25) if i else random.uniform(0.35, 0.5)
        piece[2:] = length * direction / np.linalg.norm(direction)
        start += piece[1] - random.uniform(0, 0.05)
    times = np.arange(0, start + 0.25, 0.002)
    points = sum_of_pieces(times, pieces)
    return (times, points + noise * random.normal(size=points.shape)), pieces


def sum_of_pieces(times: Array, pieces: Array) -> Array:
    return np.asarray(minimum_jerk(times[:, None], pieces[:, 0], pieces[:, 1]) @ pieces[:, 2:])


def correction_share(truth: pd.DataFrame) -> float:
    """From an exact track: the peak speed of its last, pure piece, over the track's peak."""
    times, points = truth.t.to_numpy(), truth[["x", "y"]].to_numpy()
    speed = np.linalg.norm(np.gradient(points, times, axis=0), axis=1)
    end = times[speed > 1e-3 * speed.max()][-1]
    tail = times > end - 0.09  # where the correction moves alone

    def misfit(guess: Array) -> Array:
        phase = np.clip((times[tail] - guess[0]) / guess[1], 0, 1)
        return np.asarray(16 * guess[2] * (phase * (1 - phase)) ** 2 - speed[tail] / speed.max())

    return float(least_squares(misfit, [end - 0.2, 0.2, 0.05]).x[2])
