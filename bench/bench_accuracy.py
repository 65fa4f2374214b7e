"""How exactly each tracker follows reference tracks, and how the default one bears hazards."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import scoring
from measure import PROGRAM, SHARED, print_table, run
from scoring import Clip

TRACKERS = ["anchored", "kcf", "sct", "opencv-kcf", "opencv-csrt"]
HARD = "clutter,flicker,turning,occluder"
HAZARDS = [
    "--hazards none",
    f"--hazards {HARD}",
    "--hazards shake,blur",
    "--hazards leaving,clutter",
    "--hazards second-hand,shadow",
    "--hazards all",
    "--hazards blur,shadow,occluder,turning --fps 240",
    "--hazards blur,clutter,occluder --fps 120 --colour",
    "--hazards blur,shadow,occluder,turning --fps 60",
]
# The tracker's constants were chosen on other seeds. Keep it so.
SEEDS = range(9001, 9005)


def tracks_of(clips: list[Clip], *options: str) -> list[pd.DataFrame]:
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(scoring.track, PROGRAM, clip, *options) for clip in clips]
    return [job.result() for job in jobs]


def summary(tracks: list[pd.DataFrame], real: bool = False) -> str:
    scores = scoring.score(tracks)
    error = scores.median_px if real else scores.rms_px
    return f"{scores.held:.1%}, {scores.silent:.1%}, {error:.2f}"


def compare_trackers() -> None:
    footage = SHARED / "footage"
    sets = {
        "rendered/plain": scoring.rendered(SHARED / "rendered" / "plain"),
        "rendered/hard": scoring.rendered(SHARED / "rendered" / "hard"),
        "desk-pointing, camera 0": scoring.desk(footage, 0),
        "desk-pointing, camera 1": scoring.desk(footage, 1),
        "glider": scoring.glider(footage),
        "fingertips, index": scoring.fingertips(footage, "index"),
        "fingertips, thumb": scoring.fingertips(footage, "thumb"),
    }
    print_table(
        "Held, silent, and error in pixels",
        ["clips", *TRACKERS],
        (
            [name] + [summary(tracks_of(clips, "--tracker", t), "/" not in name) for t in TRACKERS]
            for name, clips in sets.items()
        ),
    )


def peak_speeds(tracks: list[pd.DataFrame]) -> "pd.Series[float]":
    return pd.Series([scoring.peak_speed(PROGRAM, each) for each in tracks])


def steadiness(study: Path) -> list[object]:
    clips = scoring.rendered(study)
    ours = peak_speeds(tracks_of(clips))
    errors = (ours / peak_speeds([clip.reference for clip in clips]) - 1).abs()
    changes, held = [], []
    for shift in [(2, 0), (-2, 0), (0, 2), (0, -2)]:
        tracks = tracks_of([clip.shifted(*shift) for clip in clips])
        changes += list((peak_speeds(tracks) / ours - 1).abs())
        held += [scoring.score([each]).held for each in tracks]
    shares = [errors.median(), errors.max(), np.median(changes), max(changes), min(held)]
    return [f"rendered/{study.name}", *(f"{share:.2%}" for share in shares)]


def under_hazards(options: str, folder: Path) -> list[pd.DataFrame]:
    tracks = []
    for seed in SEEDS:
        run(PROGRAM, "simulate", "-o", folder, "--trials=1", "--seed", seed, *options.split())
        tracks += tracks_of(scoring.rendered(folder))
    return tracks


def print_calibration(frames: pd.DataFrame) -> None:
    bands = frames.groupby(pd.cut(frames.confidence, [0, 0.5, 0.7, 0.9, 1])).error
    print_table(
        "Error by confidence, over all those clips",
        ["confidence", "frames", "median, px", "over 2 px", "over 10 px"],
        (
            [band, len(errors), f"{errors.median():.2f}"]
            + [f"{(errors > limit).mean():.1%}" for limit in (2, 10)]
            for band, errors in bands
        ),
    )


def main() -> None:
    if SHARED.exists():
        compare_trackers()
        print_table(
            "Peak speed against the truth, and with the start moved by 2 px",
            ["clips", "median error", "worst", "median change", "worst", "least held by a clip"],
            map(steadiness, sorted(SHARED.glob("rendered/*/"), reverse=True)),
        )
    else:
        print(f"{SHARED} is absent: only simulated clips are scored", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        results = {options: under_hazards(options, Path(name) / "study") for options in HAZARDS}
    print_table(
        "Simulated clips: held, silent, and error in pixels",
        ["options of `simulate`", "scores", "clips over 90% held"],
        (
            [f"`{options}`", summary(tracks)]
            + [f"{sum(scoring.score([each]).held > 0.9 for each in tracks)} of {len(tracks)}"]
            for options, tracks in results.items()
        ),
    )
    print_calibration(pd.concat(track for tracks in results.values() for track in tracks))


if __name__ == "__main__":
    main()
