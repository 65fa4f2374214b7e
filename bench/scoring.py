"""Clips with a reference track, and the scores of a tracker on them. The tests use these too."""

import io
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Clip:
    video: Path
    reference: pd.DataFrame  # x, y and visible, indexed by frame; tracking starts at its first row
    tolerance_px: float
    box_px: int = 0
    shift_px: tuple[float, float] = (0, 0)  # of the start, away from the reference

    def shifted(self, x: float, y: float) -> "Clip":
        return replace(self, shift_px=(x, y))

    def start(self) -> tuple[float, float]:
        first = self.reference.iloc[0]
        return first.x + self.shift_px[0], first.y + self.shift_px[1]

    def options(self) -> list[str]:
        (x, y), box, frames = self.start(), self.box_px, self.reference.index
        start = f"--box={x - box / 2},{y - box / 2},{box},{box}" if box else f"--point={x},{y}"
        return [start, f"--start-frame={frames[0]}", f"--end-frame={frames[-1]}"]


@dataclass(frozen=True)
class Scores:
    held: float  # share of visible frames reported within the tolerance
    silent: float  # share of all frames reported, yet beyond the tolerance
    rms_px: float  # over a clip's reported visible frames; the median clip's
    median_px: float  # over all reported visible frames


def read_reference(path: Path, prefix: str = "", first_frame: int = 0) -> pd.DataFrame:
    table = pd.read_csv(path, index_col="frame").loc[first_frame:]
    table = table.rename(columns={f"{prefix}x": "x", f"{prefix}y": "y"})
    return table if "visible" in table else table.assign(visible=1)


def rendered(study: Path) -> list[Clip]:
    videos = [study / name for name in pd.read_csv(study / "trials.csv").video]
    return [Clip(video, read_reference(video.with_suffix(".truth.csv")), 10) for video in videos]


def desk(footage: Path, camera: int) -> list[Clip]:
    folder = footage / "desk-pointing"
    reference = read_reference(folder / f"cam{camera}_index_tip.csv")
    return [Clip(folder / f"cam{camera}_test.mp4", reference, 20)]


def glider(footage: Path) -> list[Clip]:
    folder = footage / "glider-240fps"
    return [Clip(folder / "video.mp4", read_reference(folder / "points.csv", "", 4), 20, 56)]


def fingertips(footage: Path, finger: str) -> list[Clip]:
    return [
        Clip(video, read_reference(video.with_suffix(".points.csv"), f"{finger}_"), 20)
        for video in sorted((footage / "fingertips").glob("*.mp4"))
    ]


def table_from(*command: object) -> pd.DataFrame:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{words} failed:\n{result.stderr}")
    return pd.read_csv(io.StringIO(result.stdout))


def joint_of(table: pd.DataFrame, joint: str) -> pd.DataFrame:
    return table.rename(columns={f"{joint}_x": "x", f"{joint}_y": "y"})


def track(program: Path, clip: Clip, *options: object) -> pd.DataFrame:
    command = [program, "track", clip.video, "--threads=1", *clip.options(), *options]
    return compare(table_from(*command), clip)


def compare(table: pd.DataFrame, clip: Clip) -> pd.DataFrame:
    """The track in the reference's frames, with its `error` in pixels and `visible`."""
    table = table.set_index("frame").loc[clip.reference.index]
    error = np.hypot(table.x - clip.reference.x, table.y - clip.reference.y)
    return table.assign(error=error, visible=clip.reference.visible == 1, limit=clip.tolerance_px)


def score(tracks: Sequence[pd.DataFrame]) -> Scores:
    frames = pd.concat(tracks)
    seen = frames[frames.visible]
    return Scores(
        held=(seen.error <= seen.limit).mean(),
        silent=(frames.error > frames.limit).mean(),
        rms_px=np.median([np.sqrt((each.error[each.visible] ** 2).mean()) for each in tracks]),
        median_px=seen.error.median(),
    )


def jitter_at_rest(table: pd.DataFrame, guide: pd.DataFrame) -> float:
    """The median distance of a position from the middle of its neighbours, in the frames where the
    guide's running median moves by under 4 px in 8 frames."""
    steady = guide[["x", "y"]].rolling(9, center=True).median()
    travel = steady.shift(-4) - steady.shift(4)
    kink = table[["x", "y"]].diff().diff().shift(-1) / 2
    return float(np.hypot(kink.x, kink.y)[np.hypot(travel.x, travel.y) < 4].median())


def peak_speed(program: Path, samples: pd.DataFrame) -> float:
    """After the default smoothing."""
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        samples[["t", "x", "y"]].to_csv(file.name, index=False)
        return float(table_from(program, "smooth", file.name).speed.max())
