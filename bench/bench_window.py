"""--window auto on simulated studies with known speed, beside the best window in hindsight."""

import io
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

import numpy as np
import pandas as pd
from measure import PROGRAM, print_table
from scipy import ndimage, signal

# Frames a second, the noise's standard deviation in pixels, and its kind.
CASES = [
    *[(rate, noise, "white") for rate in (60, 240, 1000) for noise in (0.1, 0.5, 2)],
    *[(500, noise, kind) for kind in ("drifting", "blurred") for noise in (0.3, 1.5)],
    (100, 0, "whole pixels"),
    (500, 0, "whole pixels"),
]


def simulate(rate: int, noise: float, kind: str, trials: int = 16, seed: int = 1) -> pd.DataFrame:
    """Reaches of 300 to 600 ms with a small correction. The true speed is in `truth`."""
    random, times, tables = np.random.default_rng(seed), np.arange(1.4 * rate) / rate, []
    for trial in range(trials):
        seconds, length = random.uniform(0.3, 0.6), random.uniform(200, 400)
        path, velocity = np.zeros((2, 2, len(times)))
        for start, span, size in [(0.3, seconds, length), (0.25 + seconds, 0.2, length / 20)]:
            p, angle = np.clip((times - start) / span, 0, 1), random.uniform(0, 1.5)
            reach = size * np.array([[np.cos(angle)], [np.sin(angle)]])
            path += reach * p**3 * (10 - 15 * p + 6 * p**2)
            velocity += reach * 30 * p**2 * (1 - p) ** 2 / span
        error = random.normal(size=path.shape)
        if kind == "drifting":
            error = signal.lfilter([1], [1, -np.exp(-1 / (0.02 * rate))], error)
        if kind == "blurred":
            error = ndimage.gaussian_filter1d(error, 0.004 * rate)
        x, y = path.round() if kind == "whole pixels" else path + noise * error / error.std()
        columns = {"trial": trial, "t": times, "x": x, "y": y, "truth": np.hypot(*velocity)}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def speed_error(
    file: Path, truth: pd.Series, name: str, window: object, program: Path = PROGRAM
) -> tuple[float, float]:
    """The RMS error of speed during movement, as a share of the RMS speed; and the window."""
    command = [str(program), "smooth", str(file), "--filter", name, "--window", str(window)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    speed, moving = pd.read_csv(io.StringIO(done.stdout), usecols=["speed"]).speed, truth > 0
    chosen = re.search(r"chose (\S+) ms", done.stderr)
    error = np.linalg.norm((speed - truth)[moving]) / np.linalg.norm(truth)
    return float(error), float(chosen[1] if chosen else str(window))


def rows(file: Path, name: str) -> Iterator[list[object]]:
    for rate, noise, kind in CASES:
        study = simulate(rate, noise, kind)
        study.drop(columns="truth").to_csv(file, index=False, float_format="%.9g")
        windows = np.geomspace(max(3000 / rate, 20), 260, 12).round()
        best = min(speed_error(file, study.truth, name, window) for window in windows)
        auto, fixed = (speed_error(file, study.truth, name, window) for window in ("auto", 80))
        errors = [f"{100 * error:.2f}%" for error, _ in (auto, best, fixed)]
        yield [
            rate,
            f"{noise} px, {kind}" if noise else kind,
            f"{auto[1]:g}",
            f"{best[1]:g}",
            *errors,
        ]


def main() -> None:
    header = ["rate", "noise", "auto, ms", "best, ms", "error, auto", "at the best", "at 80 ms"]
    with tempfile.TemporaryDirectory() as folder:
        for name in ["lowess", "butterworth"]:
            print_table(f"--window auto with {name}", header, rows(Path(folder) / "s.csv", name))


if __name__ == "__main__":
    main()
