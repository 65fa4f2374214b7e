"""The hand tracker on real footage, and on a real frame moved along a known path."""

import numpy as np
import pandas as pd
import pytest
import scoring
import warped
from program import PROGRAM, ffmpeg, handtrace, shared
from studies import FAST

RELEASE = FAST["executable"]


def track(video, *options, program=RELEASE):
    return scoring.table_from(program, "track", video, *options)


def network(video, joint="index_tip"):
    return scoring.joint_of(scoring.table_from(RELEASE, "landmarks", video), joint)


def held(clips):
    return scoring.score([scoring.compare(track(clip.video), clip) for clip in clips]).held


def test_fingertips_need_no_point():
    assert held(scoring.fingertips(shared("footage"), "index")) >= 0.9


@pytest.mark.parametrize("camera", [0, 1])
def test_a_finger_on_a_desk_needs_no_point(camera):
    assert held(scoring.desk(shared("footage"), camera)) >= 0.95


def test_a_hand_at_rest_jitters_half_as_much():
    video = shared("footage/asl-hand/asl_hand.25fps.mp4")
    alone = network(video)
    assert scoring.jitter_at_rest(track(video), alone) <= scoring.jitter_at_rest(alone, alone) / 2


@pytest.fixture(scope="module")
def high_speed(tmp_path_factory):
    source, clip = shared("footage/fingertips/scale_1.mp4"), tmp_path_factory.mktemp("w") / "w.mp4"
    tip = network(source).iloc[20]
    return clip, warped.write_clip(
        source, 20, (tip.x, tip.y), warped.reach(500, (200, 50), 8), clip
    )


def test_anchoring_puts_no_steps_into_a_high_speed_track(high_speed):
    clip, truth = high_speed
    ours = track(clip)
    error = ours[["x", "y"]] - truth[["x", "y"]]
    lasting_change = error.rolling(9).median().diff(9)
    assert error.abs().max().max() < 5 and lasting_change.abs().max().max() < 0.5
    peaks = [scoring.peak_speed(RELEASE, each) for each in (ours, truth)]
    assert peaks[0] == pytest.approx(peaks[1], rel=0.01)


def test_a_hidden_hand_is_lost_and_then_followed_from_its_first_frame(high_speed, tmp_path):
    clip, truth = high_speed
    blind = "drawbox=c=gray:t=fill:enable='lt(n,17)+between(n,200,289)'"
    ffmpeg("-i", clip, "-vf", blind, "-preset", "ultrafast", "-crf", 15, tmp_path / "gap.mp4")
    ours = track(tmp_path / "gap.mp4", program=PROGRAM)
    hidden = (ours.frame < 17) | ours.frame.between(200, 289)
    assert list(ours.status == "lost") == list(hidden)
    assert np.hypot(ours.x - truth.x, ours.y - truth.y).max() < 6


def test_a_fingertip_behind_a_post_is_not_guessed(high_speed, tmp_path):
    clip, truth = high_speed
    x, y = truth.x[237], truth.y[237]
    post = f"drawbox={x - 25:.0f}:{y - 70:.0f}:50:170:gray:fill"
    ffmpeg("-i", clip, "-vf", post, "-preset", "ultrafast", "-crf", 15, tmp_path / "post.mp4")
    ours = track(tmp_path / "post.mp4")
    assert np.hypot(ours.x - truth.x, ours.y - truth.y).max() < 10
    assert ours.status[237] == "lost" and ours.x[(truth.x - x).abs() > 70].notna().all()


def test_all_joints_agree_with_the_network_and_with_any_number_of_threads():
    video = shared("footage/desk-pointing/cam0_test.mp4")
    span = ["--start-frame=100", "--end-frame=115"]
    ours = track(video, "--joint=all", "--threads=1", *span)
    pd.testing.assert_frame_equal(ours, track(video, "--joint=all", "--threads=2", *span))
    alone = scoring.table_from(RELEASE, "landmarks", video, *span)
    places = [column for column in alone if column.endswith(("_x", "_y"))]
    apart = (ours[places] - alone[places]).abs().median()
    assert len(places) == 42 and apart.mean() < 2 and apart.max() < 10  # the thumb is hidden


def test_a_clip_without_a_hand_gives_no_track(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=160x120:r=30:d=0.5", tmp_path / "bars.mp4")
    message = handtrace("track", tmp_path / "bars.mp4", "-o", tmp_path / "t.csv", expect=1).stderr
    assert "bars.mp4: no hand was found" in message and not (tmp_path / "t.csv").exists()


def test_another_tracker_is_never_run_without_a_point(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=160x120:r=30:d=0.5", tmp_path / "bars.mp4")
    assert "--point" in handtrace("track", tmp_path / "bars.mp4", "--tracker=kcf", expect=2).stderr
