"""Several named points, from the options or trials.csv to tracks and features."""

import math

import pytest
from discs import FRAMES, film, lower, place, upper
from program import handtrace
from studies import as_csv, record, rows_of, table

BOTH = ["--point", f"thumb_tip={place(upper)}", "--point", f"index_tip={place(lower)}"]
WHOLE = ["--segment", "none"]
THUMB, INDEX = ([f"point_{name}_{axis}" for axis in "xy"] for name in ("thumb_tip", "index_tip"))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("discs") / "discs.mkv", upper_hidden=range(34, FRAMES))


def write_trials(folder, video, columns, *rows):
    header = ["participant", "trial", "video", *columns]
    lines = [["p", i, video, *row] for i, row in enumerate(rows)]
    (folder / "trials.csv").write_text(as_csv([header, *lines]))
    return folder


def assert_follows(rows, name, path):
    for row in rows[:30]:
        found = [float(row[f"{name}_{axis}"]) for axis in "xy"]
        assert math.dist(found, path(int(row["frame"]))) < 1 and row[f"{name}_status"] == "ok"


def start_x(features):
    return [float(row["startX"]) for row in rows_of(features)]


def test_a_track_has_a_row_a_frame_and_is_valid_samples(video, tmp_path):
    track = tmp_path / "track.csv"
    message = handtrace("track", video, *BOTH, "-o", track).stderr
    rows, parts = table(track), ["x", "y", "conf", "status"]
    names = [f"{name}_{part}" for name in ("thumb_tip", "index_tip") for part in parts]
    assert list(rows[0]) == ["frame", "t", *names]
    assert [int(row["frame"]) for row in rows] == list(range(FRAMES))
    assert_follows(rows, "thumb_tip", upper)
    assert_follows(rows, "index_tip", lower)
    assert "thumb_tip is lost in 6 of 40" in message and "index_tip" not in message
    for options, path in [([], lower), (["--joint", "thumb_tip"], upper)]:
        features = handtrace("features", track, *WHOLE, *options).stdout
        assert start_x(features) == pytest.approx([path(0)[0]], abs=1)


def test_a_joints_own_status_hides_its_position(tmp_path):
    lines = [f"{i / 10},{i},0,{'lost' if i > 4 else 'ok'},{i},0,ok\n" for i in range(10)]
    (tmp_path / "in.csv").write_text("t,a_x,a_y,a_status,b_x,b_y,b_status\n" + "".join(lines))
    for joint, lost in [("a", 5), ("b", 0)]:
        assert (
            handtrace("smooth", tmp_path / "in.csv", "--joint", joint).stdout.count("lost") == lost
        )


def test_run_keeps_all_points_and_analyses_the_same_one_in_every_trial(video, tmp_path):
    box = [f"Box Index Tip {part}" for part in "XYWH"]
    around = [lower(20)[0] - 20, lower(20)[1] - 20, 40, 40]
    columns = [*THUMB, *box, "point_frame", "target_point_x"]
    rows = [[*upper(20), *around, 20, 7], [*upper(0), "", "", "", "", "", 8]]
    study, out = write_trials(tmp_path, video, columns, *rows), tmp_path / "out"
    handtrace("run", study, "-o", out, *WHOLE, expect=1)
    run = record(out)
    both, thumb_only = run["trials"]
    assert run["settings"]["joint"] == "index_tip" and both["lost_frames"] == 0
    assert both["lost_frames_by_point"] == {"thumb_tip": 6, "index_tip": 0}
    assert thumb_only["status"] == "failed" and "point_index_tip_x" in thumb_only["reason"]
    assert_follows(table(out / both["track"]), "thumb_tip", upper)
    assert_follows(table(out / both["track"]), "index_tip", lower)
    assert start_x((out / "features.csv").read_text()) == pytest.approx([300], abs=1)
    assert "point <code><bdi>index_tip" in (out / "report.html").read_text()
    features = handtrace("features", study, *WHOLE, "--joint", "Thumb Tip").stdout
    assert start_x(features) == pytest.approx([90, 90], abs=1)


def test_cells_win_by_name_and_the_command_line_replaces_study_ini(video, tmp_path):
    study, out = write_trials(tmp_path, video, THUMB, upper(0), ["", ""]), tmp_path / "out"
    points = f"thumb_tip=30,30; index_tip={place(lower)}"
    (study / "study.ini").write_text(f"point = {points}\nsegment = none\nend-frame = 9")
    assert "1 of 2 trials" in handtrace("run", study, "-o", out).stderr
    assert record(out)["settings"]["point"] == points
    firsts = [table(out / trial["track"])[0] for trial in record(out)["trials"]]
    assert [(row["thumb_tip_x"], row["index_tip_x"]) for row in firsts] == [
        ("90", "300"),
        ("30", "300"),
    ]
    handtrace("run", study, "-o", out, "--box", "thumb_tip=280,200,40,40")
    settings = record(out)["settings"]
    assert [settings[name] for name in ("point", "box", "joint")] == [
        None,
        "thumb_tip=280,200,40,40",
        "thumb_tip",
    ]
    assert start_x((out / "features.csv").read_text()) == pytest.approx([90, 300], abs=1)


@pytest.mark.parametrize(
    "columns, rows, options, words",
    [
        (THUMB, [[1, 1]], ["--point", "wrist=5,5"], "--joint one of thumb_tip, wrist"),
        (THUMB, [[1, 1]], ["--joint", "thumb"], "no joint 'thumb'"),
        (["point_x", "point_y"], [[1, 1]], ["--joint", "wrist"], "leave --joint out"),
        (INDEX, [[1, 1], ["", ""]], ["--point", "5,5"], "line 3 has no name"),
        ([*INDEX, "point_x", "point_y"], [[1, 1, 2, 2]], [], "line 2: give one point"),
        (INDEX, [[1, ""]], [], "both point_index_tip_x and point_index_tip_y"),
        (["point_2nd_x", "point_2nd_y"], [[1, 1]], [], "'2nd' cannot name a point"),
        (["index_tip_x", "index_tip_y"], [[1, 1]], ["--tracker", "anchored"], "point_NAME_x"),
        ([*INDEX, "point_frame", "end_frame"], [[1, 1, 9, 8]], [], "line 2: point_frame"),
    ],
)
def test_doubtful_points_stop_the_run_before_tracking(tmp_path, columns, rows, options, words):
    study = write_trials(tmp_path, "absent.mp4", columns, *rows)
    message = handtrace("run", study, "-o", tmp_path / "out", *options, expect=1).stderr
    assert words in message and "trials.csv" in message and not (tmp_path / "out").exists()
