"""The usual script for a lens: calibration_peer.py chessboard|charuco FOLDER|VIDEO STEP."""

import json
import sys
from pathlib import Path
from typing import Any, Iterator

import cv2
import numpy as np


def pictures(path: Path, step: int) -> Iterator[Any]:
    if path.is_dir():
        yield from (cv2.imread(str(name), cv2.IMREAD_GRAYSCALE) for name in sorted(path.iterdir()))
        return
    video, index = cv2.VideoCapture(str(path)), 0
    while video.grab():
        if index % step == 0:
            yield cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2GRAY)
        index += 1


def calibrate(
    kind: str, path: Path, step: int = 1, reach: int = 7, most_views: int | None = None
) -> dict[str, Any]:
    """For 10 by 7 squares."""
    grid = np.zeros((54, 3), np.float32)
    grid[:, :2] = np.mgrid[:9, :6].T.reshape(-1, 2)
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    board = cv2.aruco.CharucoBoard_create(10, 7, 1, 0.7, markers)
    until = (cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_COUNT, 30, 0.001)
    known, seen = [], []
    for grey in pictures(path, step):
        if kind == "charuco":
            outlines, names, _ = cv2.aruco.detectMarkers(grey, markers)
            if len(outlines) >= 4:
                count, corners, ids = cv2.aruco.interpolateCornersCharuco(
                    outlines, names, grey, board
                )
                if count >= 12:
                    known.append(grid[ids.ravel()])
                    seen.append(corners)
            continue
        found, corners = cv2.findChessboardCorners(grey, (9, 6))
        if found:
            known.append(grid)
            seen.append(cv2.cornerSubPix(grey, corners, (reach, reach), (-1, -1), until))
    known, seen = known[:most_views], seen[:most_views]
    rms, K, distortion, _, _ = cv2.calibrateCamera(known, seen, grey.shape[::-1], None, None)
    return {"K": K.tolist(), "distortion": distortion[0].tolist(), "rms": rms, "views": len(seen)}


if __name__ == "__main__":
    print(json.dumps(calibrate(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))))
