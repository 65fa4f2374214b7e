"""Identity, on clips made by moving a filmed right hand and its mirror image along known paths."""

import cv2
import landmark_scoring as scored
import numpy as np
import pytest
from program import PROGRAM, shared

WIDTH, HEIGHT, FPS, SCALE = 640, 360, 20, 0.45
OUTSIDE = -500


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Gives a function from the wrists' x in each frame to a video. The right hand is in front."""
    folder = shared("footage/asl-hand")
    picture = cv2.VideoCapture(str(folder / "asl_hand.25fps.mp4")).read()[1].astype(np.float32)
    wrist_x, wrist_y = scored.signing_pixels(folder)[0, 0]
    skin = np.clip((picture[:, :, 2] - picture[:, :, 0] + 40) / 30, 0, 1)
    layer = cv2.GaussianBlur(np.dstack([picture, skin]), (0, 0), 1)

    def make(left_path, right_path):
        path = tmp_path_factory.mktemp("hands") / "hands.avi"
        video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), FPS, (WIDTH, HEIGHT))
        for places in zip(left_path, right_path):
            frame = np.full((HEIGHT, WIDTH, 3), picture[500, 50])
            for x, across in zip(places, (-SCALE, SCALE)):
                move = [[across, 0, x - across * wrist_x], [0, SCALE, 240 - SCALE * wrist_y]]
                hand = cv2.warpAffine(layer, np.array(move), (WIDTH, HEIGHT))
                frame += hand[:, :, 3:] * (hand[:, :, :3] - frame)
            video.write(frame.round().astype(np.uint8))
        video.release()
        return path

    return make


def assert_follows(found, path, least_share):
    """Never another hand's place, and its own in most frames that show it."""
    path = np.asarray(path)
    assert not (np.abs(found - path) > 25).any(), np.c_[found, path].round()
    assert found[path != OUTSIDE].notna().mean() >= least_share, np.c_[found, path].round()


def assert_both_followed(video, left, right, least_share):
    table = scored.landmarks(PROGRAM, video, "--both-hands")
    assert_follows(table.left_wrist_x, left, least_share)
    assert_follows(table.right_wrist_x, right, least_share)


def test_crossing(film):
    left = np.linspace(120, 520, 36)
    assert_both_followed(film(left, left[::-1]), left, left[::-1], 0.75)


def test_meeting_and_turning_back(film):
    left = 320 - np.abs(np.linspace(-200, 200, 36))
    assert_both_followed(film(left, 640 - left), left, 640 - left, 0.75)


def test_each_returns_where_the_other_left(film):
    left = [150] * 10 + [OUTSIDE] * 28 + [480] * 16
    right = [480] * 10 + [OUTSIDE] * 12 + [150] * 32
    assert_both_followed(film(left, right), left, right, 0.6)


def test_one_hand_enters_after_the_other_has_gone(film):
    left, right = [300] * 10 + [OUTSIDE] * 22, [OUTSIDE] * 22 + [300] * 10
    assert_both_followed(film(left, right), left, right, 0.9)


@pytest.mark.parametrize("mover", ["left", "right"])
def test_the_default_is_the_hand_that_moves(film, mover):
    moving, still = np.linspace(100, 260, 16), [500] * 16
    video = film(moving, still) if mover == "left" else film(still, moving)
    assert_follows(scored.landmarks(PROGRAM, video).wrist_x, moving, 1)
    other = "right" if mover == "left" else "left"
    assert_follows(scored.landmarks(PROGRAM, video, "--hand", other).wrist_x, still, 1)


def test_a_glimpse_is_no_hand(film):
    right = [OUTSIDE] * 8 + [300] * 2 + [OUTSIDE] * 8
    assert scored.landmarks(PROGRAM, film([OUTSIDE] * 18, right)).wrist_x.isna().all()
