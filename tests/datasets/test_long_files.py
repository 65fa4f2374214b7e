"""Files of many blocks, in and out."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from program import handtrace

LENGTHS = [5, 9000, 3, 3375, 1, 30000]
TRIALS = np.repeat(np.arange(len(LENGTHS)), LENGTHS)
WALK = np.random.default_rng(1).normal(size=(2, len(TRIALS))).cumsum(axis=1)
TIMES = np.concatenate([np.arange(length) / 500 for length in LENGTHS])
SAMPLES = pd.DataFrame({"trial": TRIALS, "t": TIMES, "x": WALK[0], "y": WALK[1]}).round(9)
TEXT = SAMPLES.to_csv(index=False).encode()
PACKED = gzip.compress(TEXT, 1)


def unsmoothed(path, content, *options, expect=0):
    path.write_bytes(content)
    return handtrace("smooth", path, "--filter", "none", *options, expect=expect)


def test_threads_write_every_row_in_order(tmp_path):
    printed = unsmoothed(tmp_path / "in.csv", TEXT, "--threads", 1).stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[SAMPLES.columns], SAMPLES)
    unsmoothed(tmp_path / "in.csv", TEXT, "--threads", 5, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == printed
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_gzip_may_come_in_members_with_names(tmp_path):
    joined = io.BytesIO()
    for start in range(0, len(TEXT), 997):
        with gzip.GzipFile("n" * (start % 300), "wb", 1, joined) as member:
            member.write(TEXT[start:][:997])
    plain = unsmoothed(tmp_path / "in.csv", TEXT).stdout
    for content in [PACKED + bytes(512), joined.getvalue() + gzip.compress(b"")]:
        assert unsmoothed(tmp_path / "in.csv.gz", content).stdout == plain


@pytest.mark.parametrize(
    "content",
    [PACKED[:2], PACKED[:-1], PACKED[:-8], PACKED[:100000], PACKED[:-8] + bytes(4) + PACKED[-4:]],
    ids=["header", "length", "trailer", "middle", "checksum"],
)
def test_damaged_gzip_is_refused(tmp_path, content):
    assert "damaged or cut off" in unsmoothed(tmp_path / "in.csv.gz", content, expect=1).stderr


def test_one_trial_gets_the_same_window_on_any_threads(tmp_path):
    phase = np.clip(np.arange(-200, 500) / 300, 0, 1)
    path = 300 * phase**3 * (10 - 15 * phase + 6 * phase**2) + np.diff(WALK[:, :701])
    trial = pd.DataFrame({"t": np.arange(700) / 500, "x": path[0], "y": path[1]})
    trial.to_csv(tmp_path / "in.csv", index=False)
    notes = {
        handtrace("smooth", tmp_path / "in.csv", "--window", "auto", "--threads", threads).stderr
        for threads in (1, 2, 3, 9)
    }
    assert len(notes) == 1 and "chose" in notes.pop()
