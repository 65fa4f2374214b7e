"""The landmarks command against the references of real footage. The tests use this too."""

import json
from pathlib import Path
from typing import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scoring import Clip, Scores, score, table_from

Points = NDArray[np.float64]  # by frame, joint and axis


def landmarks(program: Path, video: Path, *options: object) -> pd.DataFrame:
    return table_from(program, "landmarks", video, "--threads=1", *options).set_index("frame")


def points_of(table: pd.DataFrame, prefix: str = "") -> Points:
    columns = table.filter(regex=f"^{prefix}.*_[xyz]$")
    return np.asarray(columns, dtype=float).reshape(len(table), 21, -1)


def signing_pixels(folder: Path) -> Points:
    """MediaPipe measures from the picture's corner, which is half a pixel before our origin."""
    return np.array(json.loads((folder / "asl_hand.full.json").read_text()))[:, :, :2] - 0.5


def signing_metres(folder: Path) -> Points:
    return np.array(json.loads((folder / "asl_hand_3d.full.json").read_text()))


def mean_distance(found: Points, reference: Points) -> float:
    return float(np.linalg.norm(found - reference[: len(found)], axis=2).mean())


def tip_scores(program: Path, clips: Sequence[Clip], joint: str = "index_tip") -> Scores:
    tracks = []
    for clip in clips:
        frames = clip.reference.index
        table = landmarks(program, clip.video, f"--end-frame={frames[-1]}").loc[frames]
        across, down = (table[f"{joint}_{axis}"] - clip.reference[axis] for axis in "xy")
        error = np.hypot(across, down)
        tracks.append(pd.DataFrame({"error": error, "visible": True, "limit": clip.tolerance_px}))
    return score(tracks)
