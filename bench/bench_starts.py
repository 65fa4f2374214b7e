"""How near the true point trials are started, by appearance and by motion."""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable, Iterator

import pandas as pd
from measure import PROGRAM, SHARED, print_table, run

SIMULATED = [
    "--fps 240",
    "--fps 240 --hazards clutter,flicker,turning,occluder",
    "--fps 120 --colour --hazards clutter,blur,shadow",
    "--fps 60 --texture 0 --hazards second-hand,blur,flicker,shadow",
    "--fps 120 --hazards shake,flicker",
]
# The methods' constants were chosen on other seeds. Keep it so.
SEEDS = range(9001, 9004)
LIMITS_PX = {"appearance": 3, "motion": 15}


def errors_px(trials: pd.DataFrame, given: "pd.Series[bool]", *options: str) -> list[float]:
    """Of each trial that is not given its point; NaN where the start is refused."""
    with tempfile.TemporaryDirectory() as name:
        study = Path(name)
        some = trials.assign(point_x=trials.point_x[given], point_y=trials.point_y[given])
        some.to_csv(study / "trials.csv", index=False)
        subprocess.run([PROGRAM, "run", study, "-o", study / "out", *options], capture_output=True)
        starts = [
            row["start"] for row in json.loads((study / "out/run.json").read_text())["trials"]
        ]
    return [
        math.dist((start["x"], start["y"]), true) if "x" in start else math.nan
        for start, true in zip(starts, zip(trials.point_x, trials.point_y))
        if start["way"] != "given"
    ]


def read_trials(study: Path) -> pd.DataFrame:
    trials = pd.read_csv(study / "trials.csv")
    return trials.assign(video=[study / video for video in trials.video])


def desk_trials(camera: int) -> pd.DataFrame:
    """One real clip, entered at twelve different frames."""
    folder = SHARED / "footage" / "desk-pointing"
    labels = pd.read_csv(folder / f"cam{camera}_index_tip.csv").iloc[:144:12]
    trials = labels.rename(columns={"frame": "start_frame", "x": "point_x", "y": "point_y"})
    video = folder / f"cam{camera}_test.mp4"
    return trials.assign(participant="p", trial=trials.start_frame, video=video, end_frame=180)


def measure_study(trials: pd.DataFrame, errors: dict[str, list[float]]) -> None:
    """Each of a participant's first four trials is the example once."""
    turns = trials.groupby("participant").cumcount()
    for turn in turns.unique()[:4]:
        errors["appearance"] += errors_px(trials, turns == turn)
    errors["motion"] += errors_px(trials, turns < 0, "--start", "motion")


def summary(way: str, errors: list[float]) -> list[object]:
    started = [error for error in errors if not math.isnan(error)]
    right = sum(error <= LIMITS_PX[way] for error in started)
    spread = f"{statistics.median(started):.2f}, {max(started):.1f}" if started else "–"
    return [f"{right}, {len(errors) - len(started)}, {len(started) - right}", spread]


def row(name: str, studies: Iterable[pd.DataFrame]) -> list[object]:
    errors: dict[str, list[float]] = {way: [] for way in LIMITS_PX}
    for study in studies:
        measure_study(study, errors)
    return [name, *(cell for way in LIMITS_PX for cell in summary(way, errors[way]))]


def simulated(options: str) -> Iterator[pd.DataFrame]:
    with tempfile.TemporaryDirectory() as name:
        for seed in SEEDS:
            design = f"--participants 2 --trials 3 --levels 3 --seed {seed} {options}"
            run(PROGRAM, "simulate", "-o", name, *design.split())
            yield read_trials(Path(name))


def rows() -> Iterator[list[object]]:
    if not SHARED.exists():
        print(f"{SHARED} is absent: only simulated clips are scored", file=sys.stderr)
    for study in sorted(SHARED.glob("rendered/*/"), reverse=True):
        yield row(f"rendered/{study.name}", [read_trials(study)])
    for camera in range(2 * SHARED.exists()):
        yield row(f"desk-pointing, camera {camera}", [desk_trials(camera)])
    for options in SIMULATED:
        yield row(f"`{options}`", simulated(options))


if __name__ == "__main__":
    columns = ["right, refused, wrong", "error: median, worst"]
    print_table(
        "Starts: right is within 3 px by appearance, and 15 px by motion",
        ["clips", *(f"{way}: {column}" for way in LIMITS_PX for column in columns)],
        rows(),
    )
