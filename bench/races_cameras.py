"""Calibration and triangulation, with planted cameras."""

from functools import partial
from pathlib import Path
from typing import Iterator

import calibration_peer
import cv2
import numpy as np
import pandas as pd
import triangulation_peer
from race import Course, Peer, Race, handtrace, test_support

boards, filmed = test_support("boards"), test_support("filmed_paths")
EYES = {"left": (-110, 0, 520), "right": (110, 0, 520)}


def pictures_of_boards(scale: int) -> Iterator[Race]:
    places = boards.places(12 * scale, 7)
    for name, eye in EYES.items():
        camera = boards.looking(eye, distortion=(-0.2, 0.08, 0, 0, 0))
        boards.photograph(Path(name), camera, boards.pattern(), places, "jpg")

    def lenses(*names: str) -> None:
        """Of at most 40 pictures, as handtrace's: OpenCV's fit grows as their cube."""
        for name in names:
            calibration_peer.calibrate("chessboard", Path(name), most_views=40)

    about = f"{len(places)} pictures"
    yield Race("calibrate lens left -o out", about, Peer("OpenCV", partial(lenses, "left")))
    both = Peer("OpenCV, the lenses only", partial(lenses, *EYES))
    yield Race("calibrate rig left right --square 25 -o out", f"2 x {about}", both)


def marked_points(scale: int) -> Iterator[Race]:
    cameras = {name: boards.looking(eye) for name, eye in EYES.items()}

    def mark(path: str, places: pd.DataFrame, names: list[str]) -> None:
        views = []
        for name in names:
            x, y = cameras[name].project(places[[*"xyz"]].to_numpy().copy()).T
            views.append(places.assign(camera=name, pixel_x=x, pixel_y=y))
        pd.concat(views).to_csv(path, index=False)

    random = np.random.default_rng(7)
    grid = random.permutation(np.indices((9, 9)).reshape(2, -1).T * 30 - 120)[: 8 * scale]
    cloud = np.c_[grid, random.uniform(-50, 50, len(grid))]
    points, about = pd.DataFrame(cloud, columns=[*"xyz"]), f"{len(cloud)} points"
    mark("flat.csv", points.assign(z=0), ["left"])
    mark("deep.csv", points, [*EYES])
    corners = pd.DataFrame({"x": [-90, 90, -90, 90], "y": [60, 60, -60, -60], "z": 0})
    names = [f"{row}-{side}" for row in ("top", "bottom") for side in ("left", "right")]
    mark("corners.csv", corners.assign(point=names), [*EYES])
    storage = cv2.FileStorage("lens.yml", cv2.FILE_STORAGE_WRITE)
    storage.write("camera_matrix", cameras["left"].K)
    storage.write("distortion_coefficients", cameras["left"].distortion)
    storage.release()
    cv2.imwrite("ruler.png", np.zeros((480, 640), np.uint8))

    given = "--unit mm --size 640x480"
    yield Race(f"calibrate plane flat.csv {given} -o out", about)
    yield Race(f"calibrate points deep.csv {given} -o out", f"2 x {about}")
    handtrace(f"calibrate points deep.csv {given} -o rig.json")
    yield Race("calibrate screen corners.csv --calibration rig.json -o out", "one screen")
    ruler = "ruler.png --from 9,9 --to 600,9 --length 30 --unit cm"
    yield Race(f"calibrate scale {ruler} -o out", "one picture")
    yield Race("calibrate convert lens.yml --size 640x480 -o out", "one lens")
    yield Race("calibrate board -o board.pdf", "one page", leaves=("board.pdf",))


def two_tracks(scale: int) -> Iterator[Race]:
    seconds, random = 360 * scale, np.random.default_rng(7)
    motion = filmed.wander(random, seconds + 2)
    cameras = [filmed.Camera(eye) for eye in (filmed.SIDE, filmed.TOP)]
    for camera, span, rate in zip(cameras, [(0, seconds), (0.31, seconds + 1)], [500, 50]):
        filmed.write_track(Path(f"{rate}.csv"), filmed.film(camera, motion, span, rate, random))
    filmed.write_calibration(Path("two.json"), cameras)
    script = partial(triangulation_peer.triangulate, "500.csv", "50.csv", "two.json", "out")
    line = "triangulate 500.csv 50.csv --calibration two.json -o out"
    yield Race(line, f"{6 * scale} min at 500 + 50 Hz", Peer("OpenCV and SciPy", script))


COURSES: list[Course] = [pictures_of_boards, marked_points, two_tracks]
