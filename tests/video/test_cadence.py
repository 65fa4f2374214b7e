"""Frames that are dropped, repeated, interlaced, or timed by a side file."""

import json

import discs
import numpy as np
import pytest
from discs import FPS, FRAMES
from program import ffmpeg, handtrace, shared
from studies import FAST, record, rows_of, table

CLEAN = discs.pictures(width=320, height=240)
NOISY = CLEAN + np.random.default_rng(3).normal(0, 1.5, CLEAN.shape)
TRUTH = np.transpose(discs.upper(np.arange(FRAMES)))
CODECS = {
    "h264.mp4": ["-pix_fmt", "yuv420p", "-crf", 20],
    "ffv1.mkv": ["-c:v", "ffv1"],
    "mjpeg.avi": ["-c:v", "mjpeg", "-q:v", 3],
    "raw.avi": ["-c:v", "rawvideo"],
}


def track(video, *options, expect=0):
    result = handtrace("track", video, "--point", discs.place(discs.upper), *options, expect=expect)
    rows = rows_of(result.stdout)
    numbers = np.array([[float(row[key] or "nan") for key in "txy"] for row in rows])
    return numbers.reshape(-1, 3), [row["status"] for row in rows], result.stderr


def probe(video, *options):
    return json.loads(handtrace("probe", "--json", video, *options).stdout)


@pytest.mark.parametrize("name", CODECS)
def test_repeated_frames_are_counted_and_give_no_position(tmp_path, name):
    shown = np.arange(FRAMES)
    shown[[8, 19, 20, 31]] = [7, 18, 18, 30]
    fresh = shown == np.arange(FRAMES)
    video = discs.encode(NOISY[shown], tmp_path / name, *CODECS[name])
    found, statuses, message = track(video)
    assert statuses == ["ok" if each else "repeated" for each in fresh]
    assert found[fresh, 1:] == pytest.approx(TRUTH[fresh], abs=0.3)
    assert np.isnan(found[~fresh, 1:]).all() and "repeat the one before: 4;" in message
    assert probe(video)["repeated_frames"] == 4


@pytest.mark.parametrize("name", CODECS)
@pytest.mark.parametrize("frames", [CLEAN, NOISY], ids=["clean", "noisy"])
def test_a_rest_is_no_repeat(tmp_path, name, frames):
    shown = np.r_[[0] * 12, 1:15, [15] * 12, 16:30]
    video = discs.encode(
        CLEAN[shown] + (frames - CLEAN)[np.arange(len(shown)) % FRAMES],
        tmp_path / name,
        *CODECS[name],
    )
    assert set(track(video)[1]) == {"ok"} and probe(video)["repeated_frames"] == 0


@pytest.mark.parametrize("name", CODECS)
def test_flicker_is_no_repeat(tmp_path, name):
    light = np.resize([1.1, 0.8, 0.8], FRAMES)[:, None, None]
    video = discs.encode(CLEAN[:1] * light + NOISY - CLEAN, tmp_path / name, *CODECS[name])
    assert probe(video)["repeated_frames"] == 0


@pytest.mark.parametrize("name", CODECS)
def test_dropped_frames_are_counted_and_keep_their_gaps(tmp_path, name):
    drop = ["-vf", "select='not(eq(n,11)+between(n,25,26))'", "-vsync", "passthrough"]
    video = discs.encode(NOISY, tmp_path / name, *drop, *CODECS[name])
    kept = np.delete(np.arange(FRAMES), [11, 25, 26])
    assert track(video)[0] == pytest.approx(np.c_[kept / FPS, TRUTH[kept]], abs=0.3)
    assert track(video)[0][:, 0] == pytest.approx(kept / FPS)
    assert probe(video)["dropped_frames"] == 3


@pytest.mark.parametrize("shown", ["select='mod(n+1,9)',fps=500", "fps=600"])
def test_repeats_do_not_break_a_fast_reach(tmp_path, shown):
    study = shared("rendered/plain")
    first = table(study / "trials.csv")[3]
    ffmpeg("-i", study / first["video"], "-vf", shown, "-preset", "veryfast", tmp_path / "a.mp4")
    point = f"{first['point_x']},{first['point_y']}"
    speeds = []
    for video in [study / first["video"], tmp_path / "a.mp4"]:
        handtrace("track", video, "--point", point, "-o", tmp_path / "a.csv", **FAST)
        speeds += [float(rows_of(handtrace("features", tmp_path / "a.csv").stdout)[0]["maxVel"])]
    assert {row["status"] for row in table(tmp_path / "a.csv")} == {"ok", "repeated"}
    assert speeds[1] == pytest.approx(speeds[0], rel=0.01)


def test_a_long_freeze_behind_a_burnt_in_counter_is_a_gap(tmp_path):
    shown = np.r_[:15, [14] * 7, 22:FRAMES]
    frames = NOISY[shown]
    frames[::2, :20, :40] = 255
    video = discs.encode(frames, tmp_path / "a.mp4", *CODECS["h264.mp4"], fps=50)
    assert track(video)[1] == ["ok"] * 15 + ["repeated"] * 7 + ["ok"] * (FRAMES - 22)


@pytest.mark.parametrize("captured, saved", [(25, 30), (24, 30), (25, 60), (100, 120)])
def test_a_raised_rate_gives_the_true_speed(tmp_path, captured, saved):
    options = ["-vf", f"fps={saved}", *CODECS["h264.mp4"]]
    found, statuses, message = track(
        discs.encode(NOISY, tmp_path / "a.mp4", *options, fps=captured)
    )
    seconds, x, _ = found[np.array(statuses) == "ok"][4:-4].T
    assert np.diff(x) / np.diff(seconds) == pytest.approx(2.3 * captured, rel=0.08)
    assert "rate was raised" in message and (np.diff(found[:, 0]) > 0).all()


def test_a_drop_after_the_first_frame_of_an_avi(tmp_path):
    drop = ["-vf", "select='not(between(n,1,9))'", "-vsync", "passthrough"]
    assert probe(discs.encode(NOISY, tmp_path / "a.avi", *drop))["dropped_frames"] == 9


def woven(frames, first_row):
    pictures = frames[1::2].copy()
    pictures[:, first_row::2] = frames[::2, first_row::2]
    return pictures


def interlaced(path, pictures, tag, codec):
    options = {
        "h264": ["-pix_fmt", "yuv420p", "-crf", 12, "-flags", "+ildct+ilme"],
        "mpeg2": ["-c:v", "mpeg2video", "-q:v", 2, "-flags", "+ildct+ilme"],
        "ffv1": ["-c:v", "ffv1"],
    }[codec]
    return discs.encode(pictures, path, "-vf", f"setfield={tag}", *options, fps=FPS / 2)


@pytest.mark.parametrize("codec", ["h264", "mpeg2", "ffv1"])
@pytest.mark.parametrize("first_row, tag", [(0, "tff"), (1, "bff")])
def test_each_field_is_a_frame(tmp_path, codec, first_row, tag):
    video = interlaced(tmp_path / "a.mkv", woven(NOISY, first_row), tag, codec)
    found, _, message = track(video)
    assert found[:, 0] == pytest.approx(np.arange(FRAMES) / FPS)
    assert found[:, 1:] == pytest.approx(TRUTH, abs=0.25)
    assert "interlaced" in message and "contradicts" not in message
    for options in [[], ["--fps", FPS], ["--fps", FPS / 2]]:
        facts = probe(video, *options)
        assert (facts["frames"], facts["fps"], facts["height"]) == (FRAMES, FPS, 240)
    assert probe(video, "--fields", "off")["frames"] == FRAMES // 2


def test_a_wrong_or_missing_tag(tmp_path):
    video = interlaced(tmp_path / "a.mkv", woven(NOISY, 1), "tff", "h264")
    found, _, message = track(video)
    assert "--fields bottom" in message and found[:, 1:] == pytest.approx(TRUTH, abs=0.25)
    video = interlaced(tmp_path / "b.mkv", NOISY[::2], "tff", "h264")
    found, _, message = track(video)
    assert "--fields off" in message and found[:, 1:] == pytest.approx(TRUTH[::2], abs=0.25)
    video = interlaced(tmp_path / "c.mkv", woven(NOISY, 1), "prog", "ffv1")
    assert track(video, "--fields", "bottom")[0][:, 1:] == pytest.approx(TRUTH, abs=0.25)


def test_times_from_a_side_file(tmp_path):
    video = discs.encode(NOISY, tmp_path / "a.avi", "-c:v", "rawvideo", fps=30)
    seconds = np.delete(np.arange(FRAMES + 2), [14, 15]) / 480
    side = tmp_path / "a.csv"
    side.write_text(
        "frame,time_ms\n" + "".join(f"{i},{7000 + t * 1e3:.0f}\n" for i, t in enumerate(seconds))
    )
    assert np.diff(track(video, "--timestamps", side)[0][:, 0]) == pytest.approx(
        np.diff(seconds), rel=0.01
    )
    assert "not both" in track(video, "--timestamps", side, "--fps", 1, expect=2)[2]
    (tmp_path / "trials.csv").write_text("participant,trial,video,timestamps\n1,1,a.avi,a.csv\n")
    handtrace("run", tmp_path, "-o", tmp_path / "out", "--point", "90,90", "--fps", 30)
    trial = record(tmp_path / "out")["trials"][0]
    assert (trial["clock"], trial["dropped_frames"]) == ("--timestamps", 2)
    side.write_text("0\n0.01\n0.02\n")
    assert (
        f"has 3 times, but {video} stores {FRAMES} frames"
        in track(video, "--timestamps", side, expect=1)[2]
    )
