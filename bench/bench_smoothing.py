"""LOWESS beside statsmodels, on simulated two-dimensional reaches, on one thread.

Our time includes gap handling, velocity and acceleration; statsmodels gives positions only.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

import numpy as np
from measure import BUILD, PROGRAM, best_seconds, print_table, run
from numpy.typing import NDArray
from statsmodels.nonparametric.smoothers_lowess import lowess

Array = NDArray[np.float64]

# Samples, and the share of them in a window. 40 samples are 80 ms at 500 frames a second.
SIZES = [(50, 0.2), (500, 0.08), (500, 0.5), (2000, 0.5), (10000, 0.5), (20000, 0.002)]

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
            ours = float(run(BUILD / "bench" / "smoothing", file, *options))
            peer, expected = time_peer(rows, share, passes)
            difference = np.abs(np.fromfile(file).reshape(2, -1) - expected).max()
            case = [count, round(count * share), "even" if even else "uneven", passes]
            times = [f"{ours * 1e3:.4f}", f"{peer * 1e3:.1f}", f"{peer / ours:.0f}x"]
            yield [*case, *times, f"{difference:.0e}"]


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
            "LOWESS in the library, CPU time",
            ["samples", "window", "times", "robustness passes", *timings, "largest difference"],
            library_rows(Path(folder)),
        )
        print_table(
            "LOWESS from CSV to CSV, with start-up",
            ["samples", *timings],
            command_rows(Path(folder)),
        )


if __name__ == "__main__":
    main()
