"""High-speed footage with exact truth and a real hand: one real frame, moved along a known path."""

import subprocess
from pathlib import Path

import cv2
import numpy as np
import pandas as pd


def reach(fps: int, travel: tuple[float, float], turn_degrees: float) -> pd.DataFrame:
    """A second: rest, a minimum-jerk movement of 0.45 s, and rest."""
    seconds = np.arange(fps) / fps
    phase = np.clip((seconds - 0.25) / 0.45, 0, 1)
    share = 10 * phase**3 - 15 * phase**4 + 6 * phase**5 - 0.5
    columns = {"x": travel[0] * share, "y": travel[1] * share, "turn": turn_degrees * share}
    return pd.DataFrame({"t": seconds, **columns})


def write_clip(
    source: Path, frame: int, point: tuple[float, float], path: pd.DataFrame, target: Path
) -> pd.DataFrame:
    """Turns the frame about `point`, adds sensor noise, and gives that point's true track."""
    capture = cv2.VideoCapture(str(source))
    picture = [capture.read()[1] for _ in range(frame + 1)][-1]
    height, width = picture.shape[:2]
    noise = np.random.default_rng(0).normal(0, 2, (height + 64, width, 1)).astype(np.float32)
    raw = f"-f rawvideo -pix_fmt bgr24 -s {width}x{height} -r {round(1 / path.t[1])} -i -"
    coding = "-preset veryfast -crf 22 -pix_fmt yuv420p"
    command = ["ffmpeg", "-v", "error", "-y", *raw.split(), *coding.split(), str(target)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for index, (x, y, turn) in enumerate(zip(path.x, path.y, path.turn)):
            matrix = cv2.getRotationMatrix2D(point, turn, 1) + [[0, 0, x], [0, 0, y]]
            moved = cv2.warpAffine(picture, matrix, (width, height), None, cv2.INTER_CUBIC)
            noisy = moved + noise[index * 37 % 64 :][:height]
            encoder.stdin.write(noisy.clip(0, 255).round().astype(np.uint8).tobytes())
    return pd.DataFrame({"t": path.t, "x": point[0] + path.x, "y": point[1] + path.y})
