"""The landmarks command: its models, its table, and its accuracy on real footage."""

import io
import os
import shutil
import subprocess

import landmark_scoring as scored
import numpy as np
import pandas as pd
import pytest
import scoring
from program import PROGRAM, ffmpeg, handtrace, shared

LANDMARK_MODEL, PALM_MODEL = "hand_landmark_full.tflite", "palm_detection_full.tflite"


def table_of(result):
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture(scope="module")
def no_hand(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "pattern.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=160x120:rate=25", "-frames:v", 8, path)
    return path


@pytest.fixture
def signing():
    return shared("footage/asl-hand/asl_hand.25fps.mp4")


def test_no_hand_gives_empty_cells_and_says_so(no_hand):
    result = handtrace("landmarks", no_hand, "--start-frame=2", "--end-frame=5", "--fps=100")
    table = table_of(result)
    assert list(table.columns[:5]) == ["frame", "t", "wrist_x", "wrist_y", "wrist_conf"]
    assert list(table.frame) == [2, 3, 4, 5] and list(table.t) == [0.02, 0.03, 0.04, 0.05]
    assert table.shape[1] == 2 + 63 and table.iloc[:, 2:].isna().all(axis=None)
    assert "pattern.mp4: no hand was found" in result.stderr and "--point" in result.stderr


@pytest.mark.parametrize(
    "options, code, message",
    [
        (["--start-frame=5", "--end-frame=2"], 2, "before the start frame"),
        (["--start-frame=8"], 1, "has no frame 8"),
        (["--hand=third"], 2, "left"),
        (["--hand=left", "--both-hands"], 2, "not both"),
    ],
)
def test_wrong_requests(no_hand, options, code, message):
    result = handtrace("landmarks", no_hand, *options, expect=code)
    assert message in result.stderr and not result.stdout


def flip_a_weight(model):
    middle = len(model) // 2
    return model[:middle] + bytes([model[middle] ^ 1]) + model[middle + 1 :]


@pytest.mark.parametrize(
    "spoil, message",
    [
        (None, "missing"),
        (lambda model: b"", "not a TensorFlow Lite model"),
        (lambda model: b"<html>Not found</html>", "not a TensorFlow Lite model"),
        (lambda model: model[: len(model) // 2], "cut off"),
        (flip_a_weight, "damaged"),
        (lambda model: (PROGRAM.parent / "models" / PALM_MODEL).read_bytes(), "another model"),
    ],
)
def test_bad_models(no_hand, tmp_path, spoil, message):
    path = shutil.copytree(PROGRAM.parent / "models", tmp_path / "copy") / LANDMARK_MODEL
    if spoil:
        path.write_bytes(spoil(path.read_bytes()))
    else:
        path.unlink()
    output = tmp_path / "joints.csv"
    said = handtrace("landmarks", no_hand, "--hand-models", path.parent, "-o", output, expect=1)
    assert all(part in said.stderr for part in (str(path), message, "./dev build"))
    assert not output.exists()


def test_the_installed_program_has_its_own_models(no_hand, tmp_path):
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", tmp_path / "a"], check=True)
    prefix = (tmp_path / "a").rename(tmp_path / "b")
    installed = {"executable": prefix / "bin" / "handtrace", "cwd": "/"}
    assert len(table_of(handtrace("landmarks", no_hand, **installed))) == 8
    models = prefix / "lib" / "handtrace" / "models"
    assert "Apache" in (models / "NOTICE").read_text()
    shutil.rmtree(models)
    assert str(models) in handtrace("landmarks", no_hand, expect=1, **installed).stderr


def test_other_commands_do_not_load_xnnpack(no_hand):
    logged = {"env": {**os.environ, "LD_DEBUG": "files"}}
    assert "XNNPACK" in handtrace("landmarks", no_hand, **logged).stderr
    assert "XNNPACK" not in handtrace("track", no_hand, "--point=80,60", **logged).stderr


def test_agrees_with_mediapipe_and_is_valid_samples(signing, tmp_path):
    joints = tmp_path / "joints.csv"
    handtrace("landmarks", signing, "-o", joints, "--threads=1")
    found = scored.points_of(pd.read_csv(joints))
    assert len(found) == 325
    assert scored.mean_distance(found, scored.signing_pixels(signing.parent)) < 1.5
    smoothed = table_of(handtrace("smooth", joints, "--joint=wrist"))
    assert np.median(np.abs(smoothed.wrist_x - found[:, 0, 0])) < 1
    assert len(table_of(handtrace("features", joints, "--segment=none"))) == 1


def test_metric_points_agree_with_mediapipe(signing):
    found = scored.points_of(scored.landmarks(PROGRAM, signing, "--metric", "--end-frame=40"))
    assert scored.mean_distance(found, scored.signing_metres(signing.parent)) < 0.002


def test_threads_change_nothing(signing):
    one, many = (handtrace("landmarks", signing, "--end-frame=75", "--threads", n) for n in (1, 6))
    assert one.stdout == many.stdout and table_of(one).notna().all(axis=None)


def test_a_single_frame_will_do_and_sides_are_told(signing):
    frame = ["landmarks", signing, "--start-frame=30", "--end-frame=30"]
    assert table_of(handtrace(*frame, "--hand=right")).notna().all(axis=None)
    left = handtrace(*frame, "--hand=left")
    assert table_of(left).wrist_x.isna().all()
    assert "no left hand was found, only a right one" in left.stderr


def test_a_video_that_breaks_off_gives_what_it_has(signing, tmp_path):
    cut = tmp_path / "cut.mp4"
    ffmpeg("-i", signing, "-frames:v", 24, "-g", 1, "-movflags", "faststart", cut)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 2 // 3])
    result = handtrace("landmarks", cut, "--threads=1", expect=1)
    table = table_of(result)
    assert "cut off" in result.stderr and 5 < len(table) < 24 and table.notna().all(axis=None)


def test_fingertips():
    assert scored.tip_scores(PROGRAM, scoring.fingertips(shared("footage"), "index")).held >= 0.93


@pytest.mark.parametrize("camera", [0, 1])
def test_desk_pointing(camera):
    assert scored.tip_scores(PROGRAM, scoring.desk(shared("footage"), camera)).held >= 0.95


@pytest.mark.parametrize("study", ["plain", "hard"])
def test_drawn_hands_are_not_found_at_ten_looks_a_second(study, tmp_path):
    sparse = tmp_path / "sparse.y4m"
    for clip in scoring.rendered(shared(f"rendered/{study}")):
        ffmpeg("-i", clip.video, "-vf", "framestep=50", sparse)
        assert "no hand was found" in handtrace("landmarks", sparse, "--threads=1").stderr, clip


def test_the_likeliest_drawn_hand_is_not_found_in_every_frame():
    """The benchmark does this for all the rendered clips."""
    result = handtrace("landmarks", shared("rendered/hard/p03_t01.mp4"), "--threads=1")
    assert "no hand was found" in result.stderr
