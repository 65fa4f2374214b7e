"""How well submovements and onsets are found, and the decomposition's time beside SciPy's.

An argument sets the seed of the simulated data.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

import numpy as np
import pandas as pd
import reaches
from measure import PROGRAM, SHARED, print_table, run
from reaches import Array, Random, Trial
from scipy.optimize import least_squares

COUNT = "numOfCorrectiveSubmovements"
Row = list[object]


def handtrace(*arguments: object) -> str:
    return run(PROGRAM, *arguments)


def features(study: Path) -> pd.DataFrame:
    return reaches.extended_features(handtrace, study)


def single_rows(folder: Path, random: Random) -> Iterator[Row]:
    for flaw in reaches.FLAWS:
        shapes = [(bell, path) for bell in reaches.BELLS for path in reaches.PATHS] * 20
        trials = [reaches.single_reach(random, *shape, flaw) for shape in shapes]
        found = features(reaches.write_trials(folder, trials))
        split = (found.numOfSubmovements > 1).sum()
        yield [flaw, found[COUNT].count(), (found[COUNT] > 0).sum(), split]


def found_row(name: str, counts: "pd.Series[float]", shares: "pd.Series[float]") -> Row:
    cells = [
        f"{(counts[part] == 1).sum()} of {part.sum()}" for part in (shares > 0.05, shares <= 0.05)
    ]
    return [name, *cells, (counts > 1).sum()]


def correction_rows(folder: Path, seed: int) -> Iterator[Row]:
    for rate, jitter in [(500, 0.3), (500, 1), (120, 0.3), (60, 0.5), (30, 0.3)]:
        options = ["--participants", 40, "--trials", 10, "--fps", rate, "--jitter", jitter]
        handtrace("simulate", "-o", folder, "--samples-only", "--seed", seed + rate, *options)
        truth = features(folder).merge(pd.read_csv(folder / "planted.csv"))
        speed = 1.875 * np.hypot(truth.correction_x, truth.correction_y) / truth.correction_duration
        name = f"simulated samples, {rate} Hz, noise {jitter} px"
        yield found_row(name, truth[COUNT], speed / truth.maxVel)
    if (plain := SHARED / "rendered" / "plain").exists():
        found = features(plain)
        tracks = [pd.read_csv((plain / name).with_suffix(".truth.csv")) for name in found.video]
        shares = pd.Series(map(reaches.correction_share, tracks))
        yield found_row("rendered/plain, tracked from the videos", found[COUNT], shares)


def cpu_seconds(*arguments: object) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(3):
        before = used()
        handtrace(*arguments, "--threads", 1)
        times.append(used() - before)
    return min(times)


def extra_ms(study: Path, trials: int) -> float:
    """All that the extended set adds, for each trial."""
    extended = cpu_seconds("features", study, "--feature-set", "extended")
    return 1000 * (extended - cpu_seconds("features", study)) / trials


def peer_ms(trial: Trial, truth: Array, random: Random) -> float:
    """One fit to every sixth sample, told the number of pieces and started near the truth."""
    times, points = trial[0][::6], trial[1][::6]
    guess = truth * random.uniform(0.9, 1.1, truth.shape)
    guess[:, 0] = truth[:, 0] + truth[:, 1] * random.uniform(-0.1, 0.1, len(truth))
    start = time.process_time()
    least_squares(
        lambda x: (reaches.sum_of_pieces(times, x.reshape(truth.shape)) - points).ravel(),
        guess.ravel(),
        method="lm",
    )
    return 1000 * (time.process_time() - start)


def speed_rows(folder: Path, random: Random) -> Iterator[Row]:
    for count, axes in [(1, 2), (2, 2), (3, 3), (6, 3), (12, 3)]:
        made = [reaches.chain(random, count, axes, 0.3) for _ in range(600 // count)]
        study = reaches.write_trials(folder, [trial for trial, _ in made])
        right = (features(study).numOfSubmovements == count).mean()
        ours = extra_ms(study, len(made))
        peer = np.mean([peer_ms(*one, random) for one in made[:30]])
        yield [
            f"{count}, {axes}D",
            f"{right:.0%}",
            f"{ours:.2f}",
            f"{peer:.1f}",
            f"{peer / ours:.1f}",
        ]


def study_rows() -> Iterator[Row]:
    for study in sorted((SHARED / "studies").glob("*")):
        found = features(study)
        error = (found.submovementFitError / found.trajLength).median()
        middle = found[["numOfSubmovements", COUNT]].median()
        row: Row = [study.name, f"{found[COUNT].count()} of {len(found)}", *middle, f"{error:.1%}"]
        late = (found.reactTime - found.ref_rt).abs().median() if "ref_rt" in found else None
        yield row + [f"{extra_ms(study, len(found)):.1f}", f"{1000 * late:.1f}" if late else ""]


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 2
    random = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = ["noise", "reaches", "with a correction", "with a second piece"]
        print_table("Simulated single reaches", header, single_rows(folder / "made", random))
        header = ["data", "found, above 5% of peak speed", "found, below", "more than one"]
        print_table("One true correction", header, correction_rows(folder / "simulated", seed))
        header = ["pieces", "right number", "ms a trial", "SciPy, one fit", "ratio"]
        print_table("Time on one core", header, speed_rows(folder / "made", random))
    header = ["study", "decomposed", "pieces", "corrections", "fit error / path", "ms a trial"]
    print_table("Real studies (medians)", header + ["reaction time off by, ms"], study_rows())


if __name__ == "__main__":
    main()
