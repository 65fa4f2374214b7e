"""The commands that read samples and tables, on simulated ones."""

from functools import partial
from pathlib import Path
from typing import Iterator

import chain_peer
import endurance_peer
import fitts_peer
import numpy as np
import pandas as pd
from bench_import import peer_seconds
from race import Course, Peer, Race, handtrace, r_script, test_support
from races_footage import whole_job
from scipy.signal import savgol_filter

LOWESS_IN_R = """d <- fread('long.csv')
for (axis in c('x', 'y')) d[[axis]] <- lowess(d$t, d[[axis]], 40 / nrow(d), 0, 0)$y
d[, vx := c(0, diff(x) / diff(t))][, vy := c(0, diff(y) / diff(t))][, speed := sqrt(vx^2 + vy^2)]
fwrite(d[, acceleration := c(0, diff(speed) / diff(t))], 'out')"""


def long_recordings(scale: int) -> Iterator[Race]:
    minutes, random = 6 * scale, np.random.default_rng(11)
    t = np.arange(minutes * 60 * 500) / 500
    way = np.clip(2 * np.sin(2 * t), -1, 1)
    noise = random.normal(0, 0.3, (2, len(t)))
    x, y = 400 + 200 * np.sin(np.pi / 2 * way) + noise[0], 300 + 50 * way**3 + noise[1]
    pd.DataFrame({"t": t, "x": x, "y": y}).round(3).to_csv("long.csv", index=False)
    about = f"{minutes} min at 500 Hz"
    yield Race("smooth long.csv -o out", about, r_script("R's lowess and data.table", LOWESS_IN_R))
    whole = Peer("pandas and SciPy", lambda: chain_peer.measures(pd.read_csv("long.csv")))
    yield Race("features long.csv --segment none -o out", f"{about}, as one trial", whole)
    split = Peer("pandas and SciPy", lambda: chain_peer.split_and_measure(pd.read_csv("long.csv")))
    yield Race("features long.csv --split-trials -o out", f"{about}, split", split)

    arm = endurance_peer.swinging_arm(np.arange(minutes * 60 * 90) / 90)
    (arm + random.normal(0, 5e-4, arm.shape)).assign(t=arm.t).round(5).to_csv(
        "arm.csv", index=False
    )
    smooth = partial(savgol_filter, window_length=11, polyorder=2, axis=0)
    torque = Peer(
        "pandas and SciPy", lambda: endurance_peer.mean_torque(pd.read_csv("arm.csv"), smooth)
    )
    yield Race("endurance arm.csv -o out", f"{minutes} min at 90 Hz", torque)

    exports, names = test_support("exports"), [f"point{i}" for i in range(21)]
    places = exports.walk(minutes * 60 * 30, len(names), seed=5)[..., :2] / 3
    path = exports.save(Path("deeplabcut.csv"), exports.deeplabcut(names, places))
    importing = Peer("pandas", partial(peer_seconds, path, Path()))
    yield Race(f"import {path} --fps 30 -o out", f"DeepLabCut, {minutes} min", importing)


def study_of_samples(scale: int) -> Iterator[Race]:
    handtrace(
        f"simulate -o sampled --samples-only --participants 20 --trials {12 * scale} --seed 7"
    )
    about = f"{240 * scale:,} trials of samples"
    measuring = Peer("pandas and SciPy", lambda: chain_peer.features(Path("sampled")).to_csv("out"))
    yield Race("features sampled -o out", about, measuring)
    yield from whole_job("sampled", about)


def wide_table(scale: int) -> Iterator[Race]:
    count, random = 10_000 * scale, np.random.default_rng(3)
    labels = random.integers(3, size=count)
    values = random.normal(size=(count, 40)) + np.outer(labels, random.normal(0, 0.3, 40))
    table = pd.DataFrame(values.round(6)).add_prefix("measure")
    table.assign(participant=np.arange(count) % 50, parallax=labels).to_csv("wide.csv", index=False)
    about, options = f"{count:,} rows of 40", "--label parallax --models forest --trees 20"
    forests = []

    def classify() -> None:
        forests.append(chain_peer.classify(pd.read_csv("wide.csv"), 20, False))

    def predict() -> None:
        rows = pd.read_csv("wide.csv")
        shares = forests[0].predict_proba(rows.filter(like="measure").to_numpy())
        rows[["participant", "parallax"]].join(pd.DataFrame(shares)).to_csv("out")

    line = f"classify wide.csv {options} --permutations 0"
    yield Race(f"{line} -o out", about, Peer("scikit-learn", classify))
    handtrace(f"{line} -o trained")
    yield Race("predict trained wide.csv -o out", about, Peer("scikit-learn", predict))


def fitts_log(scale: int) -> Iterator[Race]:
    log = fitts_peer.simulated_log(10 * scale, 19, 7)
    log.round(4).to_csv("log.csv", index=False)

    def fit() -> None:
        rows = pd.read_csv("log.csv")
        fitts_peer.throughput(rows)
        fitts_peer.fits(rows)

    yield Race("fitts log.csv -o out", f"{len(log):,} rows", Peer("statsmodels", fit))


def file_names(scale: int) -> Iterator[Race]:
    handtrace("simulate -o one --participants 1 --trials 2 --width 160 --height 120 --fps 60")
    clip, folder = next(Path("one").rglob("*.mp4")), Path("named")
    folder.mkdir()
    for index in range(100 * scale):
        (folder / f"p{index // 20}_{'ab'[index % 2]}_{index}.mp4").write_bytes(clip.read_bytes())
    line = "init named --pattern {participant}_{condition}_{trial}"
    yield Race(line, f"{100 * scale:,} clips", leaves=("named/trials.csv", "named/study.ini"))


COURSES: list[Course] = [long_recordings, study_of_samples, wide_table, fitts_log, file_names]
