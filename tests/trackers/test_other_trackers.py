"""OpenCV's trackers against OpenCV's own Python; SCT and KCF against planted movements."""

import shutil

import cv2
import numpy as np
import pandas as pd
import pytest
from program import PROGRAM, ffmpeg, handtrace

PEERS = {"opencv-kcf": cv2.TrackerKCF_create, "opencv-csrt": cv2.TrackerCSRT_create}
BOX = (30, 40, 31, 36)
FRAMES, VANISHES_AT = 24, 18


def track(clip, tracker, *options, **settings):
    output = clip.with_suffix(".track.csv")
    handtrace("track", clip, "--tracker", tracker, "-o", output, *options, **settings)
    return pd.read_csv(output)


def texture(random, width, height, spread):
    noise = cv2.GaussianBlur(random.normal(size=(height, width, 3)), (0, 0), 2)
    return np.clip(128 + spread * noise / noise.std(), 0, 255).astype(np.uint8)


def write_clip(frames, path, pixel_format="bgr0"):
    raw = path.with_suffix(".raw")
    frames.tofile(raw)
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    source = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", size, "-i", raw]
    ffmpeg(*source, "-c:v", "ffv1", "-pix_fmt", pixel_format, path)
    return path


def as_option(box):
    return "--box=" + ",".join(map(str, box))


def moving_patch():
    """A patch starts in BOX and moves by (2, 1) pixels a frame."""
    random = np.random.default_rng(1)
    left, top, width, height = BOX
    frames = np.tile(texture(random, 170, 122, 8), (FRAMES, 1, 1, 1))
    patch = texture(random, width, height, 60)
    for index, frame in enumerate(frames):
        frame[top + index :, left + 2 * index :][:height, :width] = patch
    return frames


def travel(rows):
    return rows[["x", "y"]] - rows[["x", "y"]].iloc[0]


@pytest.fixture(scope="module", params=["gray", "bgr0"])
def clip(request, tmp_path_factory):
    frames = moving_patch()
    frames[VANISHES_AT:] = 128
    return write_clip(frames, tmp_path_factory.mktemp("patch") / "clip.mkv", request.param)


def read_frames(clip):
    video = cv2.VideoCapture(str(clip))
    return [video.read()[1] for _ in range(FRAMES)]


def centres_by_python(frames, tracker, box):
    """In the terms of --box, whose centre is half its size from its corner."""
    cv2.setNumThreads(0)
    peer = PEERS[tracker]()
    peer.init(frames[0], box)
    results = [(True, box)] + [peer.update(frame) for frame in frames[1:]]
    boxes = np.array([box if found else [np.nan] * 4 for found, box in results])
    return boxes[:, :2] + boxes[:, 2:] / 2


@pytest.mark.parametrize("tracker", PEERS)
def test_the_same_boxes_as_opencv(clip, tracker):
    expected = centres_by_python(read_frames(clip), tracker, BOX)
    lost = np.isnan(expected[:, 0])
    assert not lost[:VANISHES_AT].any() and lost[VANISHES_AT:].any()
    ours = track(clip, tracker, as_option(BOX))
    np.testing.assert_array_equal(ours[["x", "y"]], expected)
    assert list(ours.status) == list(np.where(lost, "lost", "ok"))


@pytest.mark.parametrize("tracker", PEERS)
def test_the_same_boxes_as_opencv_both_ways_in_time(clip, tracker):
    frames, box = read_frames(clip), (BOX[0] + 12, BOX[1] + 6, *BOX[2:])
    backward = centres_by_python(frames[6::-1], tracker, box)
    forward = centres_by_python(frames[6:11], tracker, box)
    ours = track(clip, tracker, as_option(box), "--point-frame", 6, "--end-frame", 10)
    np.testing.assert_array_equal(ours[["x", "y"]], [*backward[:0:-1], *forward])
    assert ours.x[0] < ours.x[6] - 8


def test_a_point_keeps_its_place_in_opencvs_box(clip):
    ours = track(clip, "opencv-kcf", as_option(np.add(BOX, (0.3, -0.4, 0, 0))))
    expected = centres_by_python(read_frames(clip), "opencv-kcf", BOX) + (0.3, -0.4)
    np.testing.assert_allclose(ours[["x", "y"]], expected, atol=1e-4)


@pytest.mark.parametrize("tracker", [*PEERS, "sct"])
@pytest.mark.parametrize("turned", [False, True], ids=["top-left", "bottom-right"])
def test_a_box_that_hangs_over_the_corner(tracker, turned, tmp_path):
    """The patch rests for a frame, since OpenCV's KCF learns it from the second."""
    frames = moving_patch()[[0, *range(10)], 50:, 38:]
    box, direction = np.subtract(BOX, (38, 50, 0, 0)), 1
    if turned:
        frames, direction = frames[:, ::-1, ::-1], -1
        box[:2] = frames.shape[2:0:-1] - box[:2] - box[2:]
    ours = track(write_clip(frames, tmp_path / "clip.mkv"), tracker, as_option(box))
    expected = direction * np.outer([0, *range(10)], (2, 1))
    np.testing.assert_allclose(travel(ours), expected, atol=3)


def test_an_exception_in_opencv_becomes_a_message(clip):
    options = ["--tracker", "opencv-csrt", "--box", "0,60,170,4", "-o", clip.with_name("no.csv")]
    refusal = handtrace("track", clip, *options, expect=1)
    assert "OpenCV cannot start from the box 0,60,170,4" in refusal.stderr
    assert not clip.with_name("no.csv").exists()


def test_only_opencvs_trackers_need_its_plugin(clip, tmp_path):
    moved = shutil.copy(PROGRAM, tmp_path)
    without = shutil.ignore_patterns("*opencv*")
    shutil.copytree(PROGRAM.parent / "plugins", tmp_path / "plugins", ignore=without)
    command = ["track", clip, "--point", "45,58", "-o", tmp_path / "track.csv"]
    handtrace(*command, executable=moved)
    refusal = handtrace(*command, "--tracker", "opencv-kcf", executable=moved, expect=1)
    assert "libopencv-contrib-dev" in refusal.stderr


def errors_on_a_simulated_reach(folder, tracker, *options, point_frame=0):
    size = ["--participants", 1, "--trials", 1, "--width", 480, "--height", 360]
    handtrace("simulate", "-o", folder, *size, *options)
    truth = pd.read_csv(folder / "p01_t01.truth.csv")
    point = f"{truth.x[point_frame]},{truth.y[point_frame]}"
    ours = track(folder / "p01_t01.mp4", tracker, "--point", point, "--point-frame", point_frame)
    return np.hypot(ours.x - truth.x, ours.y - truth.y), truth


@pytest.mark.parametrize("look", [[], ["--colour"]], ids=["grey", "colour"])
def test_sct_follows_a_simulated_finger_both_ways(look, tmp_path):
    errors, _ = errors_on_a_simulated_reach(tmp_path, "sct", "--fps", 100, *look, point_frame=40)
    assert (errors < 2).all()


@pytest.mark.parametrize("tracker", ["kcf", "sct"])
def test_a_finger_behind_a_post_is_lost_and_not_left_at_its_edge(tracker, tmp_path):
    errors, truth = errors_on_a_simulated_reach(
        tmp_path, tracker, "--fps", 250, "--hazards", "occluder"
    )
    hidden_from = truth.visible.idxmin()
    assert (errors[: hidden_from - 5] < 3).all()
    assert (errors > 10).mean() < 0.02


def test_sct_says_when_the_target_is_gone(clip):
    ours = track(clip, "sct", as_option(BOX))
    seen = ours[:VANISHES_AT]
    np.testing.assert_allclose(travel(seen), np.outer(seen.frame, (2, 1)), atol=0.5)
    assert set(ours.status[VANISHES_AT:]) == {"lost"}


def test_sct_leans_on_the_feature_that_lasts(tmp_path):
    """From frame 6, grain swamps a soft spot's gradients but not its brightness."""
    random = np.random.default_rng(2)
    rows, columns = np.mgrid[:122, :170]
    path = (45, 58) + np.outer(range(FRAMES), (2, 1))
    spots = np.array([np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 50) for x, y in path])
    grey = 100 + 60 * spots
    grey[6:] += random.normal(0, 15, grey[6:].shape)
    frames = np.repeat(grey.clip(0, 255).astype(np.uint8)[..., None], 3, axis=3)
    clip = write_clip(frames, tmp_path / "clip.mkv", "gray")
    sct, kcf = (track(clip, tracker, "--point", "45,58") for tracker in ["sct", "kcf"])
    np.testing.assert_allclose(sct[["x", "y"]], path, atol=3)
    assert sct.confidence[8:12].min() > 0.65 and kcf.confidence[8:12].max() < 0.55
