"""Many trials in one video: the same tracks as each has alone, for about one decode."""

import random
import subprocess
import sys

import numpy as np
import pytest
from program import ROOT, ffmpeg, handtrace
from studies import as_csv, files_in, record

sys.path.append(str(ROOT / "bench"))
from counting import DecodeCounter  # noqa: E402

TRIALS, LENGTH = 12, 40
FRAMES = TRIALS * LENGTH
ONE_KEY = ["-c:v", "libx264", "-x264-params", "keyint=infinite:scenecut=0"]
FORMS = {
    "one_key.mp4": ONE_KEY,
    "reordered.avi": ["-c:v", "libx264", "-g", 100, "-bf", 2],
    "all_keys.avi": ["-c:v", "mjpeg", "-q:v", 3],
}


def place(frame):
    return 80 - 45 * np.cos(np.pi * frame / LENGTH), 60 + 10 * np.sin(frame / 50)


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    y, x = np.mgrid[:120, :160]
    with open(folder / "raw", "wb") as raw:
        for frame in range(FRAMES):
            dx, dy = x - place(frame)[0], y - place(frame)[1]
            disc = np.clip(12 - np.hypot(dx, dy), 0, 1) * (110 + 50 * np.sin(dx / 3 + dy / 4))
            raw.write((60 + disc).astype(np.uint8).tobytes())
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "160x120", "-r", 100]
    for name, form in FORMS.items():
        ffmpeg(*source, "-i", folder / "raw", "-pix_fmt", "yuvj420p", *form, folder / name)
    return folder


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    return DecodeCounter(tmp_path_factory.mktemp("counter"))


def write_study(folder, video, length=LENGTH, given_at=0):
    rows = []
    for trial in range(TRIALS):
        start = trial * LENGTH
        point = [round(value, 2) for value in place(start + given_at)]
        end = min(start + length, FRAMES) - 1
        rows.append(["p", trial, video, start, end, start + given_at, *point])
    random.Random(1).shuffle(rows)
    header = "participant trial video start_frame end_frame point_frame point_x point_y"
    (folder / "trials.csv").write_text(as_csv([header.split(), *rows]))
    return rows


@pytest.mark.parametrize(
    "name, length, given_at",
    [(name, LENGTH, 0) for name in FORMS] + [("one_key.mp4", 55, 0), ("one_key.mp4", LENGTH, 25)],
)
def test_one_decode_gives_each_trial_its_own_track(
    videos, counter, tmp_path, name, length, given_at
):
    rows = write_study(tmp_path, videos / name, length, given_at)
    for threads, most in [(1, 1.05), (3, 1.3)]:
        out = tmp_path / f"out{threads}"
        handtrace("run", tmp_path, "-o", out, "--threads", threads, env=counter.environment)
        assert FRAMES <= counter.take() <= most * FRAMES
    assert files_in(tmp_path / "out1") == files_in(tmp_path / "out3")
    for _, trial, video, start, end, given, x, y in rows[:3]:
        frames = ["--start-frame", start, "--end-frame", end, "--point-frame", given]
        alone = handtrace("track", video, "--point", f"{x},{y}", *frames).stdout
        assert (tmp_path / f"out1/tracks/p_{trial}.csv").read_text() == alone


def test_rows_that_differ_only_in_their_times_share_one_track(videos, counter, tmp_path):
    rows = [["p", i, videos / "one_key.mp4", 0.4 * i, 0.4 * i + 0.3] for i in range(5)]
    header = ["participant", "trial", "video", "onset_time", "offset_time"]
    (tmp_path / "trials.csv").write_text(as_csv([header, *rows]))
    handtrace("run", tmp_path, "-o", tmp_path / "out", "--point", "35,60", env=counter.environment)
    assert counter.take() <= 1.05 * FRAMES
    onsets = [trial["onset_time"] for trial in record(tmp_path / "out")["trials"]]
    assert onsets == pytest.approx([row[3] for row in rows])


@pytest.mark.parametrize("threads", [1, 2])
def test_a_crash_costs_one_trial(videos, counter, tmp_path, threads):
    video = videos / "all_keys.avi"
    listing = ["ffprobe", "-v", "error", "-show_entries", "packet=size", "-of", "csv=p=0", video]
    sizes = subprocess.check_output(listing, text=True).split()
    deadly = next(i for i in range(100, FRAMES) if sizes.count(sizes[i]) == 1 and i % LENGTH > 9)
    write_study(tmp_path, video)
    environment = counter.environment | {"DEADLY_BYTES": sizes[deadly]}
    out = tmp_path / "out"
    handtrace("run", tmp_path, "-o", out, "--threads", threads, env=environment, expect=1)
    counter.take()
    failed = [trial for trial in record(out)["trials"] if trial["status"] == "failed"]
    assert [trial["trial"] for trial in failed] == [str(deadly // LENGTH)]
    assert "died" in failed[0]["reason"]
