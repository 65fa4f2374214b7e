"""`calibrate board`, `lens` and `rig`, on simulated pictures."""

import subprocess

import calibration_peer
import cv2
import numpy as np
import pytest
from boards import Camera, charuco, film, load, looking, pattern, photograph, picture, places, save
from program import handtrace
from studies import FAST

BENT = (-0.25, 0.1, 0.001, -0.002, 0)
FRONT = looking((0, 0, 520), distortion=BENT)
# The second stands on its head, so that it numbers a symmetric board from the other end.
OTHER = looking((260, 90, 520), up=(0, -1, 0), focal=760, distortion=(0.1, 0, 0, 0, 0))
VOLUME = np.random.default_rng(0).uniform(-1, 1, (100, 3)) * (130, 100, 50)
IN_FRONT = VOLUME @ FRONT.R.T + FRONT.T


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    return photograph(tmp_path_factory.mktemp("board") / "a", FRONT, pattern(), places(10, 1))


def lens(folder, *arguments, expect=0, **how):
    said = handtrace(
        "calibrate", "lens", *arguments, "-o", folder / "lens.json", expect=expect, **how
    )
    return said.stderr if expect else load(folder / "lens.json")[0]


def test_lens_agrees_with_opencv_and_the_truth(tmp_path, stills):
    ours = lens(tmp_path, stills, "--threads", 1)
    peer = Camera(**calibration_peer.calibrate("chessboard", stills))
    assert np.abs(ours.K - peer.K).max() < 0.5 and np.abs(ours.K - FRONT.K).max() < 1
    assert np.abs(ours.project(IN_FRONT) - peer.project(IN_FRONT)).max() < 0.5
    assert (lens(tmp_path, *sorted(stills.iterdir()), "--threads", 3).K == ours.K).all()


def test_blurred_frames_of_a_video_are_passed_over(tmp_path, stills):
    frames = [cv2.imread(str(path), 0) for path in sorted(stills.iterdir())]
    frames[:3] = [cv2.blur(frame, (9, 1)) for frame in frames[:3]]
    video = film(tmp_path / "board.avi", frames, 30)
    said = handtrace("calibrate", "lens", video, "-o", tmp_path / "lens.json").stdout
    assert "in 10 of 10 pictures; 7 used, 0 left out" in said
    assert np.abs(load(tmp_path / "lens.json")[0].K - FRONT.K).max() < 1.5


def test_charuco_may_leave_the_picture(tmp_path):
    camera = looking((0, 0, 400), distortion=BENT)
    rows = places(8, 2, reach=(110, 80, 20))
    folder = photograph(tmp_path / "a", camera, pattern(kind="charuco"), rows)
    assert np.abs(lens(tmp_path, folder, "--board", "charuco").K - camera.K).max() < 2
    said = lens(tmp_path, folder, "--board", "charuco", "--squares", "7x10", expect=1)
    assert "--squares 10x7" in said


def test_poor_views_are_refused(tmp_path, stills):
    few = sorted(stills.iterdir())[:3]
    assert "too few views" in lens(tmp_path, *few, *few, expect=1)
    assert "--squares 10x7" in lens(tmp_path, *few, "--squares", "9x6", expect=1, **FAST)
    level = photograph(tmp_path / "a", FRONT, pattern(), places(6, 3, tilt=0))
    assert "at one angle" in lens(tmp_path, level, expect=1)
    far = photograph(tmp_path / "far", looking((0, 0, 12000)), pattern(), places(1, 3))
    assert "hold the board closer" in lens(tmp_path, far, expect=1, **FAST)


def check_rig(folder, *arguments):
    handtrace("calibrate", "rig", *arguments, "--square", 25, "-o", folder / "rig.json")
    first, second = load(folder / "rig.json")
    seen = [
        cv2.undistortPoints(true.project(VOLUME), found.K, found.distortion)
        for true, found in [(FRONT, first), (OTHER, second)]
    ]
    points = cv2.triangulatePoints(*[np.column_stack([c.R, c.T]) for c in (first, second)], *seen)
    points = (points[:3] / points[3]).T
    assert np.abs(points - IN_FRONT).max() < 2
    lengths = [np.linalg.norm(np.diff(p, axis=0), axis=1) for p in (points, VOLUME)]
    assert np.abs(lengths[0] - lengths[1]).max() < 0.3


def test_rig_from_unpaired_pictures_of_a_symmetric_board(tmp_path):
    rows, texture = places(10, 4), pattern((9, 7))
    first = photograph(tmp_path / "a", FRONT, texture, rows[:9])
    second = photograph(tmp_path / "b", OTHER, texture, rows[:0:-1])
    check_rig(tmp_path, first, second, "--squares", "9x7")


def test_rig_from_unsynchronised_videos(tmp_path):
    def clip(name, camera, stops, fps, start):
        """The board rests for 0.8 s of each 1.2."""
        times, texture = np.arange(start, 1.2 * len(stops) - 0.4, 1 / fps), pattern()
        steps = times // 1.2 + np.clip((times % 1.2 - 0.8) / 0.4, 0, 1)
        rows = np.column_stack([np.interp(steps, range(len(stops)), part) for part in stops.T])
        return film(tmp_path / name, (picture(camera, texture, row) for row in rows), fps)

    stops = places(5, 5)
    lenses = ["--lens", save(tmp_path / "lenses.json", [FRONT.entry(), OTHER.entry()])]
    first = clip("a.avi", FRONT, stops, 5, 0)
    check_rig(tmp_path, first, clip("b.avi", OTHER, stops, 7, 1.13), *lenses)
    words = [first, clip("c.avi", OTHER, places(3, 6), 5, 0), *lenses, "--square", 25]
    said = handtrace("calibrate", "rig", *words, "-o", tmp_path / "no.json", expect=1)
    assert "c.avi: shows the board at rest" in said.stderr


def test_printed_board_is_opencvs_at_true_size(tmp_path):
    page, squares = tmp_path / "board.pdf", (7, 6)
    handtrace("calibrate", "board", "--board", "charuco", "--squares", "7x6", "-o", page)
    subprocess.run(["pdftoppm", "-r", "127", "-gray", "-singlefile", page, page], check=True)
    grey, board = cv2.imread(f"{page}.pgm", 0), charuco(squares)
    outlines, names, _ = cv2.aruco.detectMarkers(grey, board.dictionary)
    count, corners, ids = cv2.aruco.interpolateCornersCharuco(outlines, names, grey, board)
    offsets = corners[:, 0] / 5 - board.chessboardCorners[ids.ravel(), :2]
    assert count == 30 and np.ptp(offsets, axis=0).max() < 0.21
