"""Accuracy and speed of the landmarks command. MediaPipe is a peer only by its saved output."""

import os
import sys
from pathlib import Path

import landmark_scoring as scored
import scoring
from measure import PROGRAM, SHARED, best_seconds, print_table, run

FOOTAGE = SHARED / "footage"
SIGNING = FOOTAGE / "asl-hand" / "asl_hand.25fps.mp4"


def agreement() -> None:
    pixels = scored.points_of(scored.landmarks(PROGRAM, SIGNING))
    metres = scored.points_of(scored.landmarks(PROGRAM, SIGNING, "--metric"))
    px = scored.mean_distance(pixels, scored.signing_pixels(SIGNING.parent))
    mm = 1000 * scored.mean_distance(metres, scored.signing_metres(SIGNING.parent))
    print_table("Mean distance from MediaPipe's output", ["px", "mm"], [[f"{px:.2f}", f"{mm:.2f}"]])


def fingertips() -> None:
    rows = []
    for name, clips, joint in [
        ("fingertips", scoring.fingertips(FOOTAGE, "index"), "index_tip"),
        ("fingertips", scoring.fingertips(FOOTAGE, "thumb"), "thumb_tip"),
        ("desk, camera 0", scoring.desk(FOOTAGE, 0), "index_tip"),
        ("desk, camera 1", scoring.desk(FOOTAGE, 1), "index_tip"),
    ]:
        got = scored.tip_scores(PROGRAM, clips, joint)
        rows.append([name, joint, f"{got.held:.1%}", f"{got.silent:.1%}", f"{got.median_px:.1f}"])
    print_table("Fingertips", ["clips", "joint", "within 20 px", "further", "median px"], rows)


def false_hands() -> None:
    videos = [*sorted(SHARED.glob("rendered/*/*.mp4")), FOOTAGE / "glider-240fps" / "video.mp4"]
    found = sum(scored.landmarks(PROGRAM, video).wrist_x.notna().any() for video in videos)
    print_table("Clips with no filmed hand", ["clips", "with a hand found"], [[len(videos), found]])


def milliseconds_a_frame(video: Path, threads: int) -> str:
    command = [PROGRAM, "landmarks", video, f"--threads={threads}"]
    frames = run(*command).count("\n") - 1
    return f"{1000 * best_seconds(lambda: run(*command)) / frames:.1f}"


def speed() -> None:
    threads = sorted({1, len(os.sched_getaffinity(0))})
    clips = {
        "one hand, 620x1080, 25 fps": SIGNING,
        "no hand, 800x600, 500 fps": SHARED / "rendered" / "plain" / "p02_t01.mp4",
    }
    print_table(
        "Milliseconds a frame, the whole command",
        ["clip", *(f"--threads {count}" for count in threads)],
        ([name, *(milliseconds_a_frame(clips[name], n) for n in threads)] for name in clips),
    )


if __name__ == "__main__":
    if not FOOTAGE.exists():
        print("The landmarks benchmark needs ../shared/data, which is absent.")
        sys.exit()
    agreement()
    fingertips()
    false_hands()
    speed()
