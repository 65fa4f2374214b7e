"""What import makes of several files, and what the other commands make of that."""

import csv
import io

import exports
import numpy as np
import pytest
from exports import save, walk
from imported import import_content, import_files, refusal
from program import handtrace

TAKE = exports.trc(["A", "B"], walk())


def reach(length_mm, frames=121):
    """A minimum-jerk reach of 0.5 s at 120 Hz. Its peak speed is 3.75 lengths a second."""
    phase = np.clip((np.arange(frames) - 30) / 60, 0, 1)
    along = length_mm * (10 * phase**3 - 15 * phase**4 + 6 * phase**5)
    return (100 + np.outer(along, [0.6, 0, 0.8]))[:, None].round(3)


def test_features_take_the_study_as_it_is(tmp_path):
    files = [
        save(tmp_path / "01/near_1.trc", exports.trc(["Ann:R IDX"], reach(200), 120)),
        save(tmp_path / "02/far_1.c3d", exports.c3d(["Bo:Finger"], reach(400), 120)),
    ]
    options = ["--pattern", "{participant}/{Side}_{trial}", "--points", "r idx=tip,Bo:Finger=tip"]
    study = import_files(tmp_path, *files, *options)
    assert "axes are not turned" in study.messages
    rows = list(csv.DictReader(io.StringIO(handtrace("features", study.folder).stdout)))
    assert [(row["participant"], row["side"], row["trial"]) for row in rows] == [
        ("01", "near", "1"),
        ("02", "far", "1"),
    ]
    assert [float(row["maxVel"]) for row in rows] == pytest.approx([0.75, 1.5], rel=0.02)


def test_absent_rows_are_a_gap_to_the_later_stages(tmp_path):
    rows = exports.trc(["A"], reach(200), 120).splitlines(keepends=True)
    study = import_content(tmp_path, "".join(rows[:55] + rows[75:]))
    assert "stay gaps in time: 20" in study.messages
    assert "gap" in handtrace("run", study.folder, "-o", tmp_path / "out", expect=1).stderr


def test_names_become_joints_that_can_be_chosen(tmp_path):
    names = ["L:Tip", "R:Tip", "R:Wrist (out)", "knee", "KNEE", "knee_2", "=指", "*7"]
    study = import_content(tmp_path, exports.trc(names, walk(points=8)))
    assert study.joints[:5] == ["l_tip", "r_tip", "wrist_out", "knee", "knee_2"]
    assert study.joints[6:] == ["指"] and len(set(study.joints)) == 7
    assert "--joint NAME" in study.messages
    for joint in study.joints:
        assert (
            f"{joint}_z"
            in handtrace("smooth", study.folder / "samples.csv", "--joint", joint).stdout
        )


def test_rename_keeps_the_others_and_points_does_not(tmp_path):
    assert import_content(tmp_path, TAKE, "--rename", "a=b,b=a").joints == ["b", "a"]
    study = import_content(tmp_path, TAKE, "--points", "B=index_tip")
    assert study.joints == ["index_tip"] and "--joint" not in study.messages
    study.holds(walk()[:, 1:] / 1000, np.arange(40) / 60)
    assert "name one of a, b" in refusal(tmp_path, TAKE, "--points", "C")
    assert "2 of its points would be called b" in refusal(tmp_path, TAKE, "--rename", "A=B")
    assert "NAME=JOINT" in refusal(tmp_path, TAKE, "--rename", "A", expect=2)


def test_files_with_other_points_line_up_by_name(tmp_path):
    other = save(tmp_path / "2.trc", exports.trc(["C", "A"], walk(seed=2)))
    study = import_files(tmp_path, save(tmp_path / "1.trc", TAKE), other)
    truth = np.full((80, 3, 3), np.nan)
    truth[:40, [0, 1]], truth[40:, [2, 0]] = walk(), walk(seed=2)
    study.holds(truth / 1000, np.tile(np.arange(40) / 60, 2))
    assert "2.trc: lacks points that other files have: b" in study.messages


def test_bad_files_cost_only_themselves(tmp_path):
    contents = {
        "pixels": exports.tracker(["A"], walk(points=1, axes=2), range(40)),
        "first": TAKE,
        "late": exports.trc(["A", "B"], walk(8000)) + "oops\n",
        "empty": "",
        "last": TAKE,
    }
    files = [save(tmp_path / name, content) for name, content in contents.items()]
    study = import_files(tmp_path, *files, tmp_path / "absent", tmp_path, files[1], expect=1)
    assert [row["trial"].split("/")[-1] for row in study.trials] == ["first", "last"]
    study.holds(np.tile(walk(), (2, 1, 1)) / 1000, np.tile(np.arange(40) / 60, 2))
    for part in ["6 of 8 files failed", "but the study is 3D in metres", "line 8007", "same file"]:
        assert part in study.messages
    import_files(tmp_path, files[1])


def test_one_name_in_two_folders(tmp_path):
    files = [save(tmp_path / folder / "t1.trc", TAKE) for folder in "ab"]
    assert len({row["trial"] for row in import_files(tmp_path, *files).trials}) == 2
    study = import_files(tmp_path, *files, "--pattern", "t{trial}", expect=1)
    assert "is trial '1' of participant 'unknown'" in study.messages


@pytest.mark.parametrize(
    "pattern, name, cells",
    [
        ("{participant}_{trial}", "01_2.5.trc", ["01", "2.5"]),
        ("P{participant}-{trial}.TRC", "p7-a,b.trc", ["7", "a,b"]),
        ("{participant}_{trial}DLC*", "Zoë_3DLC_resnet50_100.csv.gz", ["Zoë", "3"]),
        ("{participant}_{trial}_*", "a_b_c_d.trc", ["a", "b"]),
        ("{participant} (*)", "a b (1).trc", ["a b", "a b (1)"]),
    ],
)
def test_patterns(tmp_path, pattern, name, cells):
    study = import_files(tmp_path, save(tmp_path / name, TAKE), "--pattern", pattern)
    assert list(study.trials[0].values())[:2] == study.rows[0][:2] == cells


@pytest.mark.parametrize(
    "pattern, message, code",
    [
        ("{participant}_{trial}", "could be 'P' or 'P_01'", 1),
        ("{participant}-{trial}", "does not fit", 1),
        ("{trial}_{trial}", "stands twice", 2),
        ("{trial", "write each field as", 2),
        ("", "fields", 2),
    ],
)
def test_patterns_that_fail(tmp_path, pattern, message, code):
    path = save(tmp_path / "P_01_3.trc", TAKE)
    result = handtrace("import", path, "--pattern", pattern, "-o", tmp_path / "s", expect=code)
    assert message in result.stderr


@pytest.mark.parametrize(
    "name", ["trials.csv", "samples.csv", "Samples.csv.gz", "trials.ods", ".handtrace-import"]
)
def test_a_file_that_the_user_wrote_or_changed_stays(tmp_path, name):
    study = import_content(tmp_path, TAKE).folder
    own = save(study / name, "participant,trial,side\n")
    before = {path: path.read_bytes() for path in study.iterdir()}
    result = handtrace("import", tmp_path / "take", "-o", study, expect=1)
    assert "has been changed since" in result.stderr
    assert own in before and before == {path: path.read_bytes() for path in study.iterdir()}


def test_an_input_stays_and_so_does_the_old_study_when_all_fails(tmp_path):
    study = import_content(tmp_path, TAKE).folder
    before = {path: path.read_bytes() for path in study.iterdir()}
    handtrace("import", tmp_path / "take", study / "samples.csv", "-o", study, expect=2)
    handtrace("import", save(tmp_path / "bad", TAKE + "oops\n"), "-o", study, expect=1)
    assert before == {path: path.read_bytes() for path in study.iterdir()}


def test_help_lists_every_format():
    text = handtrace("import", "--help").stdout
    assert all(f" {name}: " in text for name in exports.one_of_each())


NETWORK = "DLC_resnet50_ReachMar3shuffle1_100000"


def tracked(path, likelihood=0.99):
    return save(path, exports.deeplabcut(["Tip"], walk(points=1, axes=2), likelihood))


@pytest.mark.parametrize(
    "options, cells",
    [
        ([], ["unknown", "p1_near_2"]),
        (["--pattern", "{participant}_{depth}_{trial}"], ["p1", "2", "near"]),
        (["--pattern", "{participant}_*_{trial}DLC_{net}_*_*"], ["p1", "2", "resnet50"]),
    ],
)
def test_a_track_of_deeplabcut_is_named_as_its_video(tmp_path, options, cells):
    path = tracked(tmp_path / f"{NETWORK}/p1_near_2{NETWORK}.csv")
    study = import_files(tmp_path, path, "--fps", 30, *options)
    assert list(study.trials[0].values()) == [*cells, str(path), "px"]


@pytest.mark.parametrize("options", [[], ["--pattern", "{participant}_*DLC*"]])
def test_a_video_tracked_twice_is_one_trial(tmp_path, options):
    names = [f"p1_1{NETWORK}", f"p1_1{NETWORK}_filtered", f"other/p1_1{NETWORK}"]
    files = [tracked(tmp_path / f"{name}.csv") for name in names[: 2 if options else 3]]
    study = import_files(tmp_path, *files, "--fps", 30, *options, expect=1)
    assert [row["source_file"] for row in study.trials] == [str(path) for path in files[::2]]
    assert f"_filtered.csv: tracks the same video as {files[0]}" in study.messages


def test_doubted_positions_are_told_once_with_the_worst_file(tmp_path):
    frames = np.arange(40)[:, None]
    files = [tracked(tmp_path / f"{n}.csv", np.where(frames < n, 0.1, 0.9)) for n in (1, 10, 4)]
    said = import_files(tmp_path, *files, "--fps", 30).messages
    assert said.count("min-confidence") == 1
    # Each walk has one position missing.
    assert "15 of 117 positions" in said and f"25.6%, in {files[1]}" in said


@pytest.mark.parametrize("command", ["features", "smooth", "run", "grasp train --target time"])
def test_other_commands_send_an_export_to_import(tmp_path, command):
    hdf5 = save(tmp_path / "c.h5", b"\x89HDF\r\n\x1a\n" + bytes(100))
    for path in (tracked(tmp_path / "a.csv"), save(tmp_path / "b.trc", TAKE), hdf5):
        said = handtrace(*command.split(), path, "-o", tmp_path / "out", expect=1).stderr
        assert ("converth5_to_csv" if path == hdf5 else f"handtrace import '{path}'") in said


def test_trials_that_are_numbered_anew_in_each_condition_are_all_kept(tmp_path):
    files = [save(tmp_path / f"{name}.trc", TAKE) for name in ("p1_far_1", "p1_near_1", "p2_far_1")]
    study = import_files(tmp_path, *files, "--pattern", "{participant}_{depth}_{trial}")
    names = [("p1", "far_1"), ("p1", "near_1"), ("p2", "far_1")]
    assert [(row["participant"], row["trial"]) for row in study.trials] == names
    assert sorted({tuple(row[:2]) for row in study.rows}) == names
