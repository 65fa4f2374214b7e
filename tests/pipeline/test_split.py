"""--split-trials, on simulated recordings with planted reaches and on real trials joined up."""

import csv
import gzip
import shutil

import numpy as np
import pytest
from program import ffmpeg, handtrace, shared
from studies import FAST, QUICK, as_csv, files_in, record, rows_of, table, write_study

HOME, EAST, NORTH, WEST = (100, 300), (400, 300), (100, 20), (-150, 250)


class Recording:
    """A simulated hand that makes minimum-jerk movements. `planted` has the marked ones' times."""

    def __init__(self, start=HOME, rate=200):
        self.path, self.rate, self.planted = [np.array([start], float)], rate, []
        self.rows = 1

    def move(self, target, seconds=0.5, rest=1.0, mark=None):
        phase = np.linspace(0, 1, round(seconds * self.rate) + 1)[1:, None]
        here = self.path[-1][-1]
        way = here + (10 * phase**3 - 15 * phase**4 + 6 * phase**5) * (target - here)
        if mark:
            self.planted.append((mark, self.rows / self.rate, self.rows / self.rate + seconds))
        self.path += [way, np.repeat(way[-1:], round(rest * self.rate) + 1, axis=0)]
        self.rows += len(way) + len(self.path[-1])
        return self

    def rest(self, seconds=1.0):
        return self.move(self.path[-1][-1], seconds, 0)

    def visit(self, target, seconds=0.5, hold=0.4, rest=1.0):
        return self.move(target, seconds, hold, "out").move(HOME, seconds, rest, "back")

    def samples(self, noise=0.1):
        path = np.concatenate(self.path)
        path += np.random.default_rng(1).normal(0, noise, path.shape)
        return np.column_stack([np.arange(len(path)) / self.rate, path])


def run_split(folder, samples, *options, expect=0):
    np.savetxt(folder / "long.csv", samples, "%.5f", ",", header="t,x,y", comments="")
    out = folder / "out"
    handtrace("run", folder / "long.csv", "--split-trials", "-o", out, *options, expect=expect)
    return record(out)


def assert_found(result, planted, slack=0.15):
    trials = result["trials"]
    assert [trial["split"]["direction"] for trial in trials] == [mark for mark, *_ in planted]
    for trial, (mark, start, end) in zip(trials, planted):
        assert trial["status"] == ("used" if mark == "out" else "excluded"), trial
        if mark == "out":
            assert trial["onset_time"] == pytest.approx(start, abs=slack * (end - start))
            assert trial["offset_time"] == pytest.approx(end, abs=slack * (end - start))


def centre_out(**timing):
    hand = Recording().rest()
    for target in [EAST, NORTH, WEST, EAST, WEST, NORTH]:
        hand.visit(target, **timing)
    return hand


@pytest.mark.parametrize("timing", [{}, {"hold": 0}, {"hold": 0, "rest": 0}, {"hold": 4}])
def test_reaches_are_trials_and_returns_are_set_aside(tmp_path, timing):
    hand = centre_out(**timing)
    result = run_split(tmp_path, hand.samples())
    assert_found(result, hand.planted)
    assert "6 movements out, 6 back" in result["answer"] and "left out" not in result["answer"]
    rows = table(tmp_path / "out/features.csv")
    assert [row["trial"] for row in rows] == [f"recording-00{i}" for i in range(1, 7)]
    assert {row["reactTime"] for row in rows} == {""}


def test_returns_can_be_kept_and_told_apart(tmp_path):
    options = ["--split-keep", "all", "--label", "split_direction", *QUICK]
    result = run_split(tmp_path, centre_out().samples(), *options)
    assert {name: n["used"] for name, n in result["counts_by_condition"].items()} == {
        "out": 6,
        "back": 6,
    }
    assert result["classification"]["verdict"] != "impossible"


def test_corrections_and_hesitations_belong_to_their_reach(tmp_path):
    hand = Recording().rest()
    for first_stop, pause in [((350, 300), 0.3), ((450, 310), 0.2), ((250, 300), 0.05)]:
        start = hand.rows / hand.rate
        hand.move(first_stop, 0.4, pause).move(EAST, 0.3, 0)
        hand.planted.append(("out", start, hand.rows / hand.rate))
        hand.rest().move(HOME, mark="back")
    assert_found(run_split(tmp_path, hand.samples()), hand.planted)


def test_the_slow_start_of_a_return_is_no_correction(tmp_path):
    hand = Recording().rest()
    for _ in range(3):
        hand.move(EAST, rest=0.4, mark="out").move((388, 300), 0.3, 0).move(HOME, mark="back")
    assert_found(run_split(tmp_path, hand.samples(0.02)), hand.planted)


def test_reaches_of_very_different_size_and_speed(tmp_path):
    hand = Recording().rest()
    for length, seconds in [(600, 0.3), (90, 0.4), (300, 3), (600, 2), (100, 1.2), (400, 0.2)]:
        hand.visit((100 + length, 300), seconds, hold=1)
    assert_found(run_split(tmp_path, hand.samples(0.02)), hand.planted)


def test_a_movement_that_is_too_small_is_told_of_and_can_be_had(tmp_path):
    hand = centre_out().visit((115, 300), hold=1)
    result = run_split(tmp_path, hand.samples(0.02))
    assert result["counts"]["used"] == 6 and "too small or slow: 2" in result["answer"]
    assert_found(run_split(tmp_path, hand.samples(0.02), "--least-distance", 5), hand.planted)


@pytest.mark.parametrize("hertz", [4, 6, 10])
@pytest.mark.parametrize("roundness", [0, 1])
def test_tremor_and_drift_are_no_reaches(tmp_path, hertz, roundness):
    hand = centre_out(rest=3)
    samples = hand.samples()
    t = samples[:, 0]
    samples[:, 1] += 4 * np.sin(2 * np.pi * hertz * t) + 1.5 * t
    samples[:, 2] += 4 * roundness * np.cos(2 * np.pi * hertz * t)
    trials = run_split(tmp_path, samples)["trials"]
    assert [trial["split"]["direction"] for trial in trials] == ["out", "back"] * 6
    for trial, (_, start, end) in zip(trials, hand.planted):
        assert trial["split"]["start_time"] < start and end < trial["split"]["end_time"]


@pytest.mark.parametrize("tremor, drift", [(0, 0), (4, 0), (0, 2), (4, 2)])
def test_a_recording_without_a_reach_says_so(tmp_path, tremor, drift):
    samples = Recording().rest(60).samples()
    samples[:, 1] += tremor * np.sin(2 * np.pi * 5 * samples[:, 0]) + drift * samples[:, 0]
    (trial,) = run_split(tmp_path, samples, expect=1)["trials"]
    assert "no reach was found" in trial["reason"]


@pytest.mark.parametrize("rows_are_missing", [False, True])
def test_a_reach_that_is_not_seen_whole_keeps_its_number(tmp_path, rows_are_missing):
    hand = centre_out(rest=2)
    samples = hand.samples()
    t, starts = samples[:, 0], [start for mark, start, _ in hand.planted if mark == "out"]
    hidden = [(1, 0.2, 0.35), (2, -0.1, 0.6), (3, -1.2, -0.8)]
    lost = np.any([(t > starts[i] + a) & (t < starts[i] + b) for i, a, b in hidden], axis=0)
    samples[lost, 1:] = np.nan
    kept = (t > starts[0] + 0.2) & (t < starts[5] + 0.3) & ~(lost & rows_are_missing)
    result = run_split(tmp_path, samples[kept])
    trials = result["trials"]
    assert "lost for 1.1 s" in result["answer"]
    reaches = {t["trial"][-3:]: t["status"] for t in trials if t["split"]["direction"] == "out"}
    assert reaches == {f"00{i}": "used" if i in (4, 5) else "left_out" for i in range(1, 7)}


def test_home_is_found_wherever_the_recording_starts(tmp_path):
    hand = Recording(WEST).rest().move(HOME, mark="back").visit(EAST).visit(NORTH).visit(WEST)
    hand.move(EAST, mark="out").move(NORTH, mark="onward").move(HOME, mark="back")
    assert_found(run_split(tmp_path, hand.samples()), hand.planted)


def test_between_two_places_the_choice_of_home_is_told_and_can_be_changed(tmp_path):
    hand = Recording(EAST).rest().move(HOME, mark="back").visit(EAST).visit(EAST).visit(EAST)
    assert "--split-home" in run_split(tmp_path, hand.samples())["answer"]
    assert_found(run_split(tmp_path, hand.samples(), "--split-home", "100,300"), hand.planted)


def test_home_may_be_given_in_depth(tmp_path):
    hand = Recording(EAST).rest().move(HOME, mark="back").visit(EAST).visit(EAST).visit(EAST)
    t, z, y = hand.samples().T
    file = tmp_path / "long.csv"
    np.savetxt(file, np.c_[t, 0 * t, y, z], "%.5f", ",", header="t,x,y,z", comments="")
    handtrace("run", file, "--split-trials", "--split-home", "0,300,100", "-o", tmp_path / "out")
    assert_found(record(tmp_path / "out"), hand.planted)


def test_a_tour_without_a_home_is_all_reaches(tmp_path):
    hand = Recording().rest()
    for step in range(1, 9):
        hand.move((100 + 200 * step, 300 + 150 * (step % 2)), mark="out")
    assert_found(run_split(tmp_path, hand.samples()), hand.planted)


def test_labels_stimulus_given_times_and_running_the_table_again(tmp_path):
    samples = centre_out().samples().round(4).tolist()
    trials = [["participant", "trial", "block", "stimulus_time", "onset_time", "offset_time"]]
    trials += [["p", "a", "fast", 3, "", ""], ["p", "a-001", "slow", "", 1, 1.5]]
    rows = [["p", name, *row] for name in ["a", "a-001"] for row in samples]
    study = write_study(tmp_path / "study", trials, [["participant", "trial", *"txy"], *rows])
    (study / "study.ini").write_text("split-trials = true\n")
    out = tmp_path / "out"
    handtrace("run", study, "-o", out, "--threads", 1)
    handtrace("run", study, "-o", tmp_path / "threads", "--threads", 3)
    assert files_in(out) == files_in(tmp_path / "threads")
    first = table(out / "features.csv")
    assert first == rows_of(handtrace("features", study).stdout)
    assert [row["trial"] for row in first[:2] + first[-1:]] == ["a-001~2", "a-002", "a-001"]
    assert [row["block"] for row in first] == ["fast"] * 6 + ["slow"]
    assert [bool(row["reactTime"]) for row in first[:6]] == [False, True] + [False] * 4
    assert float(first[1]["reactTime"]) == pytest.approx(0.45, abs=0.05)
    shutil.copy(out / "found-trials.csv", out / "trials.csv")
    for options in [[], ["--split-trials"]]:
        assert rows_of(handtrace("features", out, *options).stdout) == first


def test_a_long_wait_after_the_stimulus_keeps_its_reach(tmp_path):
    hand = Recording(rate=50).rest(90).visit(EAST).visit(NORTH)
    rows = [["p", "a", *row] for row in hand.samples().round(4).tolist()]
    trials = [["participant", "trial", "stimulus_time"], ["p", "a", 2]]
    study = write_study(tmp_path / "study", trials, [["participant", "trial", *"txy"], *rows])
    out = tmp_path / "out"
    handtrace("run", study, "-o", out, "--split-trials")
    found = table(out / "features.csv")
    assert len(found) == 2 and float(found[0]["reactTime"]) == pytest.approx(88, abs=0.1)
    shutil.copy(out / "found-trials.csv", out / "trials.csv")
    assert rows_of(handtrace("features", out).stdout) == found
    handtrace("run", out, "-o", tmp_path / "again", "--dry-run")


def test_a_lone_video_and_tracking_its_found_trials_again(tmp_path):
    hand = Recording((30, 60), rate=50).rest(0.5)
    for target in [(130, 40), (110, 90), (125, 70)]:
        hand.move(target, rest=0.3, mark="out").move((30, 60), rest=0.5, mark="back")
    y, x = np.mgrid[:120, :160]
    with open(tmp_path / "raw", "wb") as raw:
        for _, at_x, at_y in hand.samples(0):
            dx, dy = x - at_x, y - at_y
            disc = np.clip(12 - np.hypot(dx, dy), 0, 1) * (110 + 50 * np.sin(dx / 3 + dy / 4))
            raw.write((60 + disc).astype(np.uint8).tobytes())
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "160x120", "-r", 50]
    ffmpeg(*source, "-i", tmp_path / "raw", "-c:v", "ffv1", tmp_path / "long.mkv")
    out = tmp_path / "out"
    handtrace("run", tmp_path / "long.mkv", "--split-trials", "--point", "30,60", "-o", out)
    assert_found(record(out), hand.planted)
    first = table(out / "features.csv")
    for folder, tolerance in [(out, 1e-9), (tmp_path, 0.02)]:
        shutil.copy(out / "found-trials.csv", folder / "trials.csv")
        again = rows_of(handtrace("features", folder).stdout)
        assert [row["reactTime"] for row in again] == [""] * 3
        assert [float(row["maxVel"]) for row in again] == pytest.approx(
            [float(row["maxVel"]) for row in first], rel=tolerance
        )


def test_real_grasps_joined_end_to_end(tmp_path):
    study = shared("studies/optotrak-grasps")
    with gzip.open(study / "samples.csv.gz", "rt") as text:
        rows = list(csv.DictReader(text))
    joined, starts, clock = [["t", "x", "y", "z"]], {}, 0
    for row in rows:
        if row["trial"] not in starts:
            starts[row["trial"]] = clock + 0.012
            continue  # a trial's first sample is stale
        clock = starts[row["trial"]] + float(row["t"])
        joined.append([round(clock, 6), *(row[f"index_tip_{axis}"] for axis in "xyz")])
    (tmp_path / "long.csv").write_text(as_csv(joined))
    found = rows_of(handtrace("features", tmp_path / "long.csv", "--split-trials", **FAST).stdout)
    alone = {row["trial"]: row for row in rows_of(handtrace("features", study, **FAST).stdout)}
    agreeing = set()
    for row in found:
        middle = (float(row["split_start"]) + float(row["split_end"])) / 2
        name = max((name for name in starts if starts[name] < middle), key=starts.get)
        if name in alone and all(
            float(row[feature]) == pytest.approx(float(alone[name][feature]), rel=0.05)
            for feature in ["maxVel", "trajDist"]
        ):
            agreeing.add(name)
    assert len(agreeing) >= 0.9 * len(alone) and len(found) <= len(starts)
