"""Starting by appearance and by motion, against planted truth."""

import base64
import math
from xml.etree import ElementTree

import cv2
import discs
import numpy as np
import pytest
from program import ffmpeg, handtrace, shared
from studies import FAST, as_csv, files_in, record, rows_of, table

SMALL = ["--width", 400, "--height", 300, "--fps", 60, "--levels", 2]
MOTION = ["--start", "motion"]
STILL = "trim=end_frame=1,loop=30:1"


def trials_of(study):
    return [{**row, "video": study / row["video"]} for row in table(study / "trials.csv")]


def simulate(folder, *options):
    handtrace("simulate", "-o", folder, *SMALL, *options, **FAST)
    return trials_of(folder)


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    design = ["--participants", 2, "--trials", 2, "--hazards", "flicker", "--seed", 31]
    return simulate(tmp_path_factory.mktemp("starts") / "study", *design)


def truth(trial):
    return float(trial["point_x"]), float(trial["point_y"])


def run(folder, trials, given, *options, **how):
    """Runs a study in which only the rows numbered in `given` keep their points."""
    rows = [
        ["" if "point_" in name and i not in given else cell for name, cell in trial.items()]
        for i, trial in enumerate(trials)
    ]
    (folder / "trials.csv").write_text(as_csv([list(trials[0]), *rows]))
    handtrace("run", folder, "-o", folder / "out", *options, **how)
    return record(folder / "out")["trials"]


def error_px(outcome, trial):
    return math.dist((outcome["start"]["x"], outcome["start"]["y"]), truth(trial))


def refilm(trial, video, graph):
    ffmpeg("-i", trial["video"], "-filter_complex", graph, "-c:v", "ffv1", video)
    return {**trial, "video": video}


def test_a_point_is_found_in_its_participants_other_trials_with_any_threads(trials, tmp_path):
    outcomes = run(tmp_path, trials, {1, 2}, "--threads", 1, **FAST)
    ways = [(each["start"]["way"], each["start"].get("example_trial")) for each in outcomes]
    assert ways == [("appearance", "2"), ("given", None), ("given", None), ("appearance", "1")]
    assert max(map(error_px, outcomes, trials)) < 1.5
    first = files_in(tmp_path / "out")
    run(tmp_path, trials, {1, 2}, "--threads", 3, **FAST)
    assert files_in(tmp_path / "out") == first


def test_a_turned_and_darker_finger_is_found(trials, tmp_path):
    angle, (x, y) = 0.4, np.subtract(truth(trials[1]), (199.5, 149.5))
    turned = refilm(trials[1], tmp_path / "turned.mkv", f"rotate={angle},lutyuv=y=0.8*val")
    turned["point_x"] = 199.5 + x * math.cos(angle) - y * math.sin(angle)
    turned["point_y"] = 149.5 + x * math.sin(angle) + y * math.cos(angle)
    assert error_px(run(tmp_path, [trials[0], turned], {0}, **FAST)[1], turned) < 2


@pytest.mark.parametrize(
    "graph, words",
    [
        ("split[a][b];[a][b]hstack", "two places look like"),
        (STILL, "not seen to move"),
        ("geq=lum='90+40*sin(X/9)*sin(Y/14)':cb=128:cr=128", "nothing looks enough like"),
    ],
)
def test_an_unsure_match_fails_its_trial_and_leaves_no_track(trials, tmp_path, graph, words):
    other = refilm(trials[1], tmp_path / "other.mkv", graph)
    given, refused = run(tmp_path, [trials[0], other], {0}, expect=1, **FAST)
    assert given["status"] == "used" and refused["status"] == "failed"
    assert words in refused["reason"] and "its own point" in refused["reason"]
    assert refused["start"] == {"way": "appearance", "example_trial": "1"}
    assert len(files_in(tmp_path / "out/tracks")) == 1


def test_a_look_alike_that_stands_still_is_passed_over(trials, tmp_path):
    graph = "split[a][b];[a]trim=end_frame=1[still];[still][b]hstack"
    other = refilm(trials[1], tmp_path / "other.mkv", graph)
    other["point_x"] = truth(other)[0] + 400
    assert error_px(run(tmp_path, [trials[0], other], {0})[1], other) < 1.5


def test_named_points_are_each_found_in_the_trials_own_start_frame(tmp_path):
    video, paths = discs.film(tmp_path / "discs.mkv"), {"a": discs.upper, "b": discs.lower}
    places = [(name, axis, path(0)[axis]) for name, path in paths.items() for axis in (0, 1)]
    points = {f"point_{name}_{'xy'[axis]}": value for name, axis, value in places}
    rows = [dict(participant="p", trial=i, video=video, start_frame=i, **points) for i in (0, 12)]
    start = run(tmp_path, rows, {0}, "--joint", "b,a", "--segment", "none")[1]["start"]
    assert start["frame"] == 12 and [start["x"], start["y"]] == start["points"]["b"]
    assert all(math.dist(start["points"][name], paths[name](12)) < 1 for name in paths)


def test_motion_finds_the_fingertip_under_flicker_with_any_threads(trials, tmp_path):
    outcomes = run(tmp_path, trials, {0}, *MOTION, "--threads", 1, **FAST)
    assert [each["start"]["way"] for each in outcomes] == ["given"] + 3 * ["motion"]
    assert max(map(error_px, outcomes, trials)) < 5
    first = files_in(tmp_path / "out")
    run(tmp_path, trials, {0}, *MOTION, "--threads", 3, **FAST)
    assert files_in(tmp_path / "out") == first
    alone = rows_of(handtrace("track", trials[1]["video"], *MOTION).stdout)[0]
    assert math.dist((float(alone["x"]), float(alone["y"])), truth(trials[1])) < 5


@pytest.fixture(scope="module")
def larger(tmp_path_factory):
    study = tmp_path_factory.mktemp("larger") / "study"
    handtrace("simulate", "-o", study, "--participants", 1, "--trials", 1, "--fps", 120, **FAST)
    return trials_of(study)[0]


@pytest.mark.parametrize("change", ["hflip", "transpose", "reverse"])
def test_motion_takes_any_direction_and_a_withdrawal(larger, tmp_path, change):
    (x, y), video = truth(larger), refilm(larger, tmp_path / "a.mkv", change)["video"]
    end = table(larger["video"].with_suffix(".truth.csv"))[-1]
    true = {"hflip": (799 - x, y), "transpose": (y, x), "reverse": (end["x"], end["y"])}[change]
    row = rows_of(handtrace("track", video, *MOTION, **FAST).stdout)[0]
    assert math.dist((float(row["x"]), float(row["y"])), list(map(float, true))) < 8


@pytest.mark.parametrize(
    "graph, words",
    [
        (f"{STILL},geq=lum='p(X,Y)*(1+0.2*sin(2*N+Y/40))':cb=128:cr=128", "nothing moves"),
        (f"{STILL},geq=lum='p(X,Y)+60*mod(N,2)*lt(hypot(X-200,Y-60),12)':cb=128", "no fingertip"),
        ("crop=340:300:n/2:0:exact=1", "the camera moves"),
    ],
)
def test_motion_refuses_flicker_a_blinking_lamp_and_a_moving_camera(trials, tmp_path, graph, words):
    video = refilm(trials[0], tmp_path / "a.mkv", graph)["video"]
    result = handtrace("track", video, *MOTION, expect=1)
    assert words in result.stderr and "a.mkv" in result.stderr and not result.stdout


def test_the_contact_sheet_shows_each_start_in_its_own_frame(trials, tmp_path):
    outcomes = run(tmp_path, trials, {0, 2}, **FAST)
    page = ElementTree.parse(tmp_path / "out/report.html").find(".//section[@id='starts']")
    assert "2 trials started by appearance" in "".join(page.itertext())
    for tile, trial, outcome in zip(page.iter("figure"), trials, outcomes, strict=True):
        x, y = outcome["start"]["x"], outcome["start"]["y"]
        assert f"{x:.0f}, {y:.0f}" in list(tile.find("figcaption").itertext())
        assert [tile.find(".//circle").get(axis) for axis in ("cx", "cy")] == ["32.0", "32.0"]
        data = base64.b64decode(tile.find(".//image").get("href").split(",")[1])
        shown = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
        frame = cv2.VideoCapture(str(trial["video"])).read()[1][..., 1]
        true = cv2.resize(cv2.getRectSubPix(frame, (120, 120), truth(trial)), (64, 64))
        assert np.corrcoef(shown.ravel(), true.ravel())[0, 1] > 0.95


def test_a_long_contact_sheet_is_folded_and_stays_text(trials, tmp_path):
    rows = [{**trials[0], "participant": f"<b>{i % 3}", "trial": f"<i>{i}"} for i in range(100)]
    run(tmp_path, rows, range(100), "--end-frame", 5, "--segment", "none", **FAST)
    page = ElementTree.parse(tmp_path / "out/report.html").find(".//section[@id='starts']")
    names = [tile.find(".//bdi").text for tile in page.iter("figure")]
    assert names == [f"<i>{i}" for first in range(3) for i in range(first, 100, 3)]
    assert len(page.findall("details//figure")) == 4


def test_the_gathered_samples_give_the_runs_features(trials, tmp_path):
    broken = {**trials[3], "video": "absent.mp4"}
    run(tmp_path, [*trials[:3], broken], {0, 1, 2, 3}, expect=1)
    out = tmp_path / "out"
    samples = table(out / "samples.csv")
    assert list(samples[0]) == ["participant", "trial", "t", "x", "y", "confidence"]
    assert len(samples) == sum(each.get("frames", 0) for each in record(out)["trials"])
    (tmp_path / "samples.csv").write_bytes((out / "samples.csv").read_bytes())
    again = rows_of(handtrace("features", tmp_path, expect=1).stdout)
    for row, first in zip(again, table(out / "features.csv"), strict=True):
        for name in ("startX", "endY", "movementTime"):
            assert float(row[name]) == pytest.approx(float(first[name]))


def test_no_samples_are_written_where_they_would_replace_the_videos(trials, tmp_path):
    (tmp_path / "trials.csv").write_text(as_csv([list(trials[0]), trials[0].values()]))
    assert "no samples.csv" in handtrace("run", tmp_path / "trials.csv", "-o", tmp_path).stderr
    assert (tmp_path / "features.csv").exists() and not (tmp_path / "samples.csv").exists()


def test_rendered_clips_are_started_both_ways(tmp_path):
    trials = trials_of(shared("rendered/plain"))
    assert max(map(error_px, run(tmp_path, trials, {0, 5, 10, 15}, **FAST), trials)) < 3
    assert max(map(error_px, run(tmp_path, trials, set(), *MOTION, **FAST), trials)) < 15
