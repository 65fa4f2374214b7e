"""Tracking speed and the overlay beside OpenCV, a whole run beside decoding, and memory."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt
import scoring
from measure import BUILD, PROGRAM, SHARED, best_cpu_seconds, best_seconds, print_table, run
from scoring import Clip

SIMULATED = {
    "simulated 1080p colour, 240 fps": "--width 1920 --height 1080 --colour --fps 240",
    "simulated 320x240, 500 fps": "--width 320 --height 240",
}


def opencv_box(clip: Clip, height: int) -> tuple[int, int, int, int]:
    """The box that handtrace takes for a point."""
    (x, y), size = clip.start(), clip.box_px or max(48, round(0.08 * height))
    return round(x - size / 2), round(y - size / 2), size, size


def opencv_seconds(clip: Clip) -> list[float]:
    """Decoding and tracking."""
    start, tracking = time.perf_counter(), 0.0
    capture, tracker = cv2.VideoCapture(str(clip.video)), cv2.TrackerKCF_create()
    frames = clip.reference.index
    for index in range(frames[-1] + 1):
        picture = capture.read()[1]
        tracking -= time.perf_counter()
        if index == frames[0]:
            tracker.init(picture, opencv_box(clip, len(picture)))
        elif index > frames[0]:
            tracker.update(picture)
        tracking += time.perf_counter()
    return [time.perf_counter() - start - tracking, tracking]


def library_seconds(clip: Clip) -> dict[str, float]:
    return dict(json.loads(run(BUILD / "bench" / "tracking", clip.video, *clip.options())))


def seconds_of(clip: Clip) -> npt.NDArray[np.float64]:
    tries = []
    for _ in range(3):
        ours = library_seconds(clip)
        words = [PROGRAM, "track", clip.video, "--threads=1", *clip.options()]
        command = best_seconds(lambda: run(*words), 1)
        tries.append([ours["decoding"], ours["tracking"], command, *opencv_seconds(clip)])
    best: npt.NDArray[np.float64] = np.min(tries, axis=0)
    return best


def compare(name: str, clips: list[Clip]) -> list[object]:
    decoding, tracking, command, their_decoding, kcf = np.sum([seconds_of(c) for c in clips], 0)
    frames, both, theirs = sum(len(c.reference) for c in clips), decoding + tracking, kcf
    times = [f"{seconds / frames * 1e6:.0f}" for seconds in (decoding, tracking, kcf)]
    theirs += their_decoding
    return [name, *times, *(f"{x:.1f}x" for x in (kcf / tracking, theirs / both, theirs / command))]


def opencv_overlay(clip: Clip, path: Path, codec: str) -> None:
    """Tracks, draws a ring, a trail and a caption, and encodes, in one pass."""
    capture, tracker = cv2.VideoCapture(str(clip.video)), cv2.TrackerKCF_create()
    picture = capture.read()[1]
    tracker.init(picture, opencv_box(clip, len(picture)))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), 30, picture.shape[1::-1])
    trail = []
    while picture is not None:
        left, top, width, height = tracker.update(picture)[1]
        trail.append((left + width // 2, top + height // 2))
        cv2.polylines(picture, [np.array(trail, np.int32)], False, (255, 211, 34), 2, cv2.LINE_AA)
        cv2.circle(picture, trail[-1], 10, (255, 211, 34), 2, cv2.LINE_AA)
        cv2.putText(picture, f"frame {len(trail)}", (8, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.6, 0)
        writer.write(picture)
        picture = capture.read()[1]
    writer.release()


def overlay(name: str, clip: Clip, path: Path) -> list[object]:
    words = [PROGRAM, "track", clip.video, "--threads=1", *clip.options(), "--overlay", path]
    ours = best_cpu_seconds(lambda: run(*words), 2)
    peers = [best_cpu_seconds(lambda: opencv_overlay(clip, path, c), 1) for c in ("avc1", "mp4v")]
    return [name, f"{ours:.2f}", *(f"{theirs / ours:.1f}x" for theirs in peers)]


def whole_run(study: Path, out: Path) -> list[object]:
    clips, tries = scoring.rendered(study), []

    def first_run_seconds(threads: int) -> float:
        shutil.rmtree(out, ignore_errors=True)  # or its tracks would be reused
        return best_seconds(lambda: run(PROGRAM, "run", study, "-o", out, "--threads", threads), 1)

    for _ in range(7):  # in turn, so that a slow spell of the machine hits all alike
        tries.append(
            [sum(library_seconds(clip)["decoding"] for clip in clips)]
            + [first_run_seconds(threads) for threads in (1, 2)]
        )
    decoding, *seconds = np.min(tries, axis=0)
    ratios = [f"{seconds[0] / decoding:.2f}x", f"{seconds[0] / seconds[1]:.2f}x"]
    return [study.name, *(f"{each:.2f}" for each in (decoding, *seconds)), *ratios]


def megabytes(report: Path, *command: object) -> int:
    run("/usr/bin/time", "-f", "%M", "-o", report, PROGRAM, *command)
    return int(report.read_text()) // 1024


def memory(name: str, clip: Clip, folder: Path) -> list[object]:
    """Looping the clip also makes the point jump, and so be lost and searched for."""
    looped, (x, y) = folder / "looped.mp4", clip.start()
    run("ffmpeg", "-y", "-stream_loop", 19, "-i", clip.video, "-c", "copy", looped)
    last = clip.reference.iloc[-1]
    backward = [f"--point={last.x},{last.y}", "--point-frame", last.name]
    cases = [
        [clip.video, f"--point={x},{y}"],
        [looped, f"--point={x},{y}"],
        [clip.video, *backward],
    ]
    return [name, *(megabytes(folder / "peak", "track", *case) for case in cases)]


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        studies = {f"rendered/{each.name}": each for each in sorted(SHARED.glob("rendered/*/"))}
        for number, (title, options) in enumerate(SIMULATED.items()):
            study = studies[title] = folder / f"simulated-{number + 1}"
            run(PROGRAM, "simulate", "-o", study, "--trials=1", *options.split())
        sets = {title: scoring.rendered(study)[:4] for title, study in studies.items()}
        if SHARED.exists():
            sets["desk-pointing, 30 fps"] = scoring.desk(SHARED / "footage", 1)
            sets["glider, 240 fps"] = scoring.glider(SHARED / "footage")
        os.sched_setaffinity(0, cores[:1])
        print_table(
            "One core: microseconds a frame, and speed against OpenCV's KCF",
            ["clips", "decoding", "tracking", "OpenCV's KCF"]
            + ["tracker alone", "with decoding", "as a command"],
            (compare(title, clips) for title, clips in sets.items()),
        )
        print_table(
            "`track --overlay` on one core, against a script with OpenCV's KCF and VideoWriter",
            ["clip", "seconds", "writing H.264", "writing MPEG-4"],
            (overlay(title, sets[title][0], folder / "overlay.mp4") for title in studies),
        )
        os.sched_setaffinity(0, cores)
        print_table(
            "`run` on a study, in seconds",
            ["study", "decoding alone", "1 thread", "2 threads", "run / decoding", "gain of 2"],
            (whole_run(study, folder / f"out-{study.name}") for study in studies.values()),
        )
        print_table(
            "Peak memory of `track`, in MB",
            ["clip", "once", "looped 20 times", "backward"],
            (memory(title, sets[title][0], folder) for title in studies),
        )


if __name__ == "__main__":
    main()
