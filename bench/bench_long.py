"""Long recordings: frames decoded for many trials in one video, and --split-trials by length."""

import random
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Mapping, Optional

import numpy as np
from counting import DecodeCounter
from measure import PROGRAM, print_table, run

TRIALS, LENGTH, RATE = 30, 200, 200
FORMS = {
    "H.264, a key frame every 50": ("usual.mp4", "keyint=50"),
    "H.264, one key frame": ("one.mp4", "keyint=infinite:scenecut=0"),
    "H.264 in AVI, reordered": ("reordered.avi", "keyint=50"),
}


def cpu_seconds(*command: object, environment: Optional[Mapping[str, str]] = None) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = [str(word) for word in command]
    subprocess.run(words, check=True, capture_output=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def film(video: Path, parameters: str) -> None:
    """A simulated patch that swings from side to side over a still background."""
    scene = (
        f"smptebars=s=640x480:r={RATE}[a];testsrc2=s=48x48:r={RATE},trim=end_frame=1,loop=-1:1[b];"
        f"[a][b]overlay=x='296-200*cos(PI*t*{RATE / LENGTH})':y=120"
    )
    coding = ["-c:v", "libx264", "-preset", "superfast", "-x264-params", parameters]
    frames = ["-frames:v", TRIALS * LENGTH]
    run("ffmpeg", "-nostdin", "-v", "error", "-filter_complex", scene, *frames, *coding, video)


def shared_video_rows(folder: Path) -> list[list[str]]:
    counter, rows = DecodeCounter(folder), []
    for title, (name, parameters) in FORMS.items():
        film(folder / name, parameters)
        lines = [
            f"p,{i},{name},{i * LENGTH},{(i + 1) * LENGTH - 1},{520 if i % 2 else 120},144\n"
            for i in random.Random(1).sample(range(TRIALS), TRIALS)
        ]
        header = "participant,trial,video,start_frame,end_frame,point_x,point_y\n"
        (folder / "trials.csv").write_text(header + "".join(lines))
        decoding = ["ffmpeg", "-nostdin", "-threads", 1, "-i", folder / name, "-f", "null", "-"]
        rows.append([title, f"{cpu_seconds(*decoding):.1f}"])
        for threads in (1, 4):
            command = [PROGRAM, "features", folder, "--threads", threads]
            seconds = cpu_seconds(*command, environment=counter.environment)
            rows[-1] += [f"{counter.take() / (TRIALS * LENGTH):.2f}", f"{seconds:.1f}"]
    return rows


def splitting_row(folder: Path, minutes: int) -> list[object]:
    """Simulated at 500 Hz: out in 0.5 s, a hold of 0.5 s, back, and a rest of 1.5 s."""
    t = np.arange(minutes * 60 * 500) / 500
    phase = np.interp(t % 3, [1, 1.5, 2, 2.5], [0, 1, 1, 0])
    x = 300 * (10 * phase**3 - 15 * phase**4 + 6 * phase**5)
    noise = np.random.default_rng(1).normal(0, 0.1, (2, len(t)))
    samples, features = folder / "long.csv", folder / "found.csv"
    table = np.column_stack([t, x + noise[0], noise[1]])
    np.savetxt(samples, table, "%.3f", ",", header="t,x,y", comments="")
    seconds = cpu_seconds(PROGRAM, "features", samples, "--split-trials", "-o", features)
    return [minutes, minutes * 20, len(features.read_text().splitlines()) - 1, f"{seconds:.2f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        print_table(
            f"{TRIALS} trials in one video of {TRIALS * LENGTH} frames, rows shuffled",
            ["video", "FFmpeg, decoding alone (CPU s)"]
            + ["1 thread: decodes per frame", "CPU s", "4 threads: decodes per frame", "CPU s"],
            shared_video_rows(Path(name)),
        )
        print_table(
            "Splitting a recording, with reading and features",
            ["minutes", "reaches planted", "found", "CPU s"],
            (splitting_row(Path(name), minutes) for minutes in (1, 10, 60)),
        )


if __name__ == "__main__":
    main()
