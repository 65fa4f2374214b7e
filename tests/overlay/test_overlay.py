"""The overlay is decoded by FFmpeg, and its marks are found by their colour on grey footage."""

import math
import os

import cv2
import numpy as np
import pytest
from discs import FRAMES, HEIGHT, WIDTH, film, lower, place, upper
from program import ffmpeg, handtrace
from scipy.optimize import least_squares
from studies import files_in, table

CYAN, GREEN, RED = (34, 211, 255), (125, 255, 90), (255, 82, 71)
RING_RADIUS = 8


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("discs") / "discs.mkv", upper_hidden=range(34, FRAMES))


def decode(path):
    """Its frames in RGB, as a player shows them, and their rate."""
    reader, frames = cv2.VideoCapture(str(path)), []
    while (frame := reader.read()[1]) is not None:
        frames.append(frame[..., ::-1].astype(float))
    return frames, reader.get(cv2.CAP_PROP_FPS)


def draw(video, folder, *options):
    handtrace("track", video, "-o", folder / "t.csv", "--overlay", folder / "o.mp4", *options)
    return table(folder / "t.csv"), *decode(folder / "o.mp4")


def tint(frame, colour):
    """How much of the colour each pixel has, from 0 to 1; 0 for other hues."""
    hue, wanted = frame - frame.mean(axis=2, keepdims=True), colour - np.mean(colour)
    share = hue @ wanted / (wanted @ wanted)
    return np.where(
        hue @ wanted > 0.9 * np.linalg.norm(hue, axis=2) * np.linalg.norm(wanted), share, 0
    )


def assert_ring_at(frame, colour, centre):
    weights = tint(frame, colour)
    y, x = np.nonzero(weights > 0.15)
    near = abs(np.hypot(x - centre[0], y - centre[1]) - RING_RADIUS) < 4
    x, y = x[near], y[near]
    assert len(x) > 2 * math.pi * RING_RADIUS

    def misses(circle):
        return weights[y, x] * (np.hypot(x - circle[0], y - circle[1]) - circle[2])

    assert math.dist(least_squares(misses, [*centre, RING_RADIUS]).x[:2], centre) < 0.4


def position(row, prefix=""):
    return float(row[f"{prefix}x"]), float(row[f"{prefix}y"])


def test_marks_trails_and_losses_are_where_the_track_says(video, tmp_path):
    points = ["--point", f"a={place(upper, 20)}; b={place(lower, 20)}", "--point-frame", 20]
    rows, frames, rate = draw(video, tmp_path, *points, "--start-frame", 5, "--end-frame", 38)
    assert len(frames) == len(rows) == 34 and rate == 30
    assert frames[0].shape[:2] == (HEIGHT + 1, WIDTH + 1)
    assert [row["a_status"] for row in rows] == ["ok"] * 29 + ["lost"] * 5
    for row, frame in zip(rows, frames):
        assert_ring_at(frame, GREEN, position(row, "b_"))
        if row["a_status"] == "ok":
            assert_ring_at(frame, CYAN, position(row, "a_"))
        assert (tint(frame, RED)[:-20].max() > 0.5) == (row["a_status"] == "lost")
        assert frame[150, 20] == pytest.approx([60] * 3, abs=3)
    x, y = map(round, position(rows[28], "a_"))
    assert tint(frames[-1], RED)[y, x] > 0.5
    x, y = map(round, position(rows[12], "a_"))
    assert tint(frames[25], CYAN)[y, x] > 0.3 and tint(frames[0], CYAN)[y, x] < 0.1
    timeline = tint(frames[0], RED)[-10:].max(axis=0) > 0.5
    assert np.flatnonzero(timeline)[0] == pytest.approx(WIDTH * 29 / 34, abs=3)


def test_a_point_not_yet_seen_is_listed_and_has_no_mark(tmp_path):
    hidden_at_first = film(tmp_path / "late.mkv", upper_hidden=range(6))
    options = ["--point", place(upper, 10), "--point-frame", 10, "--end-frame", 10]
    rows, frames, _ = draw(hidden_at_first, tmp_path, *options)
    assert rows[0]["status"] == "lost"
    red = tint(frames[0], RED)
    assert red[:50, :60].max() > 0.3 and red[50:-20].max() < 0.1


def test_rotated_and_small_footage_is_drawn_as_displayed(video, tmp_path):
    upright, turned = tmp_path / "upright.mp4", tmp_path / "turned.mp4"
    ffmpeg("-i", video, "-vf", "crop=240:160:0:0", "-frames:v", 8, "-pix_fmt", "yuv420p", upright)
    ffmpeg("-i", upright, "-c", "copy", "-metadata:s:v", "rotate=90", turned)
    rows, frames, rate = draw(turned, tmp_path, "--point", "90,149", "--overlay-fps", 10)
    assert frames[0].shape[:2] == (480, 320) and rate == 10
    assert math.dist(position(rows[7]), (upper(7)[1], 239 - upper(7)[0])) < 1
    x, y = position(rows[7])
    assert_ring_at(frames[7], CYAN, (2 * x + 0.5, 2 * y + 0.5))
    disc = frames[7][round(2 * y) - 20 : round(2 * y) + 20, round(2 * x) - 20 : round(2 * x) + 20]
    assert np.median(disc) > 120


def test_colour_footage_keeps_its_colours_and_its_rate(tmp_path):
    bars = tmp_path / "bars.mp4"
    ffmpeg("-f", "lavfi", "-i", "smptebars=size=640x480:rate=25", "-frames:v", 3, bars)
    _, frames, rate = draw(bars, tmp_path, "--point", "92,320")
    assert rate == 25
    assert frames[2][150, 45::92] == pytest.approx(decode(bars)[0][2][150, 45::92], abs=5)


@pytest.mark.parametrize(
    "options, words",
    [
        ("--overlay ./in.mp4", "is the input"),
        ("--overlay link.mp4", "is the input"),
        ("--overlay new/../t.mp4 -o t.mp4", "where the track goes"),
        ("--overlay trials.csv", "ends in .mp4"),
        ("--overlay-fps 10", "needs --overlay"),
    ],
)
def test_a_wrong_name_is_refused_before_tracking(tmp_path, options, words):
    (tmp_path / "in.mp4").write_text("footage")
    (tmp_path / "link.mp4").symlink_to("in.mp4")
    before = files_in(tmp_path)
    result = handtrace(
        "track", "in.mp4", "--point", "1,1", *options.split(), expect=2, cwd=tmp_path
    )
    assert words in result.stderr and files_in(tmp_path) == before


@pytest.mark.parametrize("overlay", ["folder.mp4", "here/t.mp4"])
def test_a_failed_overlay_leaves_the_track(video, tmp_path, overlay):
    (tmp_path / "folder.mp4").mkdir()
    (tmp_path / "here").symlink_to(".")
    options = ["--point", place(lower), "--end-frame", 4, "-o", "t.mp4", "--overlay", overlay]
    result = handtrace("track", video, *options, expect=1, cwd=tmp_path)
    assert "the track is written" in result.stderr and len(table(tmp_path / "t.mp4")) == 5


def test_other_commands_do_not_load_cairo():
    assert "cairo" not in handtrace("--help", env={**os.environ, "LD_DEBUG": "files"}).stderr
