"""The filters beside statsmodels and SciPy, on simulated two-dimensional reaches, on one thread.

For LOWESS, our time includes gap handling, velocity and acceleration; statsmodels gives positions
only. The other filters and their peers give positions and velocities, on even times; the last
column adds our search for gaps, the noise level, speed and acceleration.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

import numpy as np
from measure import BUILD, PROGRAM, best_seconds, print_table, run
from numpy.typing import NDArray
from scipy import signal
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, KalmanSmoother
from statsmodels.nonparametric.smoothers_lowess import lowess

Array = NDArray[np.float64]

# Samples, and the share of them in a window. 40 samples are 80 ms at 500 frames a second.
SIZES = [(50, 0.2), (500, 0.08), (500, 0.5), (2000, 0.5), (10000, 0.5), (20000, 0.002)]

SECTIONS = signal.butter(2, 10, fs=500, output="sos")
WEIGHTS = signal.firwin(101, 10, fs=500)

LOWESS_IN_R = """d <- matrix(readBin(commandArgs(TRUE), 'double', 1e6), ncol = 3)
calls <- 2e5 / nrow(d)
work <- function() for (i in 1:calls) for (y in 2:3) lowess(d[, 1], d[, y], 40 / nrow(d), 0, 0)
cat(min(replicate(3, sum(system.time(work())[1:2]))) / calls)"""

PEER_SCRIPT = """
import sys, pandas
from statsmodels.nonparametric.smoothers_lowess import lowess
table = pandas.read_csv(sys.argv[1])
for axis in "xy":
    table[axis] = lowess(table[axis], table.t, float(sys.argv[3]), 0, return_sorted=False)
table.to_csv(sys.argv[2], index=False)
"""


def simulate(count: int, even: bool) -> Array:
    """Rows t, x and y."""
    random = np.random.default_rng(count)
    times = np.cumsum(np.full(count, 0.002) if even else random.uniform(0.001, 0.003, count))
    path = [300 * np.sin(3 * times), 100 * np.cos(5 * times)] + random.normal(size=(2, count))
    return np.vstack([times, path])


def time_peer(rows: Array, share: float, passes: int) -> tuple[float, Array]:
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) < 1:
        start = time.process_time()
        fits = [lowess(y, rows[0], share, passes, return_sorted=False) for y in rows[1:]]
        seconds.append(time.process_time() - start)
    return min(seconds), np.array(fits)


def library_rows(folder: Path) -> Iterator[list[object]]:
    file = folder / "series.bin"
    for count, share in SIZES:
        for even, passes in [(True, 0), (False, 0), (True, 3), (False, 3)]:
            rows = simulate(count, even)
            rows.tofile(file)
            options = ["window-fraction", share, "robust-passes", passes, "keep-spikes", "true"]
            ours = float(run(BUILD / "bench" / "smoothing", file, *options).split()[0])
            peer, expected = time_peer(rows, share, passes)
            difference = np.abs(np.fromfile(file).reshape(2, -1) - expected).max()
            case = [count, round(count * share), "even" if even else "uneven", passes]
            times = [f"{ours * 1e3:.4f}", f"{peer * 1e3:.1f}", f"{peer / ours:.0f}x"]
            yield [*case, *times, f"{difference:.0e}"]


def r_rows(folder: Path) -> Iterator[list[object]]:
    file = folder / "series.bin"
    for count, even in [(500, True), (500, False), (20000, True), (20000, False)]:
        simulate(count, even).tofile(file)
        peer = float(run("Rscript", "-e", LOWESS_IN_R, file))
        ours = float(run(BUILD / "bench" / "smoothing", file).split()[0])
        times = [f"{ours * 1e3:.3f}", f"{peer * 1e3:.2f}", f"{peer / ours:.1f}x"]
        yield [count, "even" if even else "uneven", *times]


def savgol(path: Array) -> tuple[Array, Array]:
    return signal.savgol_filter(path, 41, 2), signal.savgol_filter(path, 41, 2, 1, 0.002)


def butterworth(path: Array) -> tuple[Array, Array]:
    fitted = signal.sosfiltfilt(SECTIONS, path)
    return fitted, np.gradient(fitted, 0.002, axis=1)


def fir(path: Array) -> tuple[Array, Array]:
    fitted = np.array([np.convolve(values, WEIGHTS, "same") for values in path])
    return fitted, np.gradient(fitted, 0.002, axis=1)


def kalman(path: Array) -> tuple[Array, Array]:
    radians = 2 * np.pi * 10
    h, states = radians * 0.002, []
    powers, scales = np.add.outer([2, 1, 0], [3, 2, 1]), np.outer([2, 1, 1], [2, 1, 1])
    for values in path:
        model = KalmanSmoother(1, 3, design=[[1, 0, 0]], obs_cov=[[1 / h]], selection=np.eye(3))
        model["transition"] = [[1, h, h * h / 2], [0, 1, h], [0, 0, 1]]
        model["state_cov"] = h**powers / powers / scales
        model.bind(values[:, None].copy())
        model.initialize_diffuse()
        states.append(model.smooth(smoother_output=SMOOTHER_STATE).smoothed_state)
    return np.array(states)[:, 0], radians * np.array(states)[:, 1]


def time_filter(peer: Callable[[Array], tuple[Array, Array]], path: Array) -> float:
    seconds: list[float] = []
    while len(seconds) < 30 and sum(seconds) < 1:
        start = time.process_time()
        peer(path)
        seconds.append(time.process_time() - start)
    return min(seconds)


def other_rows(folder: Path) -> Iterator[list[object]]:
    file = folder / "series.bin"
    for peer in [savgol, butterworth, fir, kalman]:
        for count in [500, 2000, 20000]:
            rows = simulate(count, True)
            rows.tofile(file)
            options = ["filter", peer.__name__, "keep-spikes", "true"]
            whole, ours = map(float, run(BUILD / "bench" / "smoothing", file, *options).split())
            theirs = time_filter(peer, rows[1:])
            inner = np.abs(np.fromfile(file).reshape(2, -1) - peer(rows[1:])[0])[:, 200:-200]
            times = [f"{ours * 1e3:.4f}", f"{theirs * 1e3:.3f}", f"{theirs / ours:.1f}x"]
            yield [peer.__name__, count, *times, f"{inner.max():.0e}", f"{whole * 1e3:.3f}"]


def command_rows(folder: Path) -> Iterator[list[object]]:
    samples, output = folder / "samples.csv", folder / "smooth.csv"
    for count, share in [(500, 0.08), (50000, 0.0008)]:
        np.savetxt(samples, simulate(count, False).T, "%.6f", ",", header="t,x,y", comments="")
        options = ["--window-fraction", share, "--threads", 1]
        ours = best_seconds(lambda: run(PROGRAM, "smooth", samples, "-o", output, *options))
        peer = best_seconds(lambda: run(sys.executable, "-c", PEER_SCRIPT, samples, output, share))
        yield [count, f"{ours * 1e3:.1f}", f"{peer * 1e3:.0f}", f"{peer / ours:.0f}x"]


def main() -> None:
    timings = ["handtrace, ms", "statsmodels, ms", "ratio"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "The other filters in the library, CPU time",
            [
                "filter",
                "samples",
                "handtrace, ms",
                "peer, ms",
                "ratio",
                "difference, edges aside",
                "whole smoothing, ms",
            ],
            other_rows(Path(folder)),
        )
        print_table(
            "LOWESS in the library, CPU time",
            ["samples", "window", "times", "robustness passes", *timings, "largest difference"],
            library_rows(Path(folder)),
        )
        print_table(
            "The default smoothing, whole, beside R's lowess over 40 samples, CPU time",
            ["samples", "times", "handtrace, ms", "R, ms", "ratio"],
            r_rows(Path(folder)),
        )
        print_table(
            "LOWESS from CSV to CSV, with start-up",
            ["samples", *timings],
            command_rows(Path(folder)),
        )


if __name__ == "__main__":
    main()
