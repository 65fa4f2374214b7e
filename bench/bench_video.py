"""Decoding beside OpenCV's VideoCapture and the ffmpeg program, with window costs and memory."""

import json
import os
import tempfile
from pathlib import Path

import cv2
from measure import BUILD, PROGRAM, best_seconds, print_table, run

# Name, size, frames and ffmpeg's options. The footage is a test pattern with noise.
CLIPS = [
    ("short.mp4", "800x600", 40, "-preset veryfast -crf 26"),
    ("h264.mp4", "800x600", 500, "-preset veryfast -crf 26"),
    ("mjpeg.avi", "800x600", 500, "-c:v mjpeg -q:v 5"),
    ("1080p.mp4", "1920x1080", 150, "-preset veryfast -crf 26"),
    ("1080p-hevc.mp4", "1920x1080", 100, "-c:v libx265 -preset ultrafast -crf 28"),
    ("1080p-mjpeg.avi", "1920x1080", 100, "-c:v mjpeg -q:v 5"),
    ("4k.mp4", "3840x2160", 60, "-preset veryfast -crf 30"),
]


def read_with_opencv(clip: Path, threads: int) -> None:
    """OpenCV 4.6 sizes FFmpeg's thread pool itself, so the callers also limit the cores."""
    cv2.setNumThreads(threads)
    capture = cv2.VideoCapture(str(clip))
    while capture.read()[0]:
        pass


def library_seconds(clip: Path, threads: int) -> dict[str, float]:
    tries = [json.loads(run(BUILD / "bench" / "decode", clip, threads)) for _ in range(3)]
    return {key: min(each[key] for each in tries) for key in tries[0]}


def compare(clip: Path, frames: int, threads: int) -> list[object]:
    ours = library_seconds(clip, threads)["clip"]
    opencv = best_seconds(lambda: read_with_opencv(clip, threads))
    probe = best_seconds(lambda: run(PROGRAM, "probe", clip, "--threads", threads))
    ffmpeg = best_seconds(lambda: run("ffmpeg", "-threads", threads, "-i", clip, "-f", "null", "-"))
    rates = [f"{frames / seconds:.0f}" for seconds in (ours, opencv, probe, ffmpeg)]
    return [clip.name, threads, *rates, f"{opencv / ours:.1f}x", f"{ffmpeg / probe:.1f}x"]


def costs(clip: Path) -> list[object]:
    seconds = library_seconds(clip, 1)
    report = clip.with_suffix(".memory")
    run("/usr/bin/time", "-f", "%M", "-o", report, PROGRAM, "probe", clip, "--threads", 64)
    return [
        clip.name,
        *(f"{seconds[key] * 1e3:.1f}" for key in ("open", "step_back")),
        *(f"{seconds[key] * 1e6:.0f}" for key in ("grey_window", "colour_window")),
        int(report.read_text()) // 1024,
    ]


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = []
        for clip, size, frames, options in CLIPS:
            pattern = ["-f", "lavfi", "-i", f"testsrc2={size}:r=500,noise=c0s=4:c0f=t"]
            run("ffmpeg", *pattern, "-frames:v", frames, *options.split(), folder / clip)
            for threads in (1, 2):
                os.sched_setaffinity(0, cores[:threads])
                rows.append(compare(folder / clip, frames, threads))
            os.sched_setaffinity(0, cores)
        print_table(
            "Frames decoded per second",
            ["clip", "cores", "library", "VideoCapture", "probe", "ffmpeg"]
            + ["library / VideoCapture", "probe / ffmpeg"],
            rows,
        )
        print_table(
            "Costs on one thread, for a 192 px window; peak memory with 64 threads",
            ["clip", "open, ms", "step back, ms", "grey, us", "colour, us", "memory, MB"],
            [costs(folder / clip) for clip, *_ in CLIPS],
        )


if __name__ == "__main__":
    main()
