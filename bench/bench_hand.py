"""The hand tracker beside the landmark network on every frame."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import scoring
import warped
from measure import PROGRAM, SHARED, best_seconds, print_table, run
from scoring import Clip

FOOTAGE = SHARED / "footage"
# Source, frame, frames a second, travel in pixels, and turn in degrees.
WARPS = [
    ("desk-pointing/cam0_test.mp4", 100, 500, (180, -90), 0),
    ("desk-pointing/cam1_test.mp4", 60, 500, (-160, 120), 10),
    ("fingertips/rotation_3.mp4", 10, 500, (-240, 30), -15),
    ("fingertips/scale_2.mp4", 30, 1000, (200, 60), 5),
    ("asl-hand/asl_hand.25fps.mp4", 150, 240, (-80, 260), 10),
]


def both(video: Path, joint: str = "index_tip") -> list[pd.DataFrame]:
    fused = scoring.table_from(PROGRAM, "track", video, "--joint", joint)
    return [fused, scoring.joint_of(scoring.table_from(PROGRAM, "landmarks", video), joint)]


def accuracy(name: str, clips: list[Clip]) -> list[object]:
    pairs = [[scoring.compare(table, clip) for table in both(clip.video)] for clip in clips]
    scores = [scoring.score(tracks) for tracks in zip(*pairs)]
    return [name, *(f"{each.held:.1%}, {each.silent:.1%}" for each in scores)]


def at_rest(joint: str) -> list[object]:
    fused, network = both(FOOTAGE / "asl-hand" / "asl_hand.25fps.mp4", joint)
    ours, theirs = (scoring.jitter_at_rest(each, network) for each in (fused, network))
    return [joint, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"]


def at_high_speed(number: int, folder: Path) -> list[object]:
    source, frame, fps, travel, turn = WARPS[number]
    clip = folder / "warped.mp4"
    tip = scoring.joint_of(scoring.table_from(PROGRAM, "landmarks", FOOTAGE / source), "index_tip")
    point, path = (tip.x[frame], tip.y[frame]), warped.reach(fps, travel, turn)
    true_peak = scoring.peak_speed(
        PROGRAM, warped.write_clip(FOOTAGE / source, frame, point, path, clip)
    )
    peaks = [f"{scoring.peak_speed(PROGRAM, each) / true_peak - 1:+.2%}" for each in both(clip)]
    decoding, ours, network = np.min(
        [
            [
                best_seconds(lambda: run(PROGRAM, command, clip, "--threads=1"), 1)
                for command in ("probe", "track", "landmarks")
            ]
            for _ in range(4)
        ],
        axis=0,
    )
    seconds = [f"{each:.2f}" for each in (decoding, ours, network)]
    return [f"{Path(source).stem}, {fps} fps", *peaks, *seconds, f"{network / ours:.1f}x"]


def main() -> None:
    if not FOOTAGE.exists():
        sys.exit(f"{FOOTAGE} is absent, and this needs real hands")
    sets = {
        "fingertips": scoring.fingertips(FOOTAGE, "index"),
        "desk-pointing, camera 0": scoring.desk(FOOTAGE, 0),
        "desk-pointing, camera 1": scoring.desk(FOOTAGE, 1),
    }
    print_table(
        "Index tip with no point given: held and silent, at 20 px",
        ["clips", "`track`", "`landmarks`"],
        (accuracy(name, clips) for name, clips in sets.items()),
    )
    print_table(
        "Jitter where the signing hand rests, in pixels",
        ["joint", "`track`", "`landmarks`", "ratio"],
        map(at_rest, ["wrist", "thumb_tip", "index_tip", "pinky_tip"]),
    )
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "A real frame moved along a known path: error of peak speed, and seconds on one thread",
            ["frame from", "`track`", "`landmarks`", "decoding", "`track`", "`landmarks`", "gain"],
            (at_high_speed(number, Path(folder)) for number in range(len(WARPS))),
        )


if __name__ == "__main__":
    main()
