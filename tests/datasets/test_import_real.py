"""Files that other tools really wrote, against readings in plain Python."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from imported import import_files
from program import handtrace, shared


def table(name, delimiter, first_row, width):
    rows = list(csv.reader(shared(f"exports/{name}").open(), delimiter=delimiter))[first_row:]
    return np.array(
        [[float(cell or "nan") for cell in (row + [""] * width)[:width]] for row in rows]
    )


@pytest.mark.parametrize(
    "name, delimiter, first_row, frames, points, rate",
    [
        ("comma.trc", ",", 6, 93, 51, 100),
        ("ragged.trc", "\t", 6, 466, 46, 60),
        ("vicon.csv", ",", 5, 580, 51, 100),
        ("qualisys-hand.tsv", "\t", 12, 6000, 21, 100),
    ],
)
def test_marker_tables(tmp_path, name, delimiter, first_row, frames, points, rate):
    truth = table(name, delimiter, first_row, 2 + 3 * points)[:, 2:].reshape(frames, points, 3)
    truth[(truth == 0).all(axis=2)] = np.nan
    study = import_files(tmp_path, shared(f"exports/{name}"))
    study.holds(truth / 1000, np.arange(frames) / rate)
    assert ("header says 652" in study.messages) == (name == "comma.trc")


def test_c3d_agrees_with_its_bytes_and_with_the_csv_of_the_same_take(tmp_path):
    path = shared("exports/markers_analogs.c3d")
    frames = np.fromfile(path, "<f4", 580 * (51 * 4 + 760), offset=28 * 512).reshape(580, -1)
    points = frames[:, : 51 * 4].reshape(580, 51, 4).astype(float)
    truth = np.where(points[..., 3:] < 0, np.nan, points[..., :3] / 1000)
    study = import_files(tmp_path, path)
    study.holds(truth, np.arange(580) / 100, tolerance=1e-9)
    text = import_files(tmp_path, shared("exports/vicon.csv"))
    assert text.joints == study.joints and "index" in study.joints
    np.testing.assert_allclose(study.positions(), text.positions(), atol=1e-5)


def test_motive_gives_positions_not_rotations_and_keeps_its_gaps(tmp_path):
    rows = table("motive.csv", ",", 7, 26)
    study = import_files(tmp_path, shared("exports/motive.csv"))
    assert study.joints == ["device02", "device03", "device05"] and len(rows) == 934
    study.holds(rows[:, 2:].reshape(-1, 3, 8)[..., 4:7], rows[:, 1])


def test_sleap(tmp_path):
    study = import_files(tmp_path, shared("exports/sleap.csv"), "--fps", 30)
    row = next(csv.DictReader(shared("exports/sleap.csv").open()))
    study.holds(np.array([[[float(row[f"{node}.{a}"]) for a in "xy"] for node in "AB"]]), [0])


def test_kinovea(tmp_path):
    path = shared("exports/kinovea.xml")
    tracks = {}
    for row in ElementTree.parse(path).iterfind(".//{*}Row"):
        cells = [data.text for data in row.iterfind(".//{*}Data")]
        if cells[0] == "Label :":
            track = tracks[cells[1].lower()] = []
        elif tracks and re.fullmatch(r"0:00:\d\d:\d\d", cells[-1] or ""):
            track.append([float(cells[0]), float(cells[1]), int(cells[2][5:].replace(":", ""))])
    study = import_files(tmp_path, path)
    assert study.joints == list(tracks) and len(tracks) == 9
    times = study.numbers("t")
    for ours, theirs in zip(study.positions().swapaxes(0, 1), tracks.values()):
        seen, truth = ~np.isnan(ours[:, 0]), np.array(theirs) / 100
        np.testing.assert_allclose(ours[seen], truth[:, :2], rtol=1e-14)
        np.testing.assert_allclose(times[seen], truth[:, 2], atol=0.01)
    # The file's steps are 0.04 s and 0.05 s by turns.
    np.testing.assert_allclose(np.diff(np.unique(times)), 1.17 / 28, rtol=0.005)


def test_a_real_hand_goes_through_the_other_commands(tmp_path):
    study = import_files(tmp_path, shared("exports/qualisys-hand.tsv")).folder
    smoothed = handtrace("smooth", study / "samples.csv").stdout
    assert smoothed.count("\n") == 6001 and "index_tip_z" in smoothed[:200]
    assert "many reaches" in handtrace("features", study, expect=1).stderr
    handtrace("run", study, "-o", tmp_path / "out", "--split-trials")
    assert (tmp_path / "out" / "features.csv").read_text().count("\n") > 3
